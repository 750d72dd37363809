"""The time expressions in a text, which do not depend on what day it is.

An expression that is only partly understood is listed with no meaning, never with the meaning of its part.
"""

from functools import cache

from msgspec import Struct, structs

from toolmend.core.patterns import LazyPattern
from toolmend.text.clauses import clause_at, sentence_at
from toolmend.text.time_words import may_hold_time
from toolmend.when import frames, times
from toolmend.when.calendar import DAY, WORKDAY, YEAR, Calendar, Length, Span
from toolmend.when.lexer import runs
from toolmend.when.lexicon import Lexicon
from toolmend.when.lookalikes import is_surely_a_time
from toolmend.when.partial import MODIFIERS, is_partial, senses_at, touch
from toolmend.when.rules import Grammar, Token
from toolmend.when.times import DEPENDENT, RANGE, Time

_UNREAD = MODIFIERS | set("unit that_day week_after weekdays lunar_month count_of_units dotted to_date".split())
"""The kinds of token that speak of time although no rule has read them."""
_MORE_DIGITS = LazyPattern(r"[-/:_\\]\d")
_CONTEXT, _NEAREST = 80, 4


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
    frame: "Phrase | None" = None
    """The day, week, month or year that it falls in, if the sentence names that apart: tomorrow I fly at 3pm."""
    is_near_frame: bool = False
    """Whether they are plainly of one event. If not, a past frame comes second: it came yesterday, so call at 3pm."""

    def readings(self, calendar: Calendar) -> list[Span]:
        try:
            spans = self.time.readings(calendar, self.tense) if self.time else []
            if self.time and self.frame:
                framed = frames.in_frame(self.time, self.frame.readings(calendar), calendar)
                is_first = self.is_near_frame or any(span.end > calendar.today for span in framed)
                spans = framed + spans if is_first else spans + framed
        except (ValueError, OverflowError):
            return []
        return [span for span in dict.fromkeys(spans) if span.timed or span.open or span.start < span.end]


@cache
def _lexicon() -> Lexicon:
    """Built on first use, like the grammar, to keep the import cheap."""
    return Lexicon()


@cache
def _grammar() -> Grammar:
    from toolmend.when.grammar import GRAMMAR

    return GRAMMAR


def find_phrases(text: str) -> list[Phrase]:
    if not may_hold_time(text):
        return []
    lexicon = _lexicon()
    plain = lexicon.plain(text)
    phrases: list[Phrase] = []
    antecedent = None
    for run in runs(plain, lexicon):
        tokens = _grammar().reduce(_with_ranges_marked(run, plain))
        for at, token in enumerate(tokens):
            time = token.senses.get("time")
            if time is not None and not is_partial(tokens, at) and not _is_qualified(text, plain, token, time):
                is_sure = is_surely_a_time(tokens, at, text)
                if time.traits & DEPENDENT and antecedent:
                    time = frames.counted_from(antecedent.readings, time)
                elif time.cycle:
                    time = frames.in_list(tokens, at, time)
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


def with_frames(phrases: list[Phrase], text: str) -> list[Phrase]:
    """Place each recurring time in the nearest day, week, month or year of its sentence, an earlier one first."""
    sure = [phrase for phrase in phrases if phrase.time and phrase.is_sure]
    framed = {phrase.start: _framed(sure, at, text) for at, phrase in enumerate(sure)}
    return [framed.get(phrase.start, phrase) for phrase in phrases]


def _framed(phrases: list[Phrase], at: int, text: str) -> Phrase:
    phrase = phrases[at]
    time = phrase.time
    for side in (-1, 1) if time and time.cycle else ():
        for place in range(at + side, min(max(at + side * _NEAREST, -1), len(phrases)), side):
            frame = phrases[place]
            start, end = (frame.end, phrase.start) if side < 0 else (phrase.end, frame.start)
            if end - start > _CONTEXT or sentence_at(text, start, start)[1] < end:
                break
            if time and frame.time and frames.can_frame(frame.time, time, is_earlier=side < 0):
                # A year in digits also names things: the class of 2012.
                is_name = frame.time.grain is YEAR and text[frame.end - 1].isdigit()
                is_apart = is_name or clause_at(text, start, start)[1] < end
                is_near = phrase.tense < 0 or not (is_apart or phrase.tense)
                return structs.replace(phrase, frame=frame, is_near_frame=is_near)
    return phrase


def _is_qualified(text: str, plain: str, token: Token, time: Time) -> bool:
    """Whether text that the grammar did not see gives it more digits, or another zone, calendar or starting point."""
    if _MORE_DIGITS.match(plain, token.end) and plain[token.end - 1].isascii():
        return True
    if "time_taken" in token.senses and _tense(plain, token) < 0:
        return True
    if time.grain < DAY and _lexicon().other_zone.match(text, token.end):
        return True
    return _lexicon().qualified.match(text, token.start) is not None


def _with_ranges_marked(run: list[Token], plain: str) -> list[Token]:
    """Make a `to` of the `and` that belongs to "between", and unmake that of "moved from Monday to Friday"."""
    waiting, last_and, is_moved = False, None, False
    for token in run:
        senses = token.senses
        if "from" in senses and _lexicon().moved.search(plain, max(0, token.start - _CONTEXT), token.start):
            token.senses, is_moved = {"plain": True, "on": True}, True
        elif is_moved and "to" in senses and "dash" not in senses:
            token.senses, is_moved = {"plain": True, "on": True}, False
        elif "and" in senses:
            last_and = token
            if waiting:
                token.senses, waiting = {"to": True}, False
        elif "between" in senses:
            waiting = True
        elif "between_after" in senses and last_and:
            last_and.senses = {"to": True}
    return run


def _or_without_first(time: Time, rest: str) -> Time:
    """查下周三 is 查 and 下周三, or else 查下 and 周三."""
    other = next((one.time for one in find_phrases(rest) if (one.start, one.end) == (0, len(rest))), None)
    return times.either(time, other) if other else time


def _is_about_days(tokens: list[Token], at: int) -> bool:
    """Whether a word that was left over speaks of days. The 日 of 日报 does not."""
    senses = tokens[at].senses
    if "unit" not in senses:
        return "dotted" not in senses
    following = senses_at(tokens, at + 1 + ("on" in senses_at(tokens, at + 1))).get("time")
    if following and senses["unit"] is following.grain and "definite" not in senses and not following.traits & RANGE:
        return False  # A sick day this Friday is that Friday.
    opens_a_word = at + 1 < len(tokens) and "word" in tokens[at + 1].senses and touch(tokens, at, 1)
    return senses["unit"] >= WORKDAY and not opens_a_word


def _tense(plain: str, token: Token) -> int:
    start, end = sentence_at(plain, token.start, token.end)
    start, end = max(start, token.start - _CONTEXT), min(end, token.end + _CONTEXT)
    return _lexicon().tense(f"{plain[start : token.start]} {plain[token.end : end]}")
