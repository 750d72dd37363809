"""The parts of a period: its days, its edges, its nth weekday."""

from toolmend.when import periods, times
from toolmend.when.calendar import DAY, HALF, MONTH, WEEK, YEAR, Length, TimeUnit
from toolmend.when.grammar.dates import numbered_part
from toolmend.when.periods import Selector
from toolmend.when.rules import Result, Rules, senses_of
from toolmend.when.times import LOOSE, NEEDS_COMPANY, RANGE, Time

rule = Rules()
DAY_IN_WEEK = "outer=a_week owner|comma|on? inner=weekly", "inner=weekly among|comma|on? outer=a_week"


@rule("lone_part among|link? a_year", "a_year owner|dash? lone_part")
def part_in_year(lone_part: tuple[int, TimeUnit], a_year: Time) -> Result:
    return times.inside(a_year, numbered_part(lone_part))


@rule("^period|owner lone_part !among", "^period|owner lone_part >among !period")
def lone_part(lone_part: tuple[int, TimeUnit]) -> Result:
    return numbered_part(lone_part).marked(NEEDS_COMPANY * (lone_part[1] in (HALF, WEEK)))


@rule("selector among period", "period owner? selector", "selector among period")
def selected(selector: Selector, period: Time) -> Result:
    """The first pattern comes again for "the last day of the first week of May"."""
    if selector.unit is HALF and period.grain is MONTH:
        return times.inside(period, periods.days_of_month(*((1, 15) if selector.index == 1 else (16, 31))))
    return selector.of(period)


@rule("period owner? end_most length|count_of_units")
def end_units(period: Time, end_most: int, length: Length) -> Result:
    count, unit = length.parts[0]
    return Selector(end_most, unit, count=count).of(period) if count else None


@rule(
    "first=day to last=day among? a_month",
    "a_month owner? first=day to last=marked_day",
    "a_month between|from first=day to last=day !word|unit",
)
def days_in_month(first: int, last: int, a_month: Time) -> Result:
    return times.inside(a_month, periods.days_of_month(first, last).marked(RANGE)) if first < last else None


@rule(
    "a_month owner? day=marked_day",
    "a_month owner? day >to >marked_day",
    "day=ordinal among a_month",
    "day of a_month",
    "day=suffixed a_month",
    "a_month on|comma? day=suffixed !ranked|unit",
    "a_month on day=ordinal !ranked|unit|word",
    "&definite day=ordinal comma a_month",
)
def day_in_month(day: int, a_month: Time) -> Result:
    return times.inside(a_month, times.day_of_month(day))


@rule("outer=a_month owner? inner=monthly", *DAY_IN_WEEK)
def in_month_or_week(outer: Time, inner: Time) -> Result:
    return times.inside(outer, inner)


@rule("a_month in length")
def month_years_on(a_month: Time, length: Length) -> Result:
    count, unit = length.parts[0]
    return times.inside(times.relative(YEAR, count), a_month) if unit is YEAR and a_month.cycle else None


@rule("edge=unit_end link? date", "date link|bound? edge=unit_end")
def end_of_that_day(edge: TimeUnit, date: Time) -> Result:
    return date if edge is DAY else None


@rule("edge=unit_end link? period", "period edge=unit_end")
def end_of_that_period(edge: TimeUnit, period: Time) -> Result:
    return periods.edge(period, -1) if edge is period.grain else None


@rule("<to unit=unit_end", "<to unit edge=edge_after", "<to edge &unnamed period")
def edge_closing_a_range(unit: TimeUnit | None = None, period: Time | None = None, edge: int = -1) -> Result:
    """In "10 June to the end of the month" the month is June."""
    period = period or times.relative(unit or DAY, 0)
    return senses_of(periods.edge(period, edge)) | {"unnamed": True} if period.grain > DAY else None


@rule("edge=unit_end")
def end_of_unit(edge: TimeUnit) -> Result:
    return times.relative(DAY, 0) if edge is DAY else periods.edge(times.relative(edge, 0), -1)


@rule("edge period|date", "period unit? edge=edge_after")
def edge(edge: int, period: Time) -> Result:
    if period.grain > DAY:
        return periods.edge(period, edge)
    return period.but(traits=times.made_of(period) | LOOSE * (edge > 0))


@rule("unit edge=edge_after")
def edge_of_this(unit: TimeUnit, edge: int) -> Result:
    return periods.edge(times.relative(unit, 0), edge) if unit > DAY else None


@rule("third dash? period", "period=a_month unit? middle_after !owner|word", "period=a_year unit middle_after")
def third(period: Time, third: int = 1) -> Result:
    return periods.third(period, third)


@rule("unit middle_after")
def middle_of_this(unit: TimeUnit) -> Result:
    return periods.third(times.relative(unit, 0), 1) if unit in (MONTH, YEAR) else None


@rule("^length rest period|date", "period owner? rest_after")
def rest(period: Time) -> Result:
    return periods.split_at_today(period, 1) if period.grain > DAY else period.but(traits=times.made_of(period))


@rule("^length unit within_after")
def rest_of_this(unit: TimeUnit, within_after: int) -> Result:
    """年内."""
    return periods.split_at_today(times.relative(unit, 0), 1) if unit > DAY and within_after > 0 else None


@rule("^length so_far period")
def so_far(period: Time) -> Result:
    return periods.split_at_today(period, -1).marked(LOOSE)


@rule("^time|unit|length to_date comma? period")
def so_far_in(period: Time) -> Result:
    return periods.split_at_today(period, -1) if period.traits & times.PRESENT else None


@rule("unit dash? to_date", "unit=unit_to_date")
def unit_to_date(unit: TimeUnit) -> Result:
    return periods.split_at_today(times.relative(unit, 0), -1) if unit > DAY else None
