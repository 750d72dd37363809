"""The time expressions in a text, which do not depend on what day it is.

An expression that is only partly understood is listed with no meaning, never with the meaning of its part.
"""

import re
from functools import cache

from msgspec import Struct

from toolmend.when import times
from toolmend.when.calendar import DAY, WORKDAY, Calendar, Length, Span
from toolmend.when.lexer import runs
from toolmend.when.lexicon import Lexicon
from toolmend.when.rewriting import Grammar, Senses, Token
from toolmend.when.times import DEPENDENT, LOOSE, NEEDS_COMPANY, NEEDS_CUE, Time

_SPOILS_NEXT = frozenset({"unread", "season", "edge", "lunar", "selector", "week_of", "from_last", "century_mark"})
_SPOILS_LAST = frozenset({"season", "meridiem", "hour_mark", "month_mark", "selector", "second_shift", "lunar"})
_UNREAD = _SPOILS_NEXT | {"unit", "weekdays", "lunar_month", "count_of_units", "dotted", "to_date"}
_CUES = frozenset({"link", "bound", "from", "between"})
_TIES = frozenset({"dash", "to", "at"})
_SENTENCE_END = re.compile(r"[.!?;]\s|[\n。！？；]")
_CONTEXT = 80
_NOTHING: Senses = {}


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
            if time is not None and not _is_spoiled(tokens, at):
                is_sure = not time.traits & (NEEDS_CUE | NEEDS_COMPANY) or _is_vouched_for(tokens, at, text)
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


def _senses(tokens: list[Token], at: int) -> Senses:
    return tokens[at].senses if 0 <= at < len(tokens) else _NOTHING


def _is_spoiled(tokens: list[Token], at: int) -> bool:
    """Whether a neighbour that was left over changes the meaning: every Monday, the summer of 2020."""
    before, after = _senses(tokens, at - 1), _senses(tokens, at + 1)
    if "link" in before and "every" in _senses(tokens, at - 2):
        return True
    if "of" in before or "owner" in before:
        before = _senses(tokens, at - 2)
    if "owner" in after:
        after = _senses(tokens, at + 2)
    if "unread" in after and "every" not in after:
        return True
    if _has_stray_number(tokens, at):
        return True
    return not (_SPOILS_NEXT.isdisjoint(before) and (_SPOILS_LAST.isdisjoint(after) or "time" in after))


def _has_stray_number(tokens: list[Token], at: int) -> bool:
    """Whether a number that counts nothing is tied to the time, and so was meant as a part of it."""
    before = _senses(tokens, at - 1)
    if "number" in _senses(tokens, at - 2) and "dash" in before and _touch(tokens, at - 2, 2):
        return True
    place = at + 1 + (not _TIES.isdisjoint(_senses(tokens, at + 1)))
    number = _senses(tokens, place)
    is_bare = "number" in number and ("hour" in number or "day" in number or "figures" in number)
    return is_bare and _senses(tokens, place + 1).keys().isdisjoint(("word", "unit", "of", "measure", "counter", "to"))


def _touch(tokens: list[Token], at: int, count: int) -> bool:
    return all(tokens[index].end == tokens[index + 1].start for index in range(at, at + count))


def _is_vouched_for(tokens: list[Token], at: int, text: str) -> bool:
    """Whether a word or number that need not be a time is one here."""
    token = tokens[at]
    time: Time = token.senses["time"]
    if (
        len(text) < token.end - token.start + 4
        and not text[: token.start].strip()
        and not text[token.end :].strip(" .?!。")
    ):
        return not time.traits & NEEDS_COMPANY or "definite" in token.senses
    for side in (-1, 1):
        joint, other = _senses(tokens, at + side), _senses(tokens, at + 2 * side).get("time")
        if ("and" in joint or "or" in joint) and other and other.grain is time.grain:
            return time.grain > DAY or not other.traits & NEEDS_COMPANY
    if time.traits & NEEDS_COMPANY:
        return False
    before = _senses(tokens, at - 1)
    is_cued = not _CUES.isdisjoint(before) and "comma" not in before
    if "bare_year" in token.senses:
        return is_cued or "definite" in token.senses
    word = text[token.start : token.end]
    return is_cued or (word.istitle() and len(word) > 3 and token.start > 0)


def _with_neighbours(tokens: list[Token], at: int, time: Time) -> Time:
    """In a list, one member may name the week, month or year for the next: 下周一和周三, January and March 2023."""
    for side in (-1, 1):
        joint, other = _senses(tokens, at + side), _senses(tokens, at + 2 * side).get("time")
        is_fuller = other and (other.cycle is None or other.cycle > (time.cycle or DAY)) and other.grain is time.grain
        if ("and" in joint or "or" in joint) and other and is_fuller:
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
    opens_a_word = at + 1 < len(tokens) and "word" in tokens[at + 1].senses and _touch(tokens, at, 1)
    return senses["unit"] >= WORKDAY and not opens_a_word


def _tense(plain: str, token: Token) -> int:
    before = _SENTENCE_END.split(plain[max(0, token.start - _CONTEXT) : token.start])[-1]
    after = _SENTENCE_END.split(plain[token.end : token.end + _CONTEXT], 1)[0]
    return _lexicon().tense(f"{before} {after}")
