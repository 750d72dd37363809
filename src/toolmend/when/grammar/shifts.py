"""This, next and last; and the year that a day or month is in."""

from toolmend.when import periods, times
from toolmend.when.calendar import DAY, MONTH, QUARTER, WEEK, WORKDAY, YEAR, Calendar, Length, Span, TimeUnit
from toolmend.when.clocks import DayPart
from toolmend.when.rules import Result, Rules, senses_of
from toolmend.when.times import DEPENDENT, NEEDS_COMPANY, NEEDS_CUE, PRESENT, RELATIVE, Time

rule = Rules()


@rule("shift day_part")
def this_morning(shift: int, day_part: DayPart) -> Result:
    return {"relative_part": (shift, day_part)}


@rule("weekday to number !word|unit|day_mark")
def weekdays_sharing_a_word(weekday: int, number: int) -> Result:
    """周一至五."""
    if number not in range(weekday + 2, 8):
        return None
    return senses_of(times.days_of_week(weekday, int(number) - weekday)) | {"names_week": True}


@rule("shift &names_week weekday|days_of_week|weekly")
def day_of_named_week(shift: int, weekday: int | tuple[int, int] | Time) -> Result:
    return times.inside(times.relative(WEEK, shift), _weekly(weekday))


def _weekly(days: int | tuple[int, int] | Time) -> Time:
    return days if isinstance(days, Time) else times.days_of_week(*days if isinstance(days, tuple) else (days,))


@rule("!homonym weekday|days_of_week")
def weekday(weekday: int | tuple[int, int]) -> Result:
    return _weekly(weekday)


@rule("weekday")
def weekday_or_other_word(weekday: int) -> Result:
    return senses_of(times.days_of_week(weekday).marked(NEEDS_CUE)) | {"homonym": True}


@rule("date weekly")
def holiday_weekend(date: Time) -> Result:
    """Its days are a local custom."""
    return {"unread": True} if date.traits & times.HOLIDAY else None


@rule("unit shift=second_shift")
def unit_after_next(unit: TimeUnit, shift: int) -> Result:
    return times.relative(unit, shift)


@rule("time=weekly|yearly shift=second_shift")
def time_after_next(time: Time, shift: int) -> Result:
    def locate(calendar: Calendar) -> list[Span]:
        nearest = _nearest(time, calendar, shift)
        further = _nearest(time, calendar.on(nearest[0].start), shift) if nearest else []
        return further + times.inside(times.relative(time.cycle or WEEK, shift), time).readings(calendar)

    return times.anchored(locate, time.grain)


def _nearest(time: Time, calendar: Calendar, sign: int) -> list[Span]:
    """The closest occurrence on one side that does not hold today."""
    today = calendar.today
    found = time.occurrences(calendar, today, 1 if sign > 0 else -1)
    return next((spans for spans in found if (spans[0].start > today if sign > 0 else spans[0].end <= today)), [])


@rule("number rolling &plural unit")
def window_with_number_first(number: int, rolling: int, unit: TimeUnit) -> Result:
    return periods.window(Length.of(number, unit), rolling) if number < 100 else None


@rule("shift &plural unit")
def coming_weeks() -> Result:
    return {"unread": True}


@rule("&definite &mostly_rolling rolling unit", "&mostly_rolling !shift rolling unit")
def the_past_week(rolling: int, unit: TimeUnit) -> Result:
    found = periods.window(Length.of(1, unit), rolling)
    return found if unit <= DAY else times.either(found, times.relative(unit, rolling))


@rule("&definite shift unit", "&nearest shift unit")
def the_next_week(shift: int, unit: TimeUnit) -> Result:
    """With an article, the last month may also be the last thirty days, and the next day follows another."""
    if unit <= DAY or unit is QUARTER or not shift:
        return next_week(shift, unit)
    found = times.either(times.relative(unit, shift), periods.window(Length.of(1, unit), shift))
    return found.marked(DEPENDENT * (shift > 0))


@rule("shift unit")
def next_week(shift: int, unit: TimeUnit) -> Result:
    if unit < WORKDAY and shift:
        return periods.window(Length.of(1, unit), 1 if shift > 0 else -1)
    if unit is WORKDAY:
        return periods.from_now(Length.of(1, unit), shift)
    found = times.relative(unit, shift).marked(DEPENDENT * (unit is DAY and shift != 0))
    return times.either(found, periods.split_at_today(found, -1)).marked(PRESENT) if not shift and unit > DAY else found


@rule("<among|edge|third|rest !day_part &definite unit !of|counted", "<edge|third|rest unit !of")
def the_month(unit: TimeUnit) -> Result:
    return senses_of(times.relative(unit, 0).marked(NEEDS_COMPANY)) | {"unnamed": True} if unit >= DAY else None


@rule(
    "outer=period owner? inner=same_time|time",
    "inner=same_time|time outer=period",
    "inner=same_time outer=date",
    "outer=date owner? inner=same_time",
)
def same_point(outer: Time, inner: Time | bool) -> Result:
    """去年今天, this time tomorrow, the same month last year."""
    unit = inner.grain if isinstance(inner, Time) else DAY
    is_present = not isinstance(inner, Time) or (inner.traits & PRESENT and DAY <= unit < outer.grain)
    if not is_present or not outer.traits & RELATIVE or outer.cycle:
        return None
    return periods.same_point(outer, unit).marked(inner.traits & DEPENDENT if isinstance(inner, Time) else 0)


@rule("yearly comma? apostrophe year=short_year")
def in_short_year(yearly: Time, year: int) -> Result:
    return times.inside(times.year(year), yearly)


@rule("^yearly|weekly outer=a_year owner? inner=yearly", "inner=yearly link? outer=a_year")
def in_year(outer: Time, inner: Time) -> Result:
    return times.inside(outer, inner)


@rule("^yearly|weekly outer=a_year !of|from on|among|comma inner=yearly")
def in_year_named_first(outer: Time, inner: Time) -> Result:
    """Last year in June. But "we sold 2000 in June" names no year."""
    return in_year(outer, inner) if outer.traits & RELATIVE or inner.grain is DAY else None


@rule("outer=a_year dash inner=yearly")
def in_year_with_dash(outer: Time, inner: Time) -> Result:
    return in_year(outer, inner) if inner.grain > MONTH or inner.grain is WEEK else None


@rule("time=weekly shift !word|unit|time|length|number|plain|link|comma")
def friday_last(shift: int, time: Time) -> Result:
    return _shifted(time, shift, nearest_first=True) if shift else None


@rule("&nearest shift time=weekly|yearly")
def coming_friday(shift: int, time: Time) -> Result:
    return _shifted(time, shift, nearest_first=True)


@rule(
    "shift counter? !homonym time=weekly|yearly",
    "shift time=weekly|yearly !word|or|plain",
    "<link|to|bound shift time=weekly|yearly",
)
def next_friday(shift: int, time: Time) -> Result:
    return _shifted(time, shift, nearest_first=time.cycle is YEAR and shift != 0)


def _shifted(time: Time, shift: int, *, nearest_first: bool) -> Time:
    """Next Friday is that of next week, or else the first to come. This Monday may already be past, or else not."""
    by_cycle = times.inside(times.relative(time.cycle or WEEK, shift), time)

    def locate(calendar: Calendar) -> list[Span]:
        named = by_cycle.readings(calendar)
        nearest = _nearest(time, calendar, shift) if shift else time.first_from(calendar, calendar.today)
        return nearest + named if nearest_first else named + nearest

    return times.anchored(locate, time.grain, times.RELATIVE | times.made_of(time))
