"""Whether some words of a text are ruled out, denied, or taken back."""

from collections.abc import Sequence

from toolmend.core.memo import TextMemo
from toolmend.core.patterns import LazyPattern
from toolmend.languages import patterns, words
from toolmend.text.clauses import REACH, Span, clause_at
from toolmend.text.hints import Hints
from toolmend.text.words import lowered

# For lower-case text. `languages/en/grammar.py` says what each is.
DENYING = patterns(lambda one: one.grammar.DENYING)
LACKING = patterns(lambda one: one.grammar.LACKING)
LEAVING_OUT = patterns(lambda one: one.grammar.LEAVING_OUT)
REJECTING = patterns(lambda one: one.grammar.REJECTING)
CORRECTING = patterns(lambda one: one.grammar.CORRECTING)
LEADING = rf"""(?:[\s"'“‘「#]|{patterns(lambda one: one.grammar.LEADING)}){{0,8}}"""
"""What may stand between a word and the value that it governs."""

_HINTED = TextMemo(Hints(words(lambda one: one.grammar.HINTS)).occur_in, budget=2**18)
_NEAR = 40
_REJECTED = LazyPattern(rf"{REJECTING}{LEADING}\Z")
_REJECTED_AFTER = LazyPattern(rf"\s?{patterns(lambda one: one.grammar.REJECTING_AFTER)}")
_NEGATION = LazyPattern(f"{DENYING}|{LEAVING_OUT}|{REJECTING}")
_CORRECTION = LazyPattern(CORRECTING)


def is_ruled_out(text: str, start: int, end: int) -> bool:
    """Whether `text[start:end]` is surely not wanted: "not the 12th", "instead of Oslo", 不是周三, 周三除外."""
    before, after = lowered(text[max(0, start - _NEAR) : start]), lowered(text[end : end + _NEAR])
    return bool(_REJECTED.search(before) or _REJECTED_AFTER.match(after))


def is_negated(text: str, start: int, end: int) -> bool:
    """Whether it is ruled out, or a negation stands anywhere before it in its clause: "don't email the customer".

    The negation may be about something else, as in "I can't find order 17".
    """
    return has_negation(text[clause_at(text, start, end)[0] : start]) or is_ruled_out(text, start, end)


def has_negation(text: str) -> bool:
    return bool(_NEGATION.search(lowered(text)))


def has_correction(text: str) -> bool:
    return may_take_back(text) and bool(_CORRECTION.search(lowered(text)))


def may_take_back(text: str) -> bool:
    """A quick test: if it fails, nothing in `text` is ruled out or retracted."""
    return _HINTED[text]


def retracted(text: str, spans: Sequence[Span]) -> set[Span]:
    """Those of `spans`, all values of one kind in order, that the next one replaces: "200. Sorry, I mean 300".

    Where several values stand before a correction, nothing tells which of them it is about, and all are kept.
    """
    taken_back: set[Span] = set()
    standing: list[Span] = []
    for start, end in spans:
        if is_ruled_out(text, start, end):
            continue
        if len(standing) == 1 and has_correction(text[max(standing[0][1], start - REACH) : start]):
            taken_back.add(standing.pop())
        standing.append((start, end))
    return taken_back
