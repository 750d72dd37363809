"""Whether a text gives something as where from or where to, or as a lower or an upper bound."""

from typing import Literal, cast

from toolmend.core.patterns import LazyPattern
from toolmend.languages import patterns
from toolmend.text.negation import is_negated
from toolmend.text.words import lowered, surroundings, words_in

Direction = Literal["from", "to", "at"]

_FROM = patterns(lambda one: one.grammar.FROM)
_TO = patterns(lambda one: one.grammar.TO)
_AT = patterns(lambda one: one.grammar.AT)
_MARK = LazyPattern(rf"(?P<from>{_FROM})|(?P<to>{_TO})|(?P<at>{_AT})")
_BREAK = LazyPattern(rf"[,;!?，。；！？\n]|\. |{patterns(lambda one: one.grammar.AND)}")
_LINK = LazyPattern(rf"{_TO}|{patterns(lambda one: one.grammar.THROUGH)}|\.\.|[–~]")
_RANGE = LazyPattern(rf"(\d{{1,15}}) ?(?:{_LINK.pattern}) ?[a-z#_-]{{0,8}}(\d{{1,15}})")
_INFINITIVE = LazyPattern(patterns(lambda one: one.grammar.INFINITIVE))
_ABOVE = LazyPattern(patterns(lambda one: one.grammar.ABOVE))
_BELOW = LazyPattern(patterns(lambda one: one.grammar.BELOW))
_NEAR, _MOST_BETWEEN, _LONGEST_LINK = 32, 3, 10


def direction_of(text: str, start: int) -> Direction | None:
    """By such a word just before `start`, with at most a few others between: "from my savings account 4410"."""
    before = _BREAK.split(lowered(text[max(0, start - _NEAR) : start]))[-1]
    *_, mark = None, *_MARK.finditer(before)
    if not mark or len(words_in(between := before[mark.end() :])) > _MOST_BETWEEN:
        return None
    # In "to move Ann", the word opens a verb.
    return None if _INFINITIVE.match(mark[0] + between) else cast(Direction, mark.lastgroup)


def count_of(direction: Direction, text: str) -> int:
    """How many such words `text` has, other than before a verb."""
    marks = (one for one in _MARK.finditer(lowered(text)) if one.lastgroup == direction)
    return sum(not _INFINITIVE.match(one.string, one.start()) for one in marks)


def comparison_of(text: str, start: int, end: int) -> Literal["≥", "≤"] | None:
    """Which side of the number at `text[start:end]` is wanted. A negation could turn it either way."""
    near = surroundings(text, start, end, _NEAR)
    if is_negated(text, start, end):
        return None
    return "≥" if _ABOVE.search(near) else "≤" if _BELOW.search(near) else None


def spans(between: str) -> bool:
    """Whether these few characters make a range of the values on either side: "9am to 5pm"."""
    return len(between) <= _LONGEST_LINK and bool(_LINK.search(between))


def ranges_in(text: str) -> list[range]:
    """The numbers that "T-101 to T-105" runs over."""
    return [range(int(low), int(high) + 1) for low, high in _RANGE.findall(lowered(text)) if len(low) == len(high)]
