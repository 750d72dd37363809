"""The time expressions in a text, which do not depend on what day it is.

An expression that is only partly understood is listed with no meaning, never with the meaning of its part.
"""

from functools import cache

from msgspec import Struct

from toolmend.core.patterns import LazyPattern
from toolmend.when import times
from toolmend.when.calendar import DAY, WORKDAY, Calendar, Length, Span
from toolmend.when.lexer import runs
from toolmend.when.lexicon import Lexicon
from toolmend.when.neighbours import MODIFIERS, is_in_a_name, is_spoiled, is_vouched_for, senses_at, touch
from toolmend.when.rewriting import Grammar, Token
from toolmend.when.times import DEPENDENT, LOOSE, NEEDS_COMPANY, NEEDS_CUE, Time

_UNREAD = MODIFIERS | {"unit", "weekdays", "lunar_month", "count_of_units", "dotted", "to_date"}
_SENTENCE_END = LazyPattern(r"[.!?;]\s|[\n。！？；]")
_LISTING = frozenset({"and", "or", "comma"})
_CONTEXT, _LONGEST_LIST = 80, 24


class Phrase(Struct, frozen=True):
    start: int
    end: int
    time: Time | None = None
    """None for words about time that name none, or none that can be read."""
    tense: int = 0
    is_sure: bool = True
    """False for what may as well be an ordinary word or number."""
    length: Length | None = None
    """For a length that is not counted from anything, such as three nights."""

    def readings(self, calendar: Calendar) -> list[Span]:
        try:
            spans = self.time.readings(calendar, self.tense) if self.time else []
        except (ValueError, OverflowError):
            return []
        return [span for span in dict.fromkeys(spans) if span.timed or span.open or span.start < span.end]


@cache
def _lexicon() -> Lexicon:
    """Built on first use, like the grammar, to keep the import cheap. A new language is added here."""
    from toolmend.when.vocabulary.chinese import CHINESE
    from toolmend.when.vocabulary.english import ENGLISH

    return Lexicon(ENGLISH, CHINESE)


@cache
def _grammar() -> Grammar:
    from toolmend.when.grammar import GRAMMAR

    return GRAMMAR


def find_phrases(text: str) -> list[Phrase]:
    lexicon = _lexicon()
    if not lexicon.may_hold_time(text):
        return []
    plain = lexicon.plain(text)
    phrases: list[Phrase] = []
    antecedent = None
    for run in runs(plain, lexicon):
        tokens = _grammar().reduce(_with_between(run))
        for at, token in enumerate(tokens):
            time = token.senses.get("time")
            if time is not None and not is_spoiled(tokens, at) and not _is_qualified(text, token, time):
                is_sure = not time.traits & (NEEDS_CUE | NEEDS_COMPANY) or is_vouched_for(tokens, at, text)
                is_sure = is_sure and not is_in_a_name(tokens, at, text)
                if time.traits & DEPENDENT and antecedent:
                    time = _counted_from(antecedent, time)
                elif time.cycle:
                    time = _with_neighbours(tokens, at, time)
                    token.senses = token.senses | {"time": time}
                if lexicon.contested.match(plain, token.start):
                    time = _or_without_first(time, plain[token.start + 1 : token.end])
                tense = _tense(plain, token) if time.cycle and time.cycle > DAY else 0
                phrases.append(Phrase(token.start, token.end, time, tense, is_sure))
                if is_sure and time.cycle is not DAY and not token.senses["time"].traits & DEPENDENT:
                    antecedent = phrases[-1]
            elif time is not None or "length" in token.senses or not _UNREAD.isdisjoint(token.senses):
                length = None if "vague" in token.senses else token.senses.get("length")
                is_sure = time is not None or _is_about_days(tokens, at)
                phrases.append(Phrase(token.start, token.end, None, 0, is_sure, length))
    return phrases


def _is_qualified(text: str, token: Token, time: Time) -> bool:
    """Whether words that no vocabulary lists give it another zone, calendar or starting point."""
    if time.grain < DAY and _lexicon().other_zone.match(text, token.end):
        return True
    return _lexicon().qualified.match(text, token.start) is not None


def _with_between(run: list[Token]) -> list[Token]:
    """Make a `to` of the `and` that belongs to "between"."""
    waiting, last_and = False, None
    for token in run:
        senses = token.senses
        if "and" in senses:
            last_and = token
            if waiting:
                token.senses, waiting = {"to": True}, False
        elif "between" in senses:
            waiting = True
        elif "between_after" in senses and last_and:
            last_and.senses = {"to": True}
    return run


def _with_neighbours(tokens: list[Token], at: int, time: Time) -> Time:
    """In a list, one member may name the week, month or year for the next: 下周一和周三, January and March 2023."""
    for side in (-1, 1):
        for place in range(at + side, at + side * _LONGEST_LIST, 2 * side):
            other = senses_at(tokens, place + side).get("time")
            if _LISTING.isdisjoint(senses_at(tokens, place)) or not other or other.grain is not time.grain:
                break
            is_closed = "comma" not in senses_at(tokens, place)
            if is_closed and (other.cycle is None or other.cycle > (time.cycle or DAY)):
                return times.either(times.inside(other, time), time)
    return time


def _or_without_first(time: Time, rest: str) -> Time:
    """查下周三 is 查 and 下周三, or else 查下 and 周三."""
    other = next((one.time for one in find_phrases(rest) if (one.start, one.end) == (0, len(rest))), None)
    return times.either(time, other) if other else time


def _counted_from(antecedent: Phrase, time: Time) -> Time:
    """The next day is the one after the last that was mentioned, or else tomorrow."""

    def locate(calendar: Calendar) -> list[Span]:
        bases = [calendar.on(span.start) for span in antecedent.readings(calendar)[:2]]
        return [span for base in (*bases, calendar) for span in time.readings(base)]

    return times.anchored(locate, time.grain, time.traits | LOOSE)


def _is_about_days(tokens: list[Token], at: int) -> bool:
    """Whether a word that was left over speaks of days. The 日 of 日报 does not."""
    senses = tokens[at].senses
    if "unit" not in senses:
        return "dotted" not in senses
    opens_a_word = at + 1 < len(tokens) and "word" in tokens[at + 1].senses and touch(tokens, at, 1)
    return senses["unit"] >= WORKDAY and not opens_a_word


def _tense(plain: str, token: Token) -> int:
    before = _SENTENCE_END.split(plain[max(0, token.start - _CONTEXT) : token.start])[-1]
    after = _SENTENCE_END.split(plain[token.end : token.end + _CONTEXT], 1)[0]
    return _lexicon().tense(f"{before} {after}")
