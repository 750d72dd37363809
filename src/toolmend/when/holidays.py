"""The day of each holiday in a given year. These are the days themselves, not the days off around them."""

from collections.abc import Callable
from datetime import date, timedelta

Holiday = Callable[[int], date]


def fixed(month: int, day: int) -> Holiday:
    return lambda year: date(year, month, day)


def weekday_on_or_after(weekday: int, month: int, day: int) -> Holiday:
    """The second Sunday of May is the Sunday on or after 8 May."""
    return lambda year: (first := date(year, month, day)) + timedelta((weekday - first.weekday()) % 7)


def days_after(holiday: Holiday, days: int) -> Holiday:
    return lambda year: holiday(year) + timedelta(days)


def easter(year: int) -> date:
    """Western Easter, by Gauss's method with Lichtenberg's correction."""
    century, golden = year // 100, year % 19
    skipped = (3 * century + 3) // 4
    seed = (19 * golden + 15 + skipped - (8 * century + 13) // 25) % 30
    full_moon = date(year, 3, 21) + timedelta(seed - (seed + golden // 11) // 29)
    return full_moon + timedelta((5 - full_moon.weekday()) % 7 + 1)


def lunar(month: int, day: int) -> Holiday:
    """A day of the Chinese year that begins in the given one."""

    def find(year: int) -> date:
        from borax.calendars.lunardate import LunarDate

        solar: date = LunarDate(year, month, day).to_solar_date()
        return solar

    return find


def solar_term(index: int) -> Holiday:
    """One of the 24 terms, counted from 0 in early January."""

    def find(year: int) -> date:
        from borax.calendars.lunardate import TermUtils

        day: date = TermUtils.nth_term_day(year, index)
        return day

    return find


THANKSGIVING = weekday_on_or_after(3, 11, 22)
MOTHERS_DAY = weekday_on_or_after(6, 5, 8)
FATHERS_DAY = weekday_on_or_after(6, 6, 15)
