"""From one time to another, and from or until one."""

from toolmend.when import intervals, periods, times
from toolmend.when.calendar import DAY, WEEK, WORKDAY, YEAR, Length, TimeUnit
from toolmend.when.intervals import Bound
from toolmend.when.rules import Result, Rules
from toolmend.when.times import DEPENDENT, NEEDS_COMPANY, RANGE, RELATIVE, Time

rule = Rules()
_TODAY = times.relative(DAY, 0)


@rule("now onward !word|time")
def from_now_on() -> Result:
    return intervals.bounded(intervals.NOW, "since")


@rule("now !word|plain|comma|count")
def now() -> Result:
    return intervals.NOW


@rule("now")
def now_as_an_opening() -> Result:
    """ "Now show me" says nothing about time."""
    return intervals.NOW.marked(NEEDS_COMPANY)


@rule("time thereabouts !length|number", "<about time=date")
def thereabouts(time: Time) -> Result:
    return time.marked(times.LOOSE)


@rule("date time")
def today_in_an_hour(date: Time, time: Time) -> Result:
    return time if time.cycle is None and time.grain < DAY and time.traits & date.traits & RELATIVE else None


@rule("from? time bound_after? to_date")
def to_date(time: Time) -> Result:
    return between(time, _TODAY if time.grain >= DAY else intervals.NOW)


@rule("from|between? first=time to &unnamed last=time between_after?")
def to_its_edge(first: Time, last: Time) -> Result:
    return between(first, last.marked(DEPENDENT) if first.cycle is YEAR or not first.depends_on_today else last)


@rule(
    "opening=bound first=time and closing=bound last=time",
    "opening=bound first=time closing=bound last=time",
    "first=time opening=bound_after and|comma? last=time closing=bound_after",
)
def between_bounds(opening: Bound, first: Time, closing: Bound, last: Time) -> Result:
    if opening not in ("after", "since") or closing not in ("before", "until"):
        return None
    whole = intervals.between(first, last)
    return whole if whole.grain < DAY else intervals.without_ends(whole, first, opening, last, closing)


@rule("from|between? first=time link? to last=time between_after?")
def between(first: Time, last: Time) -> Result:
    if last.traits & RANGE and last.grain < DAY <= first.grain:
        return {"unread": True}  # Monday to Friday, 9 to 5.
    if last.locate is intervals.NOW.locate and first.grain >= DAY:
        last = _TODAY
    elif first.locate is intervals.NOW.locate and last.grain >= DAY:
        first = _TODAY
    return intervals.between(first, last).marked(first.traits & last.traits & NEEDS_COMPANY)


@rule("outer=period comma? inner=yearly|weekly|monthly")
def range_in_period(outer: Time, inner: Time) -> Result:
    """Next year from March to May."""
    return times.inside(outer, inner) if inner.traits & RANGE and inner.cycle is outer.grain else None


@rule("first=time slash last=time")
def iso_interval(first: Time, last: Time) -> Result:
    return None if first.cycle or last.cycle or (first.traits | last.traits) & RELATIVE else between(first, last)


@rule("from|between? first=date to last=day !word|unit")
def to_bare_day(first: Time, last: int) -> Result:
    return between(first, times.day_of_month(last)) if first.cycle is not WEEK else None


@rule("for length from date")
def for_a_week_from_today(length: Length, date: Time) -> Result:
    """The day a week on, or else the week that begins today."""
    if length.parts[0] != (1, WEEK) or not date.traits & RELATIVE:
        return None
    return times.either(periods.moved(date, length, 1), intervals.lasting(date, length))


@rule(
    "date for length from time",
    "from time for length",
    "!period time for length",
    "for length from time",
    "&stay length from time",
)
def lasting(time: Time, length: Length, date: Time | None = None) -> Result:
    if length.unit >= WORKDAY and time.grain < DAY:
        return None
    start = times.inside(date, time) if date and time.cycle is DAY else time
    return intervals.lasting(start, length) if start.grain < DAY or length.unit >= WORKDAY else None


@rule("length &from bound time", "from? time bound=bound_after owner|for? length")
def lasting_from(time: Time, bound: Bound, length: Length) -> Result:
    return intervals.lasting(time, length) if bound == "since" else None


@rule("length=length|unit ending time", "&definite length !dash to time")
def ending(length: Length | TimeUnit, time: Time) -> Result:
    return intervals.lasting(time, length if isinstance(length, Length) else Length.of(1, length), -1)


@rule("since time")
def since(time: Time) -> Result:
    return bounded(time.but(leaning=-1), "since")


@rule("from? time &bound_after within_after")
def since_then(time: Time, within_after: int) -> Result:
    return since(time) if within_after < 0 else None


@rule("&as_of bound time")
def as_of(time: Time) -> Result:
    """Unlike a deadline, it need not lie ahead."""
    return None if time.traits & (RANGE | NEEDS_COMPANY) else intervals.bounded(time, "until").but(leaning=0)


@rule("from time onward !word|time|number")
def from_then_on(time: Time) -> Result:
    return bounded(time, "since")


@rule("from? time bound=bound_after", "bound pause? time")
def bounded(time: Time, bound: Bound) -> Result:
    """A range keeps the ends that it has: 从周一到周五止, "after 9 but before 11"."""
    if time.traits & RANGE and (bound in ("since", "until") or time.grain < DAY):
        return time
    return None if time.traits & NEEDS_COMPANY else intervals.bounded(time, bound)


@rule("time and|or bound !word|time|plain|number")
def and_later(time: Time, bound: Bound) -> Result:
    return bounded(time, "since" if bound == "after" else "until")


@rule("from daily")
def from_hour(daily: Time) -> Result:
    return bounded(daily, "since")
