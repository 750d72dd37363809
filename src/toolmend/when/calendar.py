"""Calendar arithmetic. Days and longer units move the wall clock; hours and shorter ones move real time."""

from calendar import monthrange
from datetime import UTC, datetime, timedelta
from enum import IntEnum
from typing import Literal

from msgspec import Struct

WeekStart = Literal["monday", "saturday", "sunday"]
FIRST_WEEKDAY = {"monday": 0, "saturday": 5, "sunday": 6}
ONE_DAY = timedelta(days=1)


class TimeUnit(IntEnum):
    SECOND = 1
    MINUTE = 2
    HOUR = 3
    WORKDAY = 4
    DAY = 5
    WEEK = 6
    MONTH = 7
    QUARTER = 8
    HALF = 9
    YEAR = 10


SECOND, MINUTE, HOUR, WORKDAY, DAY, WEEK, MONTH, QUARTER, HALF, YEAR = TimeUnit

_SECONDS = {SECOND: 1, MINUTE: 60, HOUR: 3600}
_DAYS = {DAY: 1, WEEK: 7}
_MONTHS = {MONTH: 1, QUARTER: 3, HALF: 6, YEAR: 12}


class Span(Struct, frozen=True):
    """From `start` up to `end`, which is not part of it. An instant has both the same."""

    start: datetime
    end: datetime
    timed: bool = False
    """Whether the ends are times of day, as opposed to the edges of whole days."""
    open: Literal["start", "end", None] = None
    """The side that has no limit. Its field then repeats the other."""


class Length(Struct, frozen=True):
    """So many of each unit, the longest first."""

    parts: tuple[tuple[int, TimeUnit], ...]
    in_nights: bool = False
    """Nights end on the morning after the last."""

    @classmethod
    def of(cls, count: float, unit: TimeUnit) -> "Length":
        whole = int(count)
        if whole == count or unit not in _FRACTIONS:
            return cls(((whole, unit),))
        size, finer = _FRACTIONS[unit]
        return cls(((whole, unit), *cls.of(round((count - whole) * size, 3), finer).parts))

    @property
    def unit(self) -> TimeUnit:
        return self.parts[-1][1]

    def after(self, moment: datetime, sign: int = 1) -> datetime:
        for count, unit in self.parts:
            moment = add(moment, count * sign, unit)
        return moment


_FRACTIONS = {
    MINUTE: (60, SECOND),
    HOUR: (60, MINUTE),
    DAY: (24, HOUR),
    WEEK: (7, DAY),
    MONTH: (30, DAY),
    QUARTER: (3, MONTH),
    YEAR: (12, MONTH),
}


def add(moment: datetime, count: int, unit: TimeUnit) -> datetime:
    """A month after 31 January is the last day of February. Working days are Monday to Friday."""
    if not count:
        return moment
    if unit in _DAYS:
        return moment + timedelta(count * _DAYS[unit])
    if unit in _MONTHS:
        year, month = divmod(moment.year * 12 + moment.month - 1 + count * _MONTHS[unit], 12)
        day = moment.day if moment.day <= 28 else min(moment.day, monthrange(year, month + 1)[1])
        return moment.replace(year, month + 1, day)
    if unit in _SECONDS:
        return (moment.astimezone(UTC) + timedelta(0, count * _SECONDS[unit])).astimezone(moment.tzinfo)
    weekday = moment.weekday()
    weeks, landing = divmod(min(weekday, 4 if count > 0 else 5) + count, 5)
    return moment + timedelta(weeks * 7 + landing - weekday)


class Calendar:
    """The present, and where weeks begin."""

    def __init__(self, now: datetime, week_start: WeekStart = "monday") -> None:
        self.now, self.week_start = now, week_start
        self.today = self.day(now.year, now.month, now.day)

    def on(self, moment: datetime) -> "Calendar":
        return Calendar(moment, self.week_start)

    def day(self, year: int, month: int, day: int) -> datetime:
        return datetime(year, month, day, 0, 0, 0, 0, self.now.tzinfo)

    def floor(self, moment: datetime, unit: TimeUnit) -> datetime:
        """The start of the `unit` that holds `moment`."""
        if unit >= MONTH:
            return self.day(moment.year, moment.month - (moment.month - 1) % _MONTHS[unit], 1)
        if unit in _SECONDS:
            return moment - timedelta(0, (moment.minute * 60 + moment.second) % _SECONDS[unit])
        day = self.day(moment.year, moment.month, moment.day)
        return day - timedelta((day.weekday() - FIRST_WEEKDAY[self.week_start]) % 7) if unit is WEEK else day

    def period(self, unit: TimeUnit, offset: int = 0) -> Span:
        """The `unit` that lies `offset` away from the present one."""
        return whole(add(self.floor(self.now, unit), offset, unit), unit)

    def full_year(self, year: int) -> int:
        """A two-digit year is at most twenty years ahead."""
        return year if year >= 100 else self.now.year + 20 - (self.now.year + 20 - year) % 100


def whole(start: datetime, unit: TimeUnit, count: int = 1) -> Span:
    return Span(start, add(start, count, DAY if unit is WORKDAY else unit), unit < WORKDAY)


def instant(moment: datetime) -> Span:
    return Span(moment, moment, True)


def weekday_from(start: datetime, weekday: int) -> datetime:
    """The first such day on or after `start`. Monday is 0."""
    return start + timedelta((weekday - start.weekday()) % 7)
