"""One file for each check, named for what it finds. A function under `@check` anywhere in this folder is picked up."""

import pkgutil
from functools import cache
from importlib import import_module

from toolmend.checks.base import Check


@cache
def built_in() -> tuple[Check, ...]:
    """By the name of the file, which is their order within a stage."""
    modules = (import_module(one.name) for one in pkgutil.walk_packages(__path__, f"{__name__}."))
    found = dict.fromkeys(value for module in modules for value in vars(module).values() if isinstance(value, Check))
    return tuple(found)
