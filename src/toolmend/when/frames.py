"""What an expression leaves unsaid and another in the text supplies. Its reading on its own is always kept too."""

from collections.abc import Callable

from toolmend.when import times
from toolmend.when.calendar import DAY, MONTH, ONE_DAY, YEAR, Calendar, Span
from toolmend.when.partial import LONGEST_LIST, senses_at
from toolmend.when.rules import Token
from toolmend.when.times import LOOSE, RANGE, RELATIVE, Time

Readings = Callable[[Calendar], list[Span]]
_LISTING = frozenset({"and", "or", "comma"})


def in_list(tokens: list[Token], at: int, time: Time) -> Time:
    """In a list, one member may name the week, month or year for the next: 下周一和周三, January and March 2023."""
    for side in (-1, 1):
        for place in range(at + side, at + side * LONGEST_LIST, 2 * side):
            other = senses_at(tokens, place + side).get("time")
            if _LISTING.isdisjoint(senses_at(tokens, place)) or not other or other.grain is not time.grain:
                break
            is_closed = "comma" not in senses_at(tokens, place)
            if is_closed and (other.cycle is None or other.cycle > (time.cycle or DAY)):
                return times.either(times.inside(other, time), time)
    return time


def counted_from(antecedent: Readings, time: Time) -> Time:
    """The next day is the one after the last that was mentioned, or else tomorrow."""

    def locate(calendar: Calendar) -> list[Span]:
        bases = [calendar.on(span.start) for span in antecedent(calendar)[:2]]
        return [span for base in (*bases, calendar) for span in time.readings(base)]

    return times.anchored(locate, time.grain, time.traits | LOOSE)


def can_frame(outer: Time, inner: Time, *, is_earlier: bool) -> bool:
    """Whether `outer` names the day of an hour, the week of a weekday, the month of a day or the year of a month."""
    if inner.cycle is DAY and outer.grain < DAY:
        return outer.cycle is not DAY and outer.grain is inner.grain
    if inner.cycle is MONTH and outer.grain is DAY:
        return is_earlier and outer.cycle in (YEAR, None) and not outer.traits & (RANGE | RELATIVE)
    return outer.grain is inner.cycle and not outer.traits & RANGE


def in_frame(time: Time, frames: list[Span], calendar: Calendar) -> list[Span]:
    """The readings of `time` in the likeliest reading of its frame."""
    cycle = time.cycle or DAY
    if not frames or (cycle is DAY and frames[0].end - frames[0].start > ONE_DAY):
        return []
    if cycle is MONTH and frames[0].end - frames[0].start <= ONE_DAY:
        return time.first_from(calendar, frames[0].start)  # Out on 28 May, back on the 3rd.
    return time.at(calendar, calendar.floor(frames[0].start, cycle))
