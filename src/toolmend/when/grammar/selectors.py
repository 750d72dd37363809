"""Phrases that pick from a period which is named later. They go first, so that "last day of" is not "yesterday"."""

from toolmend.when.calendar import HALF, QUARTER, WEEK, YEAR, Length, TimeUnit
from toolmend.when.periods import Selector
from toolmend.when.rules import Result, Rules

rule = Rules()
_OF_PERIOD = ">among >month|a_year|period|part_of_year|shift|unit|ordinal"


@rule("<unit|weekday|days_of_week|month sign=counted shift !unit|weekday|days_of_week|month|holiday|length|day_part")
def after_next(sign: int, shift: int) -> Result:
    """The week after next, but not the week after next Friday."""
    return {"second_shift": 2 * sign} if sign == shift else None


@rule("from_last index=ordinal unit|weekday", "index=ordinal to? end_most unit|weekday >among")
def nth_from_last(index: int, unit: TimeUnit | int) -> Result:
    return {"selector": Selector(-index, unit) if isinstance(unit, TimeUnit) else Selector(-index, weekday=unit)}


@rule("^month index=ordinal unit", "!day index=ordinal|last_one unit", f"index=end_most unit {_OF_PERIOD}")
def nth_unit(index: int, unit: TimeUnit) -> Result:
    """Alone, the third quarter is that of a year."""
    if unit is YEAR and index < 0:
        return None
    alone = {"lone_part": (index, unit)} if 0 < index <= {QUARTER: 4, HALF: 2, WEEK: 53}.get(unit, 0) else {}
    return {"selector": Selector(index, unit)} | alone


@rule(
    "^month index=ordinal weekday !ordinal|day|month",
    "!day index=ordinal|last_one weekday",
    f"index=end_most weekday {_OF_PERIOD}",
)
def nth_weekday(index: int, weekday: int) -> Result:
    return {"selector": Selector(index, weekday=weekday)} if index <= 5 else None


@rule(
    "^month index=ordinal days_of_week",
    "!day index=ordinal|last_one days_of_week",
    f"index=end_most days_of_week {_OF_PERIOD}",
)
def nth_weekend(index: int, days_of_week: tuple[int, int]) -> Result:
    return {"selector": Selector(index, weekday=days_of_week[0], count=days_of_week[1])}


@rule(f"end_most length {_OF_PERIOD}")
def end_units(end_most: int, length: Length) -> Result:
    count, unit = length.parts[0]
    return {"selector": Selector(end_most, unit, count=count)} if count else None
