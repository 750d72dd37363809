"""Whether some words of a text are wanted, negated, ruled out or taken back.

Two kinds of word negate. Those in `grammar.py` do so before any value, such as a day or an amount. Those in
`choices.py`, such as "non" and 未, do so only before an option, and elsewhere describe what is sought.
"""

import re
from collections.abc import Sequence
from functools import lru_cache

from toolmend.core.memo import TextMemo
from toolmend.core.patterns import LazyPattern
from toolmend.languages import patterns, words
from toolmend.text.clauses import REACH, Span, clause_at
from toolmend.text.hints import Hints
from toolmend.text.words import lowered, terms_of

# For lower-case text. `languages/en/grammar.py` says what each is.
DENYING = patterns(lambda one: one.grammar.DENYING)
LACKING = patterns(lambda one: one.grammar.LACKING)
LEAVING_OUT = patterns(lambda one: one.grammar.LEAVING_OUT)
REJECTING = patterns(lambda one: one.grammar.REJECTING)
LEADING = rf"""(?:[\s"'“‘「#]|{patterns(lambda one: one.grammar.LEADING)}){{0,8}}"""
"""What may stand between a word and the value that it governs."""

_NEAR, _LONGEST_SCANNED = 40, 2000
_FARTHEST = 4
"""How many terms may stand between "don't" and what it forbids."""

_NEGATION = LazyPattern(f"{DENYING}|{LEAVING_OUT}|{REJECTING}")
_REJECTED = LazyPattern(rf"{REJECTING}{LEADING}\Z")
_REJECTED_AFTER = LazyPattern(rf"\s?{patterns(lambda one: one.grammar.REJECTING_AFTER)}")
_REJECTION = LazyPattern(f"(?P<before>{REJECTING})|{patterns(lambda one: one.grammar.REJECTING_AFTER)}")
_CORRECTION = LazyPattern(patterns(lambda one: one.grammar.CORRECTING))

_FORBIDDING, _NEGATING = patterns(lambda one: one.choices.FORBIDDING), patterns(lambda one: one.choices.NEGATING)
_AGAINST_OPTION = LazyPattern(f"(?P<far>{_FORBIDDING}|{LEAVING_OUT})|{_NEGATING}|{DENYING}")
_AFTER_OPTION = LazyPattern(patterns(lambda one: one.choices.NEGATED_AFTER))
_NOT_NEGATING = LazyPattern(patterns(lambda one: one.choices.NOT_NEGATING))
_ALL_BUT = LazyPattern(patterns(lambda one: one.choices.ALL_BUT) + rf"{LEADING}\Z")
_DEGREE = LazyPattern(patterns(lambda one: one.choices.DEGREE))


def is_straightforward(text: str) -> bool:
    """A quick test: if it holds, `text` negates nothing and takes nothing back."""
    return len(text) <= _LONGEST_SCANNED and not _is_hinted(text)


def has_negation(text: str) -> bool:
    return bool(_NEGATION.search(lowered(text)))


def has_correction(text: str) -> bool:
    return not is_straightforward(text) and _CORRECTS[text]


def rejections_in(text: str) -> list[re.Match[str]]:
    """The words that may rule a value out. Those with the group `before` stand before it, and the others after it."""
    return [] if is_straightforward(text) else _REJECTIONS[text]


def is_ruled_out(text: str, start: int, end: int) -> bool:
    """Whether `text[start:end]` is surely not wanted: "not the 12th", "instead of Oslo", 不是周三, 周三除外."""
    if not rejections_in(text):
        return False
    before, after = lowered(text[max(0, start - _NEAR) : start]), lowered(text[end : end + _NEAR])
    return bool(_REJECTED.search(before) or _REJECTED_AFTER.match(after))


def is_negated(text: str, start: int, end: int) -> bool:
    """Whether it is ruled out, or a negation stands anywhere before it in its clause: "don't email the customer".

    The negation may be about something else, as in "I can't find order 17".
    """
    return has_negation(text[clause_at(text, start, end)[0] : start]) or is_ruled_out(text, start, end)


def retracted(text: str, spans: Sequence[Span]) -> set[Span]:
    """Those of `spans`, all values of one kind in order, that the next one replaces: "200. Sorry, I mean 300".

    Where several values stand before a correction, nothing tells which of them it is about, and all are kept.
    """
    taken_back: set[Span] = set()
    standing: list[Span] = []
    for start, end in spans if has_correction(text) else ():
        if is_ruled_out(text, start, end):
            continue
        if len(standing) == 1 and has_correction(text[max(standing[0][1], start - REACH) : start]):
            taken_back.add(standing.pop())
        standing.append((start, end))
    return taken_back


def negates(text: str) -> bool:
    """Whether `text` has a word that negates an option."""
    return not is_straightforward(text) and bool(_AGAINST_OPTION.search(_PLAIN[text]))


def is_wanted(text: str, start: int, end: int) -> bool | None:
    """For the option `text[start:end]`. None if its clause has two negations, or one that may be about another."""
    if is_straightforward(text):
        return True
    opens, closes = clause_at(text, start, end)
    plain = _PLAIN[text]
    if _ALL_BUT.search(plain, max(0, start - _NEAR), start):
        return False
    before, after = plain[opens:start], plain[end:closes]
    earlier, later = list(_AGAINST_OPTION.finditer(before)), list(_AGAINST_OPTION.finditer(after))
    if _AFTER_OPTION.match(after):
        return None if earlier and not earlier[0]["far"] else False
    if not earlier:
        # In "refund it without a fee" the negation has its own object, and in "the lamp isn't here" it may not.
        return True if all(one["far"] for one in later) else None
    between = before[earlier[0].end() :]
    is_reached = sum(len(term) > 1 for term in terms_of(between)) <= (_FARTHEST if earlier[0]["far"] else 0)
    return False if len(earlier) == 1 and is_reached and not _DEGREE.search(between) else None


_is_hinted = lru_cache(maxsize=256)(Hints(words(lambda one: one.grammar.HINTS)).occur_in)
_REJECTIONS = TextMemo(lambda text: [*_REJECTION.finditer(lowered(text))], budget=2**18)
_CORRECTS = TextMemo(lambda text: bool(_CORRECTION.search(lowered(text))), budget=2**18)
_PLAIN = TextMemo(lambda text: _NOT_NEGATING.sub(lambda found: " " * len(found[0]), lowered(text)), budget=2**18)
"""A text in lower case, with what only looks like a negation blanked out."""
