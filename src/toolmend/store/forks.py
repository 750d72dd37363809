"""A forked child has none of its parent's threads, but has the locks that they held."""

import os
from collections.abc import Callable
from typing import Any
from weakref import WeakKeyDictionary

_resets: WeakKeyDictionary[Any, Callable[[Any], None]] = WeakKeyDictionary()


def reset_in_child(method: Any) -> None:
    """Call a bound method after each fork, for as long as its object lives."""
    _resets[method.__self__] = method.__func__


def _reset_all() -> None:
    for holder, reset in list(_resets.items()):
        reset(holder)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_reset_all)
