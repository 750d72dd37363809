"""The times that one text names. A text is parsed once, however often the conversation comes back."""

from zoneinfo import ZoneInfo

from msgspec import Struct

from toolmend.core.memo import Deriving, TextMemo, lazy
from toolmend.core.patterns import LazyPattern
from toolmend.languages import patterns, table
from toolmend.seen.times.today import statements
from toolmend.text.clauses import clause_at
from toolmend.text.negation import has_negation, is_negated, is_ruled_out, is_straightforward, retracted
from toolmend.text.numbers import numbers_in
from toolmend.text.words import any_of
from toolmend.when.calendar import DAY, HOUR, MONTH, ONE_DAY, WEEK, WORKDAY, Calendar, Length, Span
from toolmend.when.intervals import NOW
from toolmend.when.phrases import Phrase, find_phrases, with_frames
from toolmend.when.times import DEPENDENT, HOLIDAY, PRESENT, RANGE, RELATIVE, Time

LONGEST = 12_000
"""Characters of a message that are parsed. A longer one is a pasted document, with the request at either end."""
EVER = 10**7
_LONGEST_JOINT = len(", and ")

_FROM = LazyPattern(patterns(lambda one: one.grammar.FROM) + " ?$")
_TO = LazyPattern(patterns(lambda one: one.grammar.TO) + " ?$")
_PLACES = {name: zone for names, zone in table(lambda one: one.times_zones.PLACES).items() for name in names.split("|")}
PLACE = LazyPattern(any_of(_PLACES))
_RELATING = LazyPattern(patterns(lambda one: one.times_context.RELATING))
_OWN_CALENDAR = LazyPattern(patterns(lambda one: one.times_context.OWN_CALENDAR))
_ONE_DAY = LazyPattern(patterns(lambda one: one.times_context.ONE_DAY))
_MOVING = LazyPattern(patterns(lambda one: one.times_context.MOVING))


class Days(Struct, frozen=True):
    """One reading, as day ordinals. Both ends are included, and an open one is 0 or `EVER`."""

    first: int
    last: int

    @classmethod
    def of(cls, span: Span) -> "Days":
        first, last = span.start.toordinal(), (span.end if span.timed else span.end - ONE_DAY).toordinal()
        return cls(0 if span.open == "start" else first, EVER if span.open == "end" else last)


class NamedTime(Struct, frozen=True, eq=False):
    text: str
    phrase: Phrase
    time: Time
    follows_from: bool = False
    """It follows "from", which may or may not mean "since"."""
    follows_to: bool = False
    """Likewise "to" and "until", unless something is moved to it."""

    @property
    def place(self) -> tuple[int, int]:
        return self.phrase.start, self.phrase.end

    @property
    def is_dependent(self) -> bool:
        """Whether it counts from the last day that came up, if one has: "the next day", "two weeks later"."""
        return bool(self.time.traits & DEPENDENT)

    @property
    def is_pointer(self) -> bool:
        """Whether it is just that day: "the same day"."""
        return self.is_dependent and bool(self.time.traits & PRESENT)

    @property
    def is_holiday_season(self) -> bool:
        """Whether it may mean the days off around a holiday."""
        return self.time.traits & (HOLIDAY | RANGE) == HOLIDAY and not _ONE_DAY.search(self.text.lower())

    @property
    def needs_today(self) -> bool:
        return bool(self.time.traits & RELATIVE) or self.time.cycle in (DAY, WEEK)

    def spans(self, calendar: Calendar) -> list[Span]:
        """A time in another zone is on that zone's day, or else on the user's."""
        spans, zone = self.phrase.readings(calendar), calendar.now.tzinfo
        foreign = [span for span in spans if span.start.tzinfo is not zone]
        return spans + [Span(one.start.astimezone(zone), one.end.astimezone(zone), True, one.open) for one in foreign]


class NamedLength(Struct, frozen=True):
    """A length that is counted from nothing, as in "for three nights"."""

    text: str
    length: Length

    @property
    def is_in_days(self) -> bool:
        count, unit = self.length.parts[0]
        return unit >= WORKDAY or (unit is HOUR and count >= 24)


class TimesInText(Deriving):
    def __init__(self, text: str) -> None:
        self.text = text
        self.phrases = found = with_frames(find_phrases(text), text)
        stated = {at for start, date in statements(text) for at in range(start, date.end)} if found else ()
        self.named = [
            self._named(one, one.time)
            for one in self.phrases
            if one.time and one.time.locate is not NOW.locate and one.start not in stated
        ]
        """All that may be times, apart from "now" and from saying what day it is."""
        self.sure = [one for one in self.named if one.phrase.is_sure and not one.is_pointer]
        """Those that surely are, and say by themselves which day they mean."""
        # The holiday in "a week before Easter" may be a value too.
        self.named += [
            NamedTime(one.text, Phrase(*one.place, base, is_sure=False), base)
            for one in self.sure
            for base in one.time.sources
            if not (one.time.traits & RANGE or base.traits & RELATIVE)
        ]

    @lazy
    def days(self) -> list[NamedTime]:
        """The sure ones that have a day or a period, and are not just a time of day."""
        return [one for one in self.sure if one.time.cycle is not DAY]

    @lazy
    def standing(self) -> list[NamedTime]:
        """All that may be days and are not retracted, and so can be the source of a date."""
        return [one for one in self.named if one.time.cycle is not DAY and one not in self.retracted]

    @lazy
    def has_hours(self) -> bool:
        return any(one.time.grain < DAY for one in self.named)

    @lazy
    def lengths(self) -> list[NamedLength]:
        return [NamedLength(self.text[one.start : one.end], one.length) for one in self.phrases if one.length]

    @lazy
    def days_of_any_month(self) -> set[float]:
        """The numbers of days that it gives no month for: "the 21st of each month"."""
        undated = (one for one in self.phrases if not one.time or one.time.cycle is MONTH or one.time.traits & RELATIVE)
        texts = (self.text[one.start : one.end] for one in undated if not one.length)
        return {number.value for text in texts for number in numbers_in(text)}

    @lazy
    def zones(self) -> set[ZoneInfo]:
        """Those of the places that it names."""
        return {ZoneInfo(_PLACES[name]) for name in PLACE.findall(self.text.lower())}

    @lazy
    def has_unread(self) -> bool:
        """Whether it speaks of days in words that have no reading here, such as "each week" or "the summer"."""
        return any(not one.time and not one.length and one.is_sure for one in self.phrases)

    @lazy
    def asks_to_derive(self) -> bool:
        """Whether other times than those that it names are to be worked out: "remind me beforehand"."""
        rest = self.without_times.lower()
        return self.has_unread or bool(_RELATING.search(rest) or (self.lengths and _MOVING.search(rest)))

    @lazy
    def leaves_out(self) -> bool:
        """Whether it takes something that has to do with time out of a whole: "April, without the first week"."""
        befores = (self.text[clause_at(self.text, one.start, one.end)[0] : one.start] for one in self.phrases)
        return any(map(has_negation, befores))

    @lazy
    def has_own_calendar(self) -> bool:
        return _OWN_CALENDAR.search(self.text.lower()) is not None

    @lazy
    def retracted(self) -> set[NamedTime]:
        """Those that are ruled out or taken back: "not Monday", "Monday. Sorry, Tuesday"."""
        if not self.sure or is_straightforward(self.text):
            return set()
        # Words after a lone time may be about something else: "the invoice of 5 May is wrong".
        text = self.text if len(self.sure) > 1 else self.text[: self.sure[0].phrase.end]
        found = {one for one in self.sure if is_ruled_out(text, *one.place)}
        for kind in (self.days, [one for one in self.sure if one.time.grain < DAY]):
            places = retracted(self.text, [one.place for one in kind]) if len(kind) > 1 else ()
            found.update(one for one in kind if one.place in places)
        return found

    def is_stray(self, named: NamedTime) -> bool:
        """Whether it need not be a time ("take the second"), and is neither part of one nor listed with one."""
        if named.phrase.is_sure or named not in self.named:
            return False
        start, end = named.place
        gaps = ((min(end, one.phrase.end), max(start, one.phrase.start)) for one in self.named if one is not named)
        return not any(last - first <= _LONGEST_JOINT and self.text[first:last] != " " for first, last in gaps)

    def is_negated(self, named: NamedTime) -> bool:
        """Whether it is in this text, after a negation in its clause."""
        return named in self.named and is_negated(self.text, *named.place)

    def is_denied(self, named: NamedTime) -> bool:
        """Whether it is retracted, or its clause has a negation and so may be refusing it: "I can't do Monday"."""
        start, end = clause_at(self.text, *named.place)
        return named in self.retracted or has_negation(self.text[start:end])

    @property
    def without_times(self) -> str:
        starts = [0, *(one.phrase.end for one in self.sure)]
        ends = [*(one.phrase.start for one in self.sure), len(self.text)]
        return " ".join(self.text[start:end] for start, end in zip(starts, ends, strict=True))

    @lazy
    def _moves_something(self) -> bool:
        return _MOVING.search(self.text.lower()) is not None

    def _named(self, phrase: Phrase, time: Time) -> NamedTime:
        before = self.text[max(0, phrase.start - 12) : phrase.start].lower()
        follows_from, follows_to = bool(_FROM.search(before)), bool(_TO.search(before)) and not self._moves_something
        return NamedTime(self.text[phrase.start : phrase.end], phrase, time, follows_from, follows_to)


def is_in_a_time(text: str, at: int) -> bool:
    """As the four of "quarter to four" is."""
    return any(one.time and one.start <= at < one.end for one in times_in(text).phrases)


def times_in(text: str) -> TimesInText:
    if len(text) > LONGEST:
        text = f"{text[: LONGEST // 2 - 1]}\n{text[-LONGEST // 2 :]}"
    # A message that has had a note beside it comes back with the blank line between them.
    return _PARSED[text.rstrip()]


_PARSED: TextMemo[str, TimesInText] = TextMemo(TimesInText, budget=2**19)
