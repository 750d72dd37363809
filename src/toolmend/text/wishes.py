"""Whether a request asks for something that it names, or rules it out."""

from toolmend.core.memo import TextMemo
from toolmend.core.patterns import LazyPattern
from toolmend.languages import patterns, words
from toolmend.text.clauses import clause_at
from toolmend.text.hints import Hints
from toolmend.text.negation import DENYING, LEADING, LEAVING_OUT
from toolmend.text.words import lowered, terms_of

_FORBIDDING = patterns(lambda one: one.choices.FORBIDDING)
_NEGATING = patterns(lambda one: one.choices.NEGATING)
_NEGATION = LazyPattern(f"(?P<far>{_FORBIDDING}|{LEAVING_OUT})|{_NEGATING}|{DENYING}")
_NEGATED_AFTER = LazyPattern(patterns(lambda one: one.choices.NEGATED_AFTER))
_NOT_NEGATING = LazyPattern(patterns(lambda one: one.choices.NOT_NEGATING))
_ALL_BUT = LazyPattern(patterns(lambda one: one.choices.ALL_BUT) + rf"{LEADING}\Z")
_HINTED = TextMemo(Hints(words(lambda one: one.choices.HINTS)).occur_in, budget=2**18)
_HINTED_AT_ALL = TextMemo(Hints(words(lambda one: (*one.choices.HINTS, *one.grammar.HINTS))).occur_in, budget=2**18)
_DEGREE = LazyPattern(patterns(lambda one: one.choices.DEGREE))
_NEAR, _LONGEST_SCANNED = 40, 2000
_FARTHEST = 4
"""How many terms may stand between "don't" and what it forbids."""


def is_wanted(text: str, start: int, end: int) -> bool | None:
    """For `text[start:end]`. None if its clause has a negation that may be about something else, or has two."""
    if not may_negate(text):
        return True
    opens, closes = clause_at(text, start, end)
    plain = _PLAIN[text]
    if _ALL_BUT.search(plain, max(0, start - _NEAR), start):
        return False
    before, after = plain[opens:start], plain[end:closes]
    earlier, later = list(_NEGATION.finditer(before)), list(_NEGATION.finditer(after))
    if _NEGATED_AFTER.match(after):
        return None if earlier and not earlier[0]["far"] else False
    if not earlier:
        # In "refund it without a fee" the negation has its own object, and in "the lamp isn't here" it may not.
        return True if all(one["far"] for one in later) else None
    between = before[earlier[0].end() :]
    is_reached = sum(len(term) > 1 for term in terms_of(between)) <= (_FARTHEST if earlier[0]["far"] else 0)
    return False if len(earlier) == 1 and is_reached and not _DEGREE.search(between) else None


def negates(text: str) -> bool:
    """Whether `text` has a negation of any kind."""
    return may_negate(text) and bool(_NEGATION.search(_PLAIN[text]))


def may_negate(text: str) -> bool:
    """A quick test: if it fails, `text` rules nothing out."""
    return not is_straightforward(text) and _HINTED[text]


def is_straightforward(text: str) -> bool:
    """A quick test: if it holds, `text` negates nothing and takes nothing back."""
    return len(text) <= _LONGEST_SCANNED and not _HINTED_AT_ALL[text]


_PLAIN = TextMemo(lambda text: _NOT_NEGATING.sub(lambda found: " " * len(found[0]), lowered(text)), budget=2**18)
"""A text in lower case, with what only looks like a negation blanked out."""
