"""Days, months and years by name and by number."""

from datetime import datetime

from toolmend.when import holidays, intervals, periods, times
from toolmend.when.calendar import DAY, MONTH, QUARTER, WEEK, YEAR, Calendar, Length, Span, TimeUnit, whole
from toolmend.when.digits import both_ways
from toolmend.when.periods import Selector
from toolmend.when.rules import Result, Rules, senses_of
from toolmend.when.times import DEPENDENT, HOLIDAY, LOOSE, NEEDS_CUE, Time

rule = Rules()


@rule(
    "lunar? month=lunar_month lunar_day_prefix? day", "lunar month lunar_day_prefix? day", "month lunar_day_prefix day"
)
def lunar_date(month: int, day: int) -> Result:
    return {"holiday": holidays.lunar(month, day)}


@rule("lunar a_year month day")
def lunar_date_in_year(a_year: Time, month: int, day: int) -> Result:
    return times.inside(a_year, holiday(holidays.lunar(month, day)))


@rule("lunar a_year >holiday")
def lunar_year(a_year: Time) -> Result:
    return a_year


@rule("lunar holiday")
def lunar_holiday(holiday: holidays.Holiday) -> Result:
    return {"holiday": holiday}


@rule("holiday")
def holiday(holiday: holidays.Holiday) -> Time:
    def locate(calendar: Calendar, base: datetime) -> list[Span]:
        day = holiday(base.year)
        return [whole(calendar.day(day.year, day.month, day.day), DAY)]

    return Time(locate, DAY, YEAR, HOLIDAY)


@rule(
    "year=bare_year dash month dash day",
    "^month year=bare_year dash day dash month",
    "day dash month dash year=bare_year|short_year",
    "month dash day dash year=bare_year",
    "month dash year=bare_year dash day !month",
    "^month|for day of? month of|apostrophe? year=short_year !word|to|meridiem|month",
)
def whole_date(year: int, month: int, day: int) -> Result:
    return times.inside(times.year(year), times.day_of_year((month, day)))


@rule("^month|dash first=day to last=day of? month", "^day month first=day to last=day !month|of|unit|day_part")
def days_in_one_month(month: int, first: int, last: int) -> Result:
    if first >= last:
        return None
    return intervals.between(times.day_of_year((month, first)), times.day_of_year((month, last)))


@rule(
    "^month day=ordinal unit? of? month",
    "^month|a_year !spelled day of|dash? month !suffixed|marked_day|numbered",
    "^month|a_year day of month",
    "month comma|dash? day !unit|month_mark",
    "day of? !homonym month !day",
)
def day_and_month(month: int, day: int, unit: TimeUnit = DAY) -> Result:
    return times.day_of_year((month, day)) if unit is DAY and day <= 31 else None


@rule("year=bare_year month=number day !word|unit")
def date_with_spaces(year: int, month: int, day: int) -> Result:
    return whole_date(year, int(month), day) if month in range(1, 13) else None


@rule("<on month=number dash day !word|link|date|weekday|relative")
def date_with_dash(month: int, day: int) -> Result:
    pairs = both_ways(int(month), day)
    return times.day_of_year(*pairs) if pairs and isinstance(month, int) else None


@rule("first=dotted to last=dotted >owner")
def dotted_range(first: Time, last: Time) -> Result:
    return intervals.between(first, last) if first.grain is last.grain else None


@rule("<on dotted !word", "<weekday !figures dotted", "dotted day_mark", "dotted >weekday|clock")
def dotted_date(dotted: Time) -> Result:
    return dotted.but(traits=0)


@rule(
    "^dash|to month dash year=bare_year",
    "month slash year=bare_year",
    "month of|apostrophe|slash year=short_year !word",
    "month year=short_year !word|day_mark",
)
def month_and_short_year(month: int, year: int) -> Result:
    return times.month_of(year, month)


@rule(
    "part_of_year dash year=bare_year !part_of_year|dash",
    "part_of_year of|apostrophe? year=short_year !word|to",
    "year=short_year part_of_year",
)
def part_and_short_year(part_of_year: tuple[int, TimeUnit], year: int) -> Result:
    return times.inside(times.year(year), numbered_part(part_of_year))


@rule("&prefixed part_of_year")
def part_alone(part_of_year: tuple[int, TimeUnit]) -> Result:
    """H1 is also a heading, and week 1 may be that of a course."""
    return numbered_part(part_of_year).marked(NEEDS_CUE * (part_of_year[1] is not QUARTER))


@rule("part_of_year")
def numbered_part(part_of_year: tuple[int, TimeUnit]) -> Time:
    index, unit = part_of_year
    if unit is not WEEK:
        return times.part_of_year(index, unit)
    weeks = Selector(index, WEEK)
    return Time(lambda calendar, base: weeks.find(calendar, whole(base, YEAR))[:1], WEEK, YEAR)


@rule("<end_most|mostly_rolling &month length=count_of_units")
def counted_months(length: Length) -> Result:
    """近三月 is three months, once it is known that no day follows."""
    return length


@rule("!homonym &first_name month")
def month_or_name(month: int) -> Result:
    return senses_of(times.part_of_year(month, MONTH)) | {"first_name": True}


@rule("!homonym month")
def month(month: int) -> Result:
    return times.part_of_year(month, MONTH)


@rule("month")
def month_or_other_word(month: int) -> Result:
    return senses_of(times.part_of_year(month, MONTH).marked(NEEDS_CUE)) | {"homonym": True}


@rule("days_of_month")
def days_of_month(days_of_month: tuple[int, int]) -> Result:
    return periods.days_of_month(*days_of_month)


@rule("relative")
def relative(relative: tuple[TimeUnit, int]) -> Result:
    return times.relative(*relative)


@rule("relative_pair")
def relative_pair(relative_pair: tuple[TimeUnit, int]) -> Result:
    unit, offset = relative_pair
    return intervals.between(times.relative(unit, offset), times.relative(unit, offset + 1))


@rule("&that_day dependent")
def that_day(dependent: tuple[TimeUnit, int]) -> Result:
    return senses_of(times.relative(*dependent).marked(DEPENDENT)) | {"that_day": True}


@rule("dependent")
def dependent(dependent: tuple[TimeUnit, int]) -> Result:
    return senses_of(times.relative(*dependent).marked(DEPENDENT)) | {"step": dependent}


@rule("date bracket weekday close", "^and|or|comma date comma? weekday !and|or|comma|to|date|ordinal|day|of|shift")
def today_with_weekday(date: Time) -> Result:
    """Tomorrow (Friday)."""
    return date if date.traits & times.RELATIVE else None


@rule("date bracket &spelled number close")
def date_with_weekday_number(date: Time) -> Result:
    """6/3(三)."""
    return date


@rule("^month|period|owner|unit day=marked_day bracket? weekday close? !to")
def day_then_weekday(weekday: int, day: int) -> Result:
    return weekday_and_day(weekday, day)


@rule(
    "weekday bracket date close",
    "shift? weekday comma|on|bracket|dash? date",
    "date bracket weekday close",
    "date comma|bracket? weekday !date|ordinal|day|of|shift",
)
def date_with_weekday(weekday: int, date: Time) -> Result:
    if date.cycle is not YEAR and date.traits & times.RELATIVE:
        return None
    return date.but(weekday=weekday if date.cycle else None, traits=date.traits & ~NEEDS_CUE)


@rule("shift? weekday comma? day=ordinal !unit|ranked|of|weekday", "^shift weekday bare=number !word|to|of")
def weekday_and_day(weekday: int, day: int = 0, bare: int = 0) -> Result:
    """Friday the 13th is the nearest such day, or else the nearest 13th. Friday 9 is more often an hour."""
    if (day := day or bare * (bare > 12)) not in range(1, 32):
        return None
    plain = times.day_of_month(int(day))
    matching = times.derive(plain, lambda _, span: [span] * (span.start.weekday() == weekday), DAY)
    return times.either(matching, plain).marked(LOOSE).but(sources=(plain,))
