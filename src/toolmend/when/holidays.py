"""The rules that give a holiday's day in a year. These are the days themselves, not the days off around them."""

from collections.abc import Callable
from datetime import date, timedelta

Holiday = Callable[[int], date]


def fixed(month: int, day: int) -> Holiday:
    return lambda year: date(year, month, day)


def floating(weekday: int, month: int, day: int, days_later: int = 0) -> Holiday:
    """The first such weekday on or after a day: the second Sunday of May is the first from 8 May."""
    return lambda year: (first := date(year, month, day)) + timedelta((weekday - first.weekday()) % 7 + days_later)


def easter(days_later: int = 0) -> Holiday:
    """Western Easter, by Gauss's method with Lichtenberg's correction."""

    def find(year: int) -> date:
        century, golden = year // 100, year % 19
        skipped = (3 * century + 3) // 4
        seed = (19 * golden + 15 + skipped - (8 * century + 13) // 25) % 30
        full_moon = date(year, 3, 21) + timedelta(seed - (seed + golden // 11) // 29)
        return full_moon + timedelta((5 - full_moon.weekday()) % 7 + 1 + days_later)

    return find


def lunar(month: int, day: int, days_later: int = 0) -> Holiday:
    """A day of the Chinese year that begins in the given one."""

    def find(year: int) -> date:
        from borax.calendars.lunardate import LunarDate

        solar: date = LunarDate(year, month, day).to_solar_date()
        return solar + timedelta(days_later)

    return find


def solar_term(index: int) -> Holiday:
    """One of the 24 terms, counted from 0 in early January."""

    def find(year: int) -> date:
        from borax.calendars.lunardate import TermUtils

        day: date = TermUtils.nth_term_day(year, index)
        return day

    return find


RULES: dict[str, Callable[..., Holiday]] = {one.__name__: one for one in (fixed, floating, easter, lunar, solar_term)}
