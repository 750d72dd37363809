"""Times of day that show what they are by themselves."""

from toolmend.when.calendar import MINUTE, SECOND, Length
from toolmend.when.clocks import Clock
from toolmend.when.rules import Result, Rules
from toolmend.when.times import NEEDS_CUE

rule = Rules()


def as_clock(value: Clock | int, traits: int = 0) -> Clock:
    return value if isinstance(value, Clock) else Clock.of(value, traits=traits)


@rule("number quarter_mark")
def quarters(number: int) -> Result:
    return {"minutes_after": 15 * number} if number in (1, 2, 3) else None


@rule("<stamped as_written")
def after_iso_date(as_written: Clock) -> Result:
    return as_written


@rule(
    "hour mark=hour_mark minute=number minute_mark length?",
    "hour mark=hour_mark minute=minutes_after|minute",
    "<day_part|part_letter|relative_part hour mark=hour_mark minute=number",
)
def hour_and_minute(hour: int, mark: bool, minute: int, length: Length | None = None) -> Result:
    """A mark's value says whether it belongs to the 24-hour clock."""
    if minute not in range(60) or (length and length.parts[0][1] is not SECOND):
        return None
    return Clock.of(hour, int(minute), length.parts[0][0] if length else 0, exact=mark)


@rule("^day_part number hour_mark number !meridiem")
def decimal_in_words() -> Result:
    return {"word": True}


@rule("hour=spelled mark=hour_mark")
def spelled_hour(hour: int, mark: bool) -> Result:
    """一点 is also "a little"."""
    return Clock.of(hour, exact=mark, traits=NEEDS_CUE) if hour == 1 else None


@rule("hour mark=hour_mark")
def marked_hour(hour: int, mark: bool) -> Result:
    return Clock.of(hour, exact=mark)


@rule(
    "clock short_of minutes=minutes_after|number minute_mark?",
    "short_of minutes=minutes_after|number minute_mark? clock",
)
def short_of_the_hour(clock: Clock, minutes: int) -> Result:
    return clock.moved(-60 * int(minutes)) if minutes < 60 else None


@rule("clock=clock|figures hour_mark")
def clock_with_mark(clock: Clock) -> Result:
    return clock


@rule("^month hour=spelled dash? minute !month|of", "<at hour minute !month|of|word", "^month hour minute >meridiem")
def hour_then_minute(hour: int, minute: int) -> Result:
    return Clock.of(hour, minute, traits=NEEDS_CUE) if 1 <= hour <= 12 else None


@rule("<at hour=spelled &spelled minute !month|of|word")
def late_hour_then_minute(hour: int, minute: int) -> Result:
    return Clock.of(hour, minute) if 12 < hour < 24 else None


@rule("hour pause minute >meridiem")
def hour_spaced_from_minute(hour: int, minute: int) -> Result:
    return Clock.of(hour, minute)


@rule("<month hour minute >meridiem")
def hour_then_minute_after_month(hour: int, minute: int) -> Result:
    """3 June 9 30 pm has minutes, and June 3 10 pm has a day."""
    return hour_then_minute(hour, minute) if minute > 12 else None


@rule("<at hour=spelled length")
def hour_then_minutes(hour: int, length: Length) -> Result:
    return hour_then_minute(hour, length.parts[0][0]) if _in_minutes(length) else None


@rule(
    "clock=clock|hour|figures meridiem",
    "clock meridiem=letter !word|number|length",
    "<at|to|from|bound clock=hour meridiem=letter !word|number|length",
    "clock=hour meridiem=letter >to",
)
def with_meridiem(clock: Clock | int, meridiem: bool) -> Result:
    return as_clock(clock).in_half(meridiem) or {"unread": True}


@rule("!day_part named_hour hour !word", "hour|clock? named_hour !hour|clock")
def named_hour(named_hour: int, hour: Clock | int = 12) -> Result:
    """Midnight is first the one that ends the day."""
    if as_clock(hour).options[0][0] % (12 * 3600):
        return None
    return Clock(((named_hour * 3600,) * 2, *(((0, 0),) if named_hour == 24 else ())))


@rule(
    "minutes=minutes|length minutes_past clock=clock|hour !month|day_mark",
    "^month minutes=number !bound minutes_past clock=clock|hour !month|day_mark",
    "^month|for|word minutes=number minutes_past clock=clock|hour !month|day_mark",
)
def past_the_hour(minutes: Length | int, clock: Clock | int) -> Result:
    """But "June 5 after 6pm" and "a table for 5 after 6pm" have no minutes."""
    count = _in_minutes(minutes)
    return as_clock(clock).moved(60 * count) if count else None


@rule("minutes=minutes|length minutes_to clock=clock|hour !month", "<at minutes=number minutes_to clock=hour !word")
def to_the_hour(minutes: Length | int, clock: Clock | int) -> Result:
    count = _in_minutes(minutes)
    return as_clock(clock).moved(-60 * count) if count and (count % 5 == 0 or isinstance(minutes, Length)) else None


@rule("^month|from|between minutes=number minutes_to clock")
def many_minutes_to(minutes: int, clock: Clock) -> Result:
    """Up to twelve it is a range: 10 to 11 am."""
    return to_the_hour(minutes, clock) if minutes in (15, 20, 25) and min(clock.options)[0] % 3600 == 0 else None


@rule("^from|between|month &spelled minutes=number minutes_to &spelled clock=hour !word|unit|of|month")
def spelled_minutes_to(minutes: int, clock: int) -> Result:
    """Ten to five. Five to seven is as often a range."""
    return to_the_hour(minutes, clock) if minutes in (20, 25) or (minutes == 10 and clock < 10) else None


@rule("^ordinal|end_most minutes hour !word|month")
def half_an_hour_past(minutes: int, hour: int) -> Result:
    return Clock.of(hour, 30, traits=NEEDS_CUE) if minutes == 30 and hour <= 12 else None


def _in_minutes(value: Length | float) -> int:
    """A number of minutes under an hour, or 0."""
    if isinstance(value, Length):
        value = value.parts[0][0] if value.parts[0][1] is MINUTE else 0
    return int(value) if value in range(60) else 0
