"""Times of day in company: bare hours, parts of the day, ranges of hours, zones, and the day that they fall on."""

from datetime import tzinfo

from toolmend.when import intervals, periods, times
from toolmend.when.calendar import DAY, WORKDAY, Length
from toolmend.when.clocks import Clock, DayPart
from toolmend.when.grammar.hours import as_clock
from toolmend.when.intervals import Bound
from toolmend.when.periods import Selector
from toolmend.when.rules import Result, Rules
from toolmend.when.times import DEPENDENT, NEEDS_COMPANY, RANGE, Time

rule = Rules()
_HOUR = "clock|hour|figures"
_DAY = "date|relative_part|dependent_part"


@rule(
    "day_part|part_letter link? clock",
    f"day_part link? clock={_HOUR} !word",
    f"clock={_HOUR} !of link? day_part !clock",
)
def during(day_part: DayPart, clock: Clock | int) -> Result:
    return as_clock(clock).during(day_part)


@rule(f"opening=bound first={_HOUR} and? closing=bound last=clock")
def hours_between_bounds(opening: Bound, first: Clock | int, closing: Bound, last: Clock) -> Result:
    return hours(first, last) if opening in ("after", "since") and closing in ("before", "until") else None


@rule(
    f"first={_HOUR} to last=clock",
    "<from|between &padded first=figures to last=figures",
    f"first=clock to last={_HOUR} !word|date|of",
    f"first=clock to last={_HOUR} >date",
    f"first=clock to last={_HOUR} >link >date",
    f"<{_DAY} link|from|between? first=hour|figures to last=hour|figures !word",
    f"from|between? first=hour|figures to last=hour|figures >{_DAY}|zone",
    f"from|between? first=hour|figures to last=hour|figures >on >{_DAY}",
)
def hours(first: Clock | int, last: Clock | int) -> Result:
    start, end = as_clock(first), as_clock(last)
    return {"clock": start.until(end), "ends": (start, end)}


@rule(
    "<at clock=hour|figures !word|of|to|number|comma",
    "<at clock=hour|figures >comma !number",
    "<at clock=hour|figures >to >word",
    "clock=hour|figures >zone",
    "^for !ranked clock=hour|figures >relative_part",
    "clock=hour|figures >comma|among >relative_part",
    "clock=hour|figures >date >day_part",
    "^word|link|to|and|or|plain|label|dash|number !ranked clock=hour >date !word",
    "<relative_part !for link clock=hour|figures !word",
    "<relative_part clock=hour|figures !word",
    "<date ^yearly !spelled clock=hour !word|link|to|and|or|number|plain|unit|date|dash",
    "<bound clock=hour|figures >on >date",
    "<from clock=hour|figures >for >length",
)
def bare_hour(clock: Clock | int) -> Result:
    return as_clock(clock)


@rule("clock bracket? zone", "zone link? clock")
def in_zone(clock: Clock, zone: tuple[tzinfo | str, ...]) -> Result:
    return clock.in_zones(zone)


@rule("zone date link? clock")
def date_in_zone(zone: tuple[tzinfo | str, ...], date: Time, clock: Clock) -> Result:
    return on_day(date, clock.in_zones(zone))


@rule("before=date link? ends link? after=date")
def hours_over_two_days(before: Time, ends: tuple[Clock, Clock], after: Time) -> Result:
    return intervals.between(on_day(before, ends[0]), on_day(after, ends[1]))


@rule("selector link? clock among period")
def hours_inside_selector(selector: Selector, clock: Clock, period: Time) -> Result:
    date = selector.of(period)
    return date and on_day(date, clock)


@rule("clock link? date link? day_part", "date link? day_part link|from|between? clock")
def on_day_during(date: Time, day_part: DayPart, clock: Clock) -> Result:
    return on_day(date, clock.during(day_part))


@rule("date link? day_part link? !to bound clock=clock|hour !date")
def bounded_in_part(date: Time, day_part: DayPart, bound: Bound, clock: Clock | int) -> Result:
    return bounded_on_day(date, bound, as_clock(clock).during(day_part))


@rule("relative_part link? !to bound clock=clock|hour !date")
def bounded_tonight(relative_part: tuple[int, DayPart], bound: Bound, clock: Clock | int) -> Result:
    return bounded_in_part(times.relative(DAY, relative_part[0]), relative_part[1], bound, clock)


@rule("relative_part link|from|between? clock", "clock link? relative_part", "relative_part")
def tonight(relative_part: tuple[int, DayPart], clock: Clock | None = None) -> Time:
    offset, part = relative_part
    return times.inside(times.relative(DAY, offset), clock.during(part).as_time() if clock else part.as_time())


@rule("dependent_part link? clock?")
def that_night(dependent_part: tuple[int, DayPart], clock: Clock | None = None) -> Result:
    return tonight(dependent_part, clock).marked(DEPENDENT)


@rule(
    "^from date link? bound clock !link|date",
    "^from date link? bound clock >link !date",
    "date link? !to bound clock=hour !word",
    "clock bound=bound_after link? date",
    "clock or|and bound link date",
)
def bounded_on_day(date: Time, bound: Bound, clock: Clock | int) -> Result:
    return intervals.bounded(on_day(date, as_clock(clock)), bound)


@rule("yearly link? clock link? a_year")
def clock_before_year(yearly: Time, clock: Clock, a_year: Time) -> Result:
    return on_day(times.inside(a_year, yearly), clock) if yearly.grain is DAY else None


@rule(
    "date link|from|between|dash|pause? clock",
    "date pause? link pause clock",
    "date bracket clock close",
    "clock link? date",
    "clock bracket|dash|pause date",
)
def on_one_day(date: Time, clock: Clock) -> Result:
    """The same hours on several days are no single time."""
    return {"unread": True} if date.traits & RANGE else on_day(date, clock)


def on_day(date: Time, clock: Clock) -> Time:
    return times.inside(date, clock.as_time())


@rule("&definite day_part !from sign=counted date")
def part_of_day_beside(day_part: DayPart, sign: int, date: Time) -> Result:
    """The morning after tomorrow."""
    return part_of_day(periods.moved(date, Length.of(1, DAY), sign), day_part)


@rule("date link? day_part", "day_part of|on date")
def part_of_day(date: Time, day_part: DayPart) -> Result:
    return times.inside(date, day_part.as_time())


@rule("from|between? &ends clock", "clock")
def clock(clock: Clock) -> Result:
    return clock.as_time()


@rule("day_part")
def lone_part(day_part: DayPart) -> Result:
    return day_part.as_time().marked(NEEDS_COMPANY)


@rule("^for in? length sign=counted time")
def counted_from(length: Length, sign: int, time: Time) -> Result:
    return periods.moved(time, length, sign) if length.unit < WORKDAY and time.grain < DAY else None
