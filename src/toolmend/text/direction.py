"""Whether a text gives something as where from, where to, or where."""

from typing import Literal

from toolmend.core.patterns import LazyPattern
from toolmend.languages import patterns
from toolmend.text.words import lowered

Direction = Literal["from", "to", "at"]

_FROM = patterns(lambda one: one.grammar.FROM)
_TO = patterns(lambda one: one.grammar.TO)
_AT = patterns(lambda one: one.grammar.AT)
_MARK = LazyPattern(rf"(?P<from>{_FROM})|(?P<to>{_TO})|(?P<at>{_AT})|[,;!?，。；！？\n]|\. ")
_NEAR = 32


def direction_of(text: str, start: int) -> Direction | None:
    """By the last such word shortly before `start` in its clause: "from my savings account 4410"."""
    found = [None, *(mark.lastgroup for mark in _MARK.finditer(lowered(text[max(0, start - _NEAR) : start])))]
    return found[-1]  # type: ignore[return-value]
