"""Periods beside the present, and the parts of a period."""

from datetime import datetime, timedelta

from msgspec import Struct

from toolmend.when import times
from toolmend.when.calendar import (
    DAY,
    HALF,
    MINUTE,
    MONTH,
    ONE_DAY,
    WEEK,
    WORKDAY,
    YEAR,
    Calendar,
    Length,
    Span,
    TimeUnit,
    add,
    instant,
    weekday_from,
    whole,
)
from toolmend.when.times import LOOSE, Time


def window(length: Length, sign: int, *, is_whole: bool = False) -> Time:
    """The last or the next so many units. People differ on whether today counts, and on whether units are whole."""

    def locate(calendar: Calendar) -> list[Span]:
        now, today, unit = calendar.now, calendar.today, length.unit
        reached = length.after(now, sign)
        exact = Span(now, reached, True) if sign > 0 else Span(reached, now, True)
        if unit < WORKDAY:
            return [exact]
        tomorrow, far, start = today + ONE_DAY, length.after(today, sign), calendar.floor(today, unit)
        following = add(start, 1, max(unit, DAY))
        if sign > 0:
            days = [(tomorrow, far + ONE_DAY), (today, far), (today, far + ONE_DAY)]
            units = [(following, length.after(following)), (today, length.after(start))]
        else:
            days = [(far + ONE_DAY, tomorrow), (far, today), (far, tomorrow)]
            units = [(length.after(start, -1), start), (length.after(following, -1), tomorrow)]
        if is_whole and unit > DAY:
            return [Span(*units[0])]
        return [*(Span(*ends) for ends in days + units * (unit > DAY) if ends[0] < ends[1]), exact]

    return times.anchored(locate, DAY if length.unit >= WORKDAY else length.unit, times.RELATIVE | _looseness(length))


def moved(time: Time, length: Length, sign: int) -> Time:
    """So long before or after `time`: from its start going back, and from its last day going on."""

    def change(_: Calendar, span: Span) -> list[Span]:
        if span.timed or length.unit < WORKDAY:
            return [instant(length.after(span.end if sign > 0 and span.timed else span.start, sign))]
        if time.grain > DAY and length.unit >= time.grain:
            return [Span(length.after(span.start, sign), length.after(span.end, sign))]
        return [whole(length.after(span.end - ONE_DAY if sign > 0 else span.start, sign), DAY)]

    grain = min(time.grain, length.unit) if length.unit < WORKDAY or time.grain < DAY else DAY
    grain = time.grain if DAY < time.grain <= length.unit else grain
    is_idiom = time.traits & times.RELATIVE and length.parts == ((1, DAY),)
    # Which Christmas it is counted from is for the sentence's tense to say.
    base = time.marked(times.RELATIVE) if time.cycle in (MONTH, YEAR) and time.weekday is None else times.settled(time)
    return times.derive(base, change, grain, _looseness(length)).but(sources=() if is_idiom else (time,))


def from_now(length: Length, sign: int) -> Time:
    """Three months ago is a day, or else that whole month."""

    def locate(calendar: Calendar) -> list[Span]:
        if length.unit < WORKDAY:
            return [instant(length.after(calendar.now, sign))]
        day = length.after(calendar.today, sign)
        around = [whole(calendar.floor(day, length.unit), length.unit)] if length.unit >= MONTH else []
        return [whole(day, DAY), *around]

    return times.anchored(locate, DAY if length.unit >= WORKDAY else length.unit, times.RELATIVE | _looseness(length))


def same_point(period: Time, unit: TimeUnit) -> Time:
    """Today's place in another week, month or year; or the time that it is now, on another day."""

    def change(calendar: Calendar, span: Span) -> list[Span]:
        start = calendar.floor(calendar.today, period.grain)
        if period.grain is DAY:
            return [instant(calendar.now + (span.start - start))]
        if period.grain is WEEK:
            return [whole(calendar.today + (span.start - start), unit)]
        months = (span.start.year - start.year) * 12 + span.start.month - start.month
        return [whole(calendar.floor(add(calendar.today, months, MONTH), unit), unit)]

    return times.derive(period, change, MINUTE if period.grain is DAY else unit)


def _in_full(period: Time) -> Time:
    """This month may mean its days so far, but its last day is that of the whole."""
    return times.relative(period.grain, 0) if period.traits & times.PRESENT else period


def _looseness(length: Length) -> int:
    """Nobody has said which days are holidays."""
    return LOOSE * (length.unit is WORKDAY)


class Selector(Struct, frozen=True):
    """The second Tuesday, the last day or the first three months of a period."""

    index: int
    """From 1, or from -1 at the end."""
    unit: TimeUnit = DAY
    weekday: int | None = None
    count: int = 1

    def of(self, period: Time) -> Time | None:
        if self.unit >= period.grain or self.unit < WORKDAY:
            return None
        is_loose = self.unit in (WEEK, WORKDAY) or (self.unit is HALF and period.grain is not YEAR)
        grain = DAY if self.unit is WORKDAY else self.unit
        return times.derive(_in_full(period), self.find, grain, LOOSE * is_loose)

    def find(self, calendar: Calendar, span: Span) -> list[Span]:
        steps = self.index - 1 if self.index > 0 else self.index - self.count + 1
        edge = span.start if self.index > 0 else span.end
        if self.weekday is not None:
            starts = [weekday_from(edge, self.weekday) + timedelta(7 * (self.index - (self.index > 0)))]
        elif self.unit is WEEK:
            return self._weeks(calendar, span, steps, edge)
        elif self.unit is WORKDAY:
            first = add(add(edge - ONE_DAY, 1, WORKDAY), steps, WORKDAY)
            return [Span(first, add(first, self.count - 1, WORKDAY) + ONE_DAY)]
        else:
            starts = [add(edge, steps, self.unit)]
        return [whole(start, self.unit, self.count) for start in starts if span.start <= start < span.end]

    def _weeks(self, calendar: Calendar, span: Span, steps: int, edge: datetime) -> list[Span]:
        """A week belongs to the period that holds most of it (ISO 8601), all of it or any; or is just seven days."""
        margins = (3, 6, 0) if self.index > 0 else (3, 0, 6)
        origins = [*(calendar.floor(edge + timedelta(margin), WEEK) for margin in margins), edge]
        origins = origins[::-1] if self.count > 1 else origins
        weeks = [whole(add(origin, steps, WEEK), WEEK, self.count) for origin in origins]
        return [week for week in weeks if week.end > span.start and week.start < span.end]


def edge(period: Time, side: int) -> Time:
    """The first or last day, or else that third."""

    def change(_: Calendar, span: Span) -> list[Span]:
        day = whole(span.start if side > 0 else span.end - ONE_DAY, DAY)
        working_week = [whole(weekday_from(span.start, 4), DAY)] if period.grain is WEEK and side < 0 else []
        return [day, *working_week, _third(span, 1 - side)]

    return times.derive(_in_full(period), change, DAY)


def third(period: Time, index: int) -> Time:
    return times.derive(_in_full(period), lambda _, span: [_third(span, index)], DAY, LOOSE)


def _third(span: Span, index: int) -> Span:
    days = (span.end - span.start).days
    if days >= 90:
        months = round(days / 30.4) // 3
        months -= months % 12 * (months > 12)
        cuts = [add(span.start, months * count, MONTH) for count in range(3)]
    else:
        cuts = [span.start + timedelta((10 if 28 <= days <= 31 else days // 3) * count) for count in range(3)]
    return Span(cuts[index], [*cuts, span.end][index + 1])


def days_of_month(first: int, last: int) -> Time:
    def locate(_: Calendar, base: datetime) -> list[Span]:
        return [Span(base.replace(day=first), min(base + timedelta(last), add(base, 1, MONTH)))]

    return Time(locate, DAY, MONTH)


def split_at_today(period: Time, side: int) -> Time:
    """The part that is still to come, or the part so far. Today belongs to it, or else not."""

    def change(calendar: Calendar, span: Span) -> list[Span]:
        today, tomorrow = calendar.today, calendar.today + ONE_DAY
        if not span.start <= today < span.end:
            return [_third(span, 1 + side)]
        parts = [(today, span.end), (tomorrow, span.end)] if side > 0 else [(span.start, tomorrow), (span.start, today)]
        return [Span(start, end) for start, end in parts if start < end]

    return times.derive(times.settled(period), change, DAY, times.RELATIVE)
