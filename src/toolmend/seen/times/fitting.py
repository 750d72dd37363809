"""Which values a parameter may take for a time that was named."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import UTC, timedelta

from msgspec import Struct

from toolmend.schema.layouts import Edge, Layout
from toolmend.schema.stamps import spell
from toolmend.seen.times.named import EVER, Days, NamedTime
from toolmend.seen.times.sent import SentDate
from toolmend.when.calendar import DAY, WEEK, Calendar, Span
from toolmend.when.times import LOOSE, RANGE, Time

_LOOSELY, _DAYS_OFF, _A_WEEK, _A_YEAR = 2, 8, 7, 366
_MOST_PERIODS = 200


class NamedDays(Struct, frozen=True):
    """One reading of a named time."""

    named: NamedTime
    days: Days
    today: int
    at: int
    """The index of its message."""


class DayIndex:
    """Readings, looked up by the days that fit them, so that many calls against many times take linear time."""

    def __init__(self, readings: Iterable[NamedDays]) -> None:
        self.readings = list(readings)
        self._tables: dict[object, tuple[dict[int, list[NamedDays]], list[tuple[range, NamedDays]]]] = {}

    def fitting(self, date: SentDate, days: Sequence[int]) -> list[NamedDays]:
        """The readings for which this parameter may take one of `days`."""
        key = date.layout, date.is_timed
        if key not in self._tables:
            self._tables[key] = defaultdict(list), []
            by_day, periods = self._tables[key]
            for reading in self.readings:
                for fitting in _fitting_days(reading, *key):
                    if len(fitting) <= _A_WEEK:
                        for day in fitting:
                            by_day[day].append(reading)
                    elif len(periods) < _MOST_PERIODS:
                        periods.append((fitting, reading))
        by_day, periods = self._tables[key]
        found: list[NamedDays] = []
        for day in days:
            found += by_day.get(day, ())
        for fitting, reading in periods:
            found += [reading for day in days if day in fitting]
        return found


def readings_of(times: Iterable[NamedTime], calendar: Calendar, at: int) -> list[NamedDays]:
    today = calendar.now.toordinal()
    return [NamedDays(named, Days.of(span), today, at) for named in times for span in named.spans(calendar)]


def day_for(layout: Layout, days: Days, time: Time, is_timed: bool = False) -> int | None:
    """The day that a reading calls for, if it calls for just one. A trip "next week" may begin on any of its days."""
    if layout.edge is Edge.POINT or (layout.is_trip and not time.names_its_ends):
        return days.first if days.first == days.last else None
    outside = bool(layout.is_exclusive) and not is_timed and not layout.is_trip
    found = days.first - outside if layout.edge is Edge.START else days.last + outside
    return found if 0 < found < EVER else None


def write(span: Span, time: Time, layout: Layout, knows_zone: bool) -> str | None:
    """A reading as the parameter prescribes, if it gives one value and nothing of it is lost."""
    if not layout.clock:
        day = None if span.timed else day_for(layout, Days.of(span), time)
        return spell(day, layout.day) if day else None
    if span.open or (span.start != span.end and not layout.is_window_edge):
        return None
    last = span.end - timedelta(seconds=not span.timed and not layout.is_exclusive)
    moment = last if layout.edge is Edge.END else span.start
    if (layout.needs_offset or layout.is_utc) and not knows_zone:
        return None
    moment = moment.astimezone(UTC) if layout.is_utc else moment
    if layout.needs_offset:
        return moment.isoformat(timespec="seconds")
    clock = moment.time().isoformat("seconds" if layout.clock.endswith("SS") else "minutes")
    if not layout.day:
        return clock if span.timed else None
    return f"{spell(moment.toordinal(), layout.day)}{'T' if 'ddthh' in layout.description else ' '}{clock}"


def _fitting_days(reading: NamedDays, layout: Layout, is_timed: bool) -> list[range]:
    time, first, last = reading.named.time, reading.days.first, reading.days.last
    wanted = day_for(layout, reading.days, time, is_timed)
    found = [_days(wanted)] if wanted else []
    if time.traits & LOOSE and time.grain >= DAY:
        return [*found, _days(first - _LOOSELY, last + _LOOSELY)]
    if reading.named.is_holiday_season and layout.edge is not Edge.POINT:
        return [_days(first - _DAYS_OFF, last + _DAYS_OFF)]
    if wanted:
        return found + _other_edges(reading, layout, is_timed) if layout.is_window_edge else found
    if first == 0 or last == EVER:
        if time.grain < DAY and (last == EVER or layout.edge is not Edge.POINT):
            return [_days(first or last)]  # "Tomorrow after six" is still tomorrow.
        if layout.edge is not Edge.POINT:
            return []  # "Until Friday" says nothing for a start.
    first, last = first or last - _A_YEAR, first + _A_YEAR if last == EVER else last
    # A stay ends on the morning after, and one for the weekend may begin on Friday.
    is_weekend = layout.is_trip and layout.edge is Edge.START and last == first + 1
    return [_days(first - is_weekend, last + (layout.edge is Edge.END))]


def _other_edges(reading: NamedDays, layout: Layout, is_timed: bool) -> list[range]:
    """Where else a window may rightly begin or end."""
    time, first, last, today = reading.named.time, reading.days.first, reading.days.last, reading.today
    if layout.edge is Edge.START:
        # A search for what is to come begins today, and "after" may or may not leave its day out.
        is_from_today = 0 < first <= today <= last < EVER or (reading.named.follows_to and today < first == last)
        return [_days(today)] * is_from_today + [_days(first - 1)] * (layout.is_exclusive is None)
    found = []
    if layout.is_exclusive is None and not is_timed:
        found.append(_days(last + 1))
    if time.names_its_ends:
        found.append(_days(last))
    if time.grain is WEEK and not time.traits & RANGE and last - first == _A_WEEK - 1:
        found.append(_days(last - (last - 5) % 7 + bool(layout.is_exclusive)))  # The working week ends on Friday.
    # There is nothing yet to report after today.
    if 0 < first < today <= last or first == today < last or (reading.named.follows_from and first == last < today):
        found.append(_days(max(first, today - 1), today + (layout.is_exclusive is not False)))
    return found


def _days(first: int, last: int | None = None) -> range:
    return range(first, (first if last is None else last) + 1)
