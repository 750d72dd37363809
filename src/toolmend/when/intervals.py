"""Ranges between two times, and ranges with an open end."""

from datetime import datetime, timedelta
from typing import Literal

from toolmend.when import times
from toolmend.when.calendar import DAY, ONE_DAY, SECOND, WEEK, WORKDAY, Calendar, Length, Span, add, instant
from toolmend.when.times import DEPENDENT, RANGE, WEEKDAY, Time

Bound = Literal["before", "until", "after", "since"]

NOW = times.anchored(lambda calendar: [instant(calendar.now.replace(microsecond=0))], SECOND)
_TICK = timedelta(seconds=1)


def between(first: Time, last: Time) -> Time:
    """The end that says less takes the rest from the other: 1 March to the 20th, June to August 2023."""
    if last.traits & DEPENDENT or (last.cycle and (first.cycle is None or first.cycle >= last.cycle)):
        found = times.derive(first, lambda calendar, start: _onward(calendar, start, first, last), first.grain)
    elif first.cycle:
        found = times.derive(last, lambda calendar, end: _backward(calendar, first, last, end), first.grain)
    else:
        found = times.derive(first, lambda calendar, one: _joined([one], last.readings(calendar)), first.grain)
    traits = times.made_of(first) | times.made_of(last) & ~DEPENDENT | RANGE
    return found.but(grain=min(first.grain, last.grain), traits=traits, sources=(first, last))


def _onward(calendar: Calendar, start: Span, first: Time, last: Time) -> list[Span]:
    if last.traits & DEPENDENT:
        ends = last.readings(calendar.on(start.start))
        return _joined([start], sorted(ends, key=lambda end: end.start) if start.timed else ends)
    # Monday to Monday is a week, but 5 March to 5 March is a day.
    earliest = start.start + _TICK * (last.cycle is WEEK or start.timed)
    for ends in last.occurrences(calendar, start.start, 1):
        if ahead := [end for end in ends if end.start >= earliest or (last.grain > first.grain and end.end > earliest)]:
            return _joined([start], [min(ahead, key=lambda end: end.start)])
    return []


def _backward(calendar: Calendar, first: Time, last: Time, end: Span) -> list[Span]:
    # "Friday to 30 June" begins this week, and "Monday to Friday of next week" does not.
    is_apart = first.cycle is WEEK and not last.traits & WEEKDAY and last.weekday is None
    if is_apart and (coming := _joined(first.first_from(calendar, calendar.today), [end])):
        return coming
    if first.cycle is DAY and (today := _joined(first.readings(calendar), [end])):
        return today
    for starts in first.occurrences(calendar, end.start if end.timed else end.end - ONE_DAY, -1):
        if found := _joined(starts, [end]):
            return found
    return []


def _joined(starts: list[Span], ends: list[Span]) -> list[Span]:
    return [
        Span(start.start, end.end - _TICK * (start.timed and not end.timed), start.timed or end.timed)
        for start in starts
        for end in ends
        if start.start < end.end
    ]


def bounded(time: Time, bound: Bound) -> Time:
    """Before a day leaves that day out, or else not; and so for after."""

    def change(_: Calendar, span: Span) -> list[Span]:
        edges: dict[Bound, tuple[datetime, ...]] = {
            "before": (span.start, span.end),
            "until": (span.end,),
            "after": (span.end, span.start),
            "since": (span.start,),
        }
        side: Literal["start", "end"] = "start" if bound in ("before", "until") else "end"
        return [Span(edge, edge, span.timed, side) for edge in edges[bound]]

    tense = {"until": 1, "before": 1}.get(bound, 0) if time.cycle is WEEK or bound == "until" else 0
    return times.derive(time.but(leaning=time.leaning or tense), change, time.grain, RANGE).but(sources=(time,))


def without_ends(whole: Time, first: Time, opening: Bound, last: Time, closing: Bound) -> Time:
    """After one day and before another leaves both out, or else neither."""

    def change(_: Calendar, span: Span) -> list[Span]:
        start = add(span.start, opening == "after", first.grain)
        return [Span(start, add(span.end, -(closing == "before"), last.grain)), span]

    return times.derive(whole, change, whole.grain).but(sources=whole.sources)


def lasting(time: Time, length: Length, sign: int = 1) -> Time:
    """So long from the start of `time`, or up to its end. Three days from Monday end on Wednesday, or else Thursday."""

    def change(_: Calendar, span: Span) -> list[Span]:
        timed = span.timed or length.unit < WORKDAY
        if sign < 0:
            return [Span(length.after(span.end, -1), span.end, timed)]
        end = length.after(span.start)
        ends = [end] if timed else [end + ONE_DAY] if length.in_nights else [end, end + ONE_DAY]
        return [Span(span.start, one, timed) for one in ends]

    return times.derive(time, change, min(time.grain, DAY), RANGE).but(sources=(time,))
