"""Regular expressions that cost nothing until they are used."""

import re
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

_Finder = Callable[..., re.Match[str] | None]


class LazyPattern:
    """An `re.Pattern` that is compiled on first use, for the modules that every `Mender` imports.

    Compiling all their patterns would double the start-up, and a sound call needs few of them.
    Each method is the compiled pattern's own, so later calls go through no wrapper.
    """

    def __init__(self, pattern: str, flags: int = 0) -> None:
        self.pattern, self.flags = pattern, flags

    @cached_property
    def match(self) -> _Finder:
        return self._compiled.match

    @cached_property
    def fullmatch(self) -> _Finder:
        return self._compiled.fullmatch

    @cached_property
    def search(self) -> _Finder:
        return self._compiled.search

    @cached_property
    def finditer(self) -> Callable[..., Iterator[re.Match[str]]]:
        return self._compiled.finditer

    @cached_property
    def findall(self) -> Callable[..., list[Any]]:
        return self._compiled.findall

    @cached_property
    def split(self) -> Callable[..., list[str]]:
        return self._compiled.split

    @cached_property
    def sub(self) -> Callable[..., str]:
        return self._compiled.sub

    @cached_property
    def _compiled(self) -> re.Pattern[str]:
        return re.compile(self.pattern, self.flags)
