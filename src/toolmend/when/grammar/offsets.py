"""Days and windows that are counted from the present or from another time."""

from toolmend.when import intervals, periods, times
from toolmend.when.calendar import DAY, MONTH, ONE_DAY, WEEK, WORKDAY, Calendar, Length, Span, TimeUnit, whole
from toolmend.when.grammar.parts import DAY_IN_WEEK, in_month_or_week
from toolmend.when.periods import Selector
from toolmend.when.rules import Result, Rules, senses_of
from toolmend.when.times import DEPENDENT, LOOSE, NEEDS_COMPANY, Time

rule = Rules()


@rule("&count_of_units marked_day away")
def days_away_or_deadline(marked_day: int, away: int) -> Result:
    """3日后 is in three days, and 20日前 is by the 20th."""
    counted = periods.from_now(Length.of(marked_day, DAY), away)
    limit = intervals.bounded(times.day_of_month(marked_day), "after" if away > 0 else "before")
    return (times.either(counted, limit) if away > 0 or marked_day < 10 else times.either(limit, counted)).marked(LOOSE)


@rule("^date|owner rolling owner? !spread &vague length")
def vague_window(rolling: int, length: Length) -> Result:
    return periods.window(length, rolling).marked(LOOSE)


@rule("comparison|in? &vague length away?", "comparison length away")
def vague_distance() -> Result:
    return {"unread": True}


@rule("from? date bound=bound_after owner? length within_after")
def within_days_of(date: Time, bound: intervals.Bound, length: Length) -> Result:
    """6月1日起30天内."""
    if bound not in ("since", "after") or length.unit < WORKDAY:
        return None
    return intervals.lasting(date if bound == "since" else periods.moved(date, Length.of(1, DAY), 1), length)


@rule("date owner? sign=counted_after length")
def days_beside(date: Time, sign: int, length: Length) -> Result:
    """春节前三天 is one day, or else all three."""
    beside = periods.moved(date, Length.of(1, DAY), sign)
    return times.either(periods.moved(date, length, sign), intervals.lasting(beside, length, sign)).marked(LOOSE)


@rule("&definite length !from sign=counted date")
def the_days_beside(date: Time, sign: int, length: Length) -> Result:
    """The two weeks before Easter are all fourteen days."""
    if length.unit < WORKDAY:
        return None
    beside = periods.moved(date, Length.of(1, DAY), sign)
    return intervals.lasting(beside, length, sign).marked(LOOSE)


@rule("rolling owner? length|count_of_units within_after?")
def window(rolling: int, length: Length) -> Result:
    return periods.window(length, rolling)


@rule("within length !counted|of", "^from length within_after", "&marked_day length=count_of_units within_after")
def within(length: Length, within_after: int = 1) -> Result:
    """Ahead, or else back: 三天内的订单."""
    return times.either(periods.window(length, within_after), periods.window(length, -within_after))


@rule("^rolling number=number|count weekdays sign=away")
def weekdays_away(number: int, weekdays: int, sign: int) -> Result:
    return nth_weekday_from(Selector(int(number), weekday=weekdays), sign, times.relative(DAY, 0))


@rule(
    "marked_day",
    "^month day >to >marked_day",
    "<on day >and|or >date",
    "&definite day=suffixed !word|ranked|unit",
    "<on|bound &ordinal day !ranked|unit|word",
    "<on|bound &definite day !word|ranked|unit",
)
def day_of_month(marked_day: int = 0, day: int = 0) -> Result:
    return times.day_of_month(marked_day or day)


@rule("<on|bound|from|to &definite day=ordinal !ranked|unit|of")
def later_day_of_month(day: int) -> Result:
    return times.day_of_month(day) if day > 3 else None


@rule(
    "&definite day=ordinal !word|ranked|unit|of|plain",
    "&definite day=suffixed !ranked|unit|of",
    "<clock on day !word|unit|of",
)
def late_day_of_month(day: int) -> Result:
    """Before an unknown word, the 2nd is more likely a rank than the 12th is."""
    return times.day_of_month(day) if 10 < day <= 31 else None


@rule("&ordinal day !ranked|unit|measure", "<and|or day !word|to|link|unit")
def ordinal_or_day(day: int) -> Result:
    """第二 is an ordinal, but never a day."""
    return times.day_of_month(day).marked(NEEDS_COMPANY)


@rule("weekly day >to >date")
def day_opening_a_range(day: int) -> Result:
    """Mon 1 to Fri 5 June."""
    return times.day_of_month(day)


@rule("^count|number week_of date", "unit of date", "date owner? week_after")
def week_of(date: Time, unit: TimeUnit = WEEK) -> Result:
    """The calendar week or month that holds a day, or else the one that begins with it."""

    def change(calendar: Calendar, span: Span) -> list[Span]:
        return [whole(calendar.floor(span.start, unit), unit), whole(span.start, unit)]

    return times.derive(date, change, unit) if unit in (WEEK, MONTH) else None


@rule("weekly comma? &definite date")
def weekday_then_its_date(weekly: Time, date: Time) -> Result:
    """Friday the 29th of this month."""
    return date if date.cycle is None and not date.traits & (times.WEEKDAY | DEPENDENT) and not date.sources else None


@rule("weekly of date")
def weekend_of(weekly: Time, date: Time) -> Result:
    return times.inside(date, weekly).marked(LOOSE)


rule(*DAY_IN_WEEK)(in_month_or_week)  # Again, now that there is "the week of 5 May".


@rule("selector sign=counted date")
def nth_weekday_from(selector: Selector, sign: int, date: Time) -> Result:
    if selector.weekday is None or not 0 < selector.index < 100:
        return None
    picker = Selector(selector.index * sign, weekday=selector.weekday, count=selector.count)

    def change(calendar: Calendar, span: Span) -> list[Span]:
        reach = ONE_DAY * 7 * selector.index
        beside = Span(span.end, span.end + reach) if sign > 0 else Span(span.start - reach, span.start)
        return picker.find(calendar, beside)

    return times.derive(times.settled(date), change, DAY).but(sources=(date,))


@rule("weekly !from|to sign=counted date")
def weekday_from(weekly: Time, sign: int, date: Time) -> Result:
    def change(calendar: Calendar, span: Span) -> list[Span]:
        return weekly.first_from(calendar, span.end) if sign > 0 else weekly.last_before(calendar, span.start)

    return times.derive(times.settled(date), change, DAY).but(sources=(date,))


@rule("date that_day")
def the_day_itself(date: Time) -> Result:
    """国庆节那天 is not the days off around it."""
    return date.but(traits=date.traits & ~times.HOLIDAY)


@rule("date owner? step")
def day_beside(date: Time, step: tuple[TimeUnit, int]) -> Result:
    return periods.moved(date, Length.of(abs(step[1]), step[0]), 1 if step[1] > 0 else -1)


@rule(
    "^for in? !stay length sign=counted time=date|period",
    "!stay length sign=away !weekly time=date",
    "time=date owner? length sign=away !from_then",
)
def counted_from(length: Length, sign: int, time: Time) -> Result:
    return periods.moved(time, length, sign) if length.unit >= WORKDAY else None


@rule(*["^length unit !from sign=counted time=date|period"] * 2)
def one_unit_from(unit: TimeUnit, sign: int, time: Time) -> Result:
    """The week after a day is that whole week, or else the day a week on. Listed twice, since it may be nested."""
    found = periods.moved(time, Length.of(1, unit), sign)
    if unit <= DAY or time.grain >= unit:
        return found if unit >= WORKDAY else None
    return times.derive(
        found, lambda calendar, span: [whole(calendar.floor(span.start, unit), unit), span], unit, LOOSE
    )


rule("^for !stay length sign=counted time=date")(counted_from)  # Again: two days after the day after tomorrow.


@rule(
    "inner=weekly in length !counted|away",
    "inner=weekly in? length sign=away",
    "in length on inner=weekly",
    "length sign=away on|owner? inner=weekly",
    "inner=yearly|monthly in? length sign=away",
    "length sign=away among|on|owner inner=yearly|monthly",
)
def in_a_cycle_away(inner: Time, length: Length, sign: int = 1) -> Result:
    """Monday in two weeks, March two years ago."""
    count, unit = length.parts[0]
    return times.inside(times.relative(unit, sign * count), inner) if unit is inner.cycle else None


@rule("length sign=away owner date")
def this_day_then(length: Length, sign: int, date: Time) -> Result:
    """两个月后的今天."""
    return periods.moved(date, length, sign) if date.traits & times.PRESENT else None


@rule("in? length &from_then sign=away")
def later(length: Length, sign: int) -> Result:
    return periods.from_now(length, sign).marked(DEPENDENT)


@rule("aged length !counted|away")
def aged(aged: intervals.Bound, length: Length) -> Result:
    return intervals.bounded(periods.from_now(length, -1), aged)


@rule("&link in length !counted|away", "&bound in length !counted|away")
def away_or_taken(length: Length) -> Result:
    """Said of the past, "in three days" is how long it took."""
    return senses_of(periods.from_now(length, 1)) | {"time_taken": True}


@rule("in? length sign=away", "in length !counted")
def away(length: Length, sign: int = 1) -> Result:
    return periods.from_now(length, sign)
