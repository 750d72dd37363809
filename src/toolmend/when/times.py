"""What an expression means, before anyone says what day it is.

A `Time` is either anchored (last week, 2025) or recurs in a cycle (March in years, Friday in weeks, 3 pm in days).
Times are built from smaller ones, and only `readings` picks occurrences. A day that does not exist has none.
"""

from collections.abc import Callable, Iterator
from datetime import datetime, timedelta
from typing import Any

from msgspec import Struct, structs

from toolmend.when.calendar import DAY, MONTH, ONE_DAY, WEEK, YEAR, Calendar, Span, TimeUnit, add, weekday_from, whole

Locate = Callable[[Calendar, datetime], list[Span]]


# The traits of a time, as bits.
RELATIVE = 1
"""Counted from the present."""
LOOSE = 2
"""Its edges are a convention: the end of the month, in three working days."""
DEPENDENT = 4
"""Counted from the last time that was mentioned, if there was one: the next day."""
NEEDS_CUE = 8
"""Also an ordinary word or number, so it counts only after a preposition: in May, for 2019."""
NEEDS_COMPANY = 16
"""Counts only as a part of something longer."""
HOLIDAY = 32
"""May also mean the days off around it."""
RANGE = 64
"""Written with two ends, or with a bound."""
PRESENT = 128
"""Today, this week, this year."""
WEEKDAY = 256
"""Names a day of the week."""

_INHERITED = RELATIVE | LOOSE | DEPENDENT | HOLIDAY | RANGE | WEEKDAY
_LATELY = timedelta(days=45)
_REACH = {DAY: 1, WEEK: 2, MONTH: 20, YEAR: 8}
"""How many cycles may pass between occurrences: think of Sunday the 31st and 29 February."""


class Time(Struct, frozen=True):
    locate: Locate
    """The readings within the cycle that starts at the given moment, which an anchored time ignores."""
    grain: TimeUnit
    cycle: TimeUnit | None = None
    traits: int = 0
    leaning: int = 0
    """Whether the words themselves point back (-1) or ahead (1)."""
    weekday: int | None = None
    """A weekday that was named beside a date, and can tell its year."""
    sources: "tuple[Time, ...]" = ()
    """The times that it was made from, where those might be meant on their own: "move it from Monday to Friday"."""

    @property
    def depends_on_today(self) -> bool:
        return bool(self.traits & RELATIVE or self.cycle)

    @property
    def names_its_ends(self) -> bool:
        """Whether it is a range of which the very days were said, as in "from 3 to 7 May"."""
        return bool(self.traits & RANGE) and self.grain <= DAY

    def but(self, **changes: Any) -> "Time":
        return structs.replace(self, **changes)

    def marked(self, traits: int) -> "Time":
        return structs.replace(self, traits=self.traits | traits)

    def at(self, calendar: Calendar, base: datetime) -> list[Span]:
        try:
            return self.locate(calendar, base)
        except (ValueError, OverflowError):
            return []

    def occurrences(self, calendar: Calendar, moment: datetime, step: int) -> Iterator[list[Span]]:
        """The readings in each cycle, going from the one that holds `moment` in the direction of `step`."""
        cycle = self.cycle or DAY
        base = calendar.floor(moment, cycle)
        for count in range(_REACH[cycle] + 1):
            if spans := self.at(calendar, add(base, count * step, cycle)):
                yield spans

    def first_from(self, calendar: Calendar, moment: datetime) -> list[Span]:
        """The first occurrence that is not over at `moment`."""
        return next((spans for spans in self.occurrences(calendar, moment, 1) if spans[0].end > moment), [])

    def last_before(self, calendar: Calendar, moment: datetime) -> list[Span]:
        """The last occurrence that began before `moment`."""
        return next((spans for spans in self.occurrences(calendar, moment, -1) if spans[0].start < moment), [])

    def readings(self, calendar: Calendar, tense: int = 0) -> list[Span]:
        """Every reading, the likeliest first. `tense` is that of the sentence, as `leaning` is of the words."""
        today = calendar.today
        if self.cycle is None or self.cycle is DAY:
            return self.at(calendar, today)
        past, present, coming = self._around(calendar)
        ahead = tense if tense < 0 else self.leaning or tense or int(self.cycle is WEEK)
        if not ahead and past and coming:
            ahead = 1 if coming[0].start - today <= today - past[0].end + ONE_DAY else -1
        if self.cycle is YEAR and not tense and past and today - past[0].end < _LATELY:
            ahead = -1  # "Until 12 May", said on the 14th, is not a year away.
        found = coming + past if ahead > 0 else past + coming
        if self.cycle is WEEK:
            found = past + present + coming if tense < 0 and self.grain <= DAY else present + found
        elif present:
            found = present + (coming if tense > 0 else past if tense else [])
        if self.weekday is not None:
            years = (add(calendar.floor(today, YEAR), count, YEAR) for count in (0, 1, -1))
            named = [span for year in years for span in self.at(calendar, year) if span.start.weekday() == self.weekday]
            found = named + found
        return found

    def _around(self, calendar: Calendar) -> tuple[list[Span], list[Span], list[Span]]:
        """The occurrences before today, on today and after today. Each is placed by its likeliest reading."""
        today, tomorrow = calendar.today, calendar.today + ONE_DAY
        found: list[list[Span]] = [[], [], []]
        for step in (-1, 1):
            for spans in self.occurrences(calendar, today if step < 0 else add(today, 1, self.cycle or DAY), step):
                first = spans[0]
                side = 1 if first.start >= tomorrow else -1 if first.start < today and first.end <= today else 0
                if self.cycle is WEEK and first.open == "start" and first.end == today:
                    side = -1  # "By Wednesday" ends as Thursday begins.
                found[side + 1] = found[side + 1] or spans
                if side == step:
                    break
            if found[2]:
                break
        return found[0], found[1], found[2]


def made_of(*parts: Time) -> int:
    """The traits that a longer expression takes from its parts."""
    traits = 0
    for part in parts:
        traits |= part.traits
    return traits & _INHERITED


def derive(time: Time, change: Callable[[Calendar, Span], list[Span]], grain: TimeUnit, traits: int = 0) -> Time:
    """`time` with each reading changed. It recurs as before."""

    def locate(calendar: Calendar, base: datetime) -> list[Span]:
        return [new for span in time.locate(calendar, base) for new in change(calendar, span)]

    return Time(locate, grain, time.cycle, time.traits & _INHERITED | traits, time.leaning)


def anchored(locate: Callable[[Calendar], list[Span]], grain: TimeUnit, traits: int = RELATIVE) -> Time:
    return Time(lambda calendar, _: locate(calendar), grain, None, traits)


def settled(time: Time, tense: int = 0) -> Time:
    """A recurring time as the occurrences around the present."""
    if time.cycle is None:
        return time
    return anchored(lambda calendar: time.readings(calendar, tense), time.grain, time.traits | RELATIVE)


def either(first: Time, second: Time) -> Time:
    def locate(calendar: Calendar) -> list[Span]:
        return first.readings(calendar) + second.readings(calendar)

    return anchored(locate, first.grain, made_of(settled(first), settled(second)))


def inside(outer: Time, inner: Time) -> Time:
    """The occurrence of `inner` in `outer`: March of 2025, Friday of next week, 3 pm on the 5th."""
    cycle = inner.cycle or DAY

    def change(calendar: Calendar, span: Span) -> list[Span]:
        return inner.at(calendar, calendar.floor(span.start, cycle))

    found = derive(outer, change, inner.grain, made_of(inner))
    return found if outer.weekday is None else found.but(weekday=outer.weekday)


def relative(unit: TimeUnit, offset: int) -> Time:
    return anchored(lambda calendar: [calendar.period(unit, offset)], unit, RELATIVE if offset else RELATIVE | PRESENT)


def year(number: int, count: int = 1) -> Time:
    return anchored(lambda calendar: [whole(calendar.day(calendar.full_year(number), 1, 1), YEAR, count)], YEAR, 0)


def part_of_year(index: int, unit: TimeUnit) -> Time:
    """A month, quarter or half, counted from 1."""
    return Time(lambda _, base: [whole(add(base, index - 1, unit), unit)], unit, YEAR)


def month_of(number: int, month: int) -> Time:
    return inside(year(number), part_of_year(month, MONTH))


def day_of_month(number: int) -> Time:
    return Time(lambda _, base: [whole(base.replace(day=number), DAY)], DAY, MONTH)


def day_of_year(*month_and_day: tuple[int, int]) -> Time:
    """One reading for each pair, since 3/4 is two different days."""

    def locate(calendar: Calendar, base: datetime) -> list[Span]:
        return [whole(calendar.day(base.year, month, day), DAY) for month, day in month_and_day]

    return Time(locate, DAY, YEAR)


def days_of_week(first: int, count: int = 1) -> Time:
    def locate(_: Calendar, base: datetime) -> list[Span]:
        start = weekday_from(base, first)
        return [Span(start, start + timedelta(count))]

    return Time(locate, DAY, WEEK, WEEKDAY)
