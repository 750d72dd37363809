"""Work that is done once: on text that comes back in every request of a conversation, or on one object."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Generic, Self, TypeVar

Text = TypeVar("Text", str, bytes)
Result = TypeVar("Result")

_ENTRY_COST = 256

if TYPE_CHECKING:
    from functools import cached_property as lazy
else:

    class lazy:
        """`functools.cached_property` without its lock, which before Python 3.12 all instances share."""

        def __init__(self, compute):
            self._compute, self._name, self.__doc__ = compute, compute.__name__, compute.__doc__

        def __get__(self, instance, owner=None):
            if instance is None:
                return self
            value = self._compute(instance)
            setattr(instance, self._name, value)
            return value


__all__ = ["Deriving", "TextMemo", "lazy"]


class Deriving:
    @lazy
    def _derived(self) -> dict[Any, Any]:
        return {}

    def derived(self, build: Callable[[Self], Result]) -> Result:
        """`build(self)`, worked out once."""
        known = self._derived
        if build not in known:
            known[build] = build(self)
        result: Result = known[build]
        return result


class TextMemo(dict[Text, Result], Generic[Text, Result]):
    """`memo[text]` is `compute(text)`, remembered until the texts add up to `budget` characters.

    `functools.lru_cache` counts entries, which bounds nothing when one text can be a megabyte.
    Emptying the cache when it is full keeps a hit as cheap as a dict lookup, and needs no lock.
    """

    def __init__(self, compute: Callable[[Text], Result], budget: int = 4 * 2**20) -> None:
        self._compute: Callable[[Text], Result] = compute
        self._budget = budget
        self._spent = 0

    def __missing__(self, text: Text) -> Result:
        result = self._compute(text)
        cost = len(text) + _ENTRY_COST
        if cost <= self._budget:
            if self._spent + cost > self._budget:
                self.clear()
                self._spent = 0
            self._spent += cost
            self[text] = result
        return result
