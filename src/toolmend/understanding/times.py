"""Dates, periods and times of day, written as each parameter prescribes."""

import re
from collections.abc import Sequence
from datetime import datetime

from msgspec import Struct, structs

from toolmend.core.patterns import LazyPattern
from toolmend.core.values import ABSENT
from toolmend.languages import words
from toolmend.routing.slots import Slot
from toolmend.routing.values import Value
from toolmend.schema.layouts import Edge, Layout
from toolmend.schema.stamps import ISO
from toolmend.seen.mentions import mentions_in
from toolmend.seen.times.fitting import write
from toolmend.seen.times.named import Days, NamedTime, times_in
from toolmend.text.units import UNITS
from toolmend.understanding.draft import Draft, said
from toolmend.when.calendar import DAY, ONE_DAY, YEAR, Calendar, Span
from toolmend.when.mentions import readings_of_span
from toolmend.when.times import LOOSE, RANGE

_ZONED = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:Z|[+-]\d\d:\d\d)")
_BOUNDING = {Edge.START: LazyPattern(said("SINCE")), Edge.END: LazyPattern(said("UNTIL"))}
_TRIP_STARTS = tuple(words(lambda one: one.times_parameters.TRIP_STARTS))
_A_SEASON = 92


class Present(Struct, frozen=True):
    calendar: Calendar
    knows_day: bool
    """If not, the calendar is of any day, and serves only for what does not depend on it."""
    knows_zone: bool
    _readings: dict[NamedTime, list[Span]] = {}

    def readings(self, named: NamedTime) -> list[Span]:
        if named not in self._readings:
            self._readings[named] = named.phrase.readings(self.calendar)
        return self._readings[named]

    def as_json(self, named: NamedTime) -> list[dict[str, str | None]]:
        spans = self.readings(named) if self.knows_day or not named.time.depends_on_today else ()
        return [reading.as_json() for span in spans for reading in readings_of_span(span)]


def fill_times(draft: Draft, present: Present) -> None:
    times = [one for one in draft.unused("time") if present.readings(one.value)]
    layouts = {slot: slot.layout for slot in draft.slots if slot.layout}
    if not times or times_in(draft.text).asks_to_derive:
        return
    if not layouts:
        _fill_count(draft, times, present)
        return
    if clocks := {slot: layout for slot, layout in layouts.items() if not layout.day}:
        _share(draft, [one for one in times if present.readings(one.value)[0].timed], clocks, present)
    days = [one for one in times if not (clocks and one.value.time.cycle is DAY)]
    _share(draft, days, {slot: layout for slot, layout in layouts.items() if layout.day}, present)


def _fill_count(draft: Draft, times: Sequence[Value], present: Present) -> None:
    """A read with no dates may take "2021" as a year, and "the past 5 days" as a count. A write may mean an age."""
    numbers, span = mentions_in(times[0].text), present.readings(times[0].value)[0]
    if len(times) > 1 or len(numbers) != 1 or span.open or not draft.purpose.is_read:
        return
    is_year = times[0].value.time.grain is YEAR and numbers[0].value == span.start.year
    is_around_today = Days.of(span).first - 1 <= present.calendar.now.toordinal() <= Days.of(span).last + 1
    unit = UNITS["year"] if is_year else numbers[0].unit if is_around_today else None
    takers = [one for one in draft.vacant if one.parameter.is_number and unit in one.parameter.units]
    takers = [one for one in takers if not is_year or "year" in one.parameter.words]
    if len(takers) == 1:
        draft.fill(takers[0], numbers[0].value, times[0])


def _share(draft: Draft, times: Sequence[Value], layouts: dict[Slot, Layout], present: Present) -> None:
    by_edge = {layout.edge: slot for slot, layout in layouts.items()}
    is_pair = len(layouts) == 2 and by_edge.keys() == {Edge.START, Edge.END}
    pair = [by_edge[Edge.START], by_edge[Edge.END]] if is_pair else []
    if pair and pair[1].about.startswith(_TRIP_STARTS):
        # Both are about the day of arrival, so they are the ends of a window and not of a stay.
        layouts = {slot: structs.replace(layout, is_trip=False) for slot, layout in layouts.items()}
    owners: Sequence[Slot | None]
    if len(times) == 1 == len(layouts):
        owners = [*layouts]
    elif len(times) == 1 and pair:
        owners = _ends_of(draft, times[0], pair, layouts[pair[1]], present)
        times = [times[0]] * len(owners)
    else:
        owners = [_announced(draft, one, [*layouts]) for one in times]
        if len(times) == 2 and pair and owners[0] is not pair[1] and owners[1] is not pair[0] and any(owners):
            owners = pair
    for time, owner in zip(times, owners, strict=True):
        if owner and owners.count(owner) == 1:
            _put(draft, owner, layouts[owner], time, present)
    if len(times) == 1 and owners[0] in draft.filled and layouts[owners[0]].edge is not Edge.POINT:
        _carry_other_end(draft, owners[0], times[0], present)


def _ends_of(draft: Draft, time: Value, pair: list[Slot], end: Layout, present: Present) -> Sequence[Slot | None]:
    """Which of a start and an end the only time in a message is for, or both."""
    named, span = time.value, present.readings(time.value)[0]
    days = Days.of(span)
    if days.first != days.last or named.time.traits & RANGE:
        return pair
    if owner := _announced(draft, time, pair):
        return [owner]
    # To look at a day is to look at all of it. A stay or a journey only begins or ends on it.
    is_window = draft.purpose.is_read and end.is_window_edge and span.start != span.end
    if is_window and not (named.follows_from and days.first >= present.calendar.now.toordinal()):
        return pair
    return [None if any(one.role == "assistant" for one in draft.conversation.messages[-3:]) else pair[0]]


def _carry_other_end(draft: Draft, slot: Slot, time: Value, present: Present) -> None:
    """Where a period filled only one parameter, its length must fill another: "for 10 days from tomorrow"."""
    span, today = present.readings(time.value)[0], present.calendar.now.toordinal()
    days, is_read = Days.of(span), draft.purpose.is_read
    if span.open or span.timed or (days.first <= today <= days.last if is_read else days.first == days.last):
        return
    lengths = [Value("number", one.text, 0, one.value, one.unit) for one in mentions_in(time.text) if one.unit]
    takers = [one for one in draft.vacant if len(lengths) == 1 and one.converted(lengths[0]) is not ABSENT]
    if len(takers) == 1:
        draft.fill(takers[0], takers[0].converted(lengths[0]), time)
    elif days.first < days.last or (slot.layout and slot.layout.is_window_edge and not time.value.follows_from):
        draft.leave_open(slot, (draft.filled[slot],), time)


def _announced(draft: Draft, time: Value, slots: Sequence[Slot]) -> Slot | None:
    cues = dict(zip(slots, draft.cues(time, slots), strict=True))
    best = [slot for slot in slots if all(cues[slot] >= cues[other] + 0.6 for other in slots if other is not slot)]
    return best[0] if best else None


def _put(draft: Draft, slot: Slot, layout: Layout, time: Value, present: Present) -> None:
    named: NamedTime = time.value
    if named.time.traits & LOOSE or (layout.day and named.time.depends_on_today and not present.knows_day):
        draft.leave_open(slot, (), time)
        return
    if layout.clock and layout.day == ISO and not layout.is_epoch and _ZONED.fullmatch(named.text):
        draft.fill(slot, named.text, time)
        return
    looks_back = draft.purpose.is_read and not layout.is_trip
    spans = _likely(present.readings(named), present.calendar.now.toordinal(), _A_SEASON * looks_back)
    if (spans[0].open, layout.edge) in (("start", Edge.START), ("end", Edge.END)):
        return
    if spans[0].open and layout.edge is Edge.POINT:
        edge = Edge.END if spans[0].open == "start" else Edge.START
        # A parameter may take a bound without being one of a pair: `due_by`, or the day to which a write runs.
        if draft.purpose.is_read and not _BOUNDING[edge].search(f"{' '.join(slot.parameter.words)} {slot.about}"):
            draft.leave_open(slot, (), time)
            return
        layout = structs.replace(layout, edge=edge)
    if layout.clock and spans[0].open:
        spans = [structs.replace(span, open=None) for span in spans]
    elif not layout.clock and not layout.is_utc:
        spans = [*map(_whole_days, spans)]
    written = dict.fromkeys(write(span, named.time, layout, present.knows_zone) for span in spans)
    values = [_epoch(one, layout) if layout.is_epoch else one for one in written if one]
    loses_clock = present.readings(named)[0].timed and not any(one.layout and one.layout.clock for one in draft.slots)
    if len(written) != 1 or not values or loses_clock:
        draft.leave_open(slot, values, time)
        return
    draft.fill(slot, values if slot.takes_list else values[0], time)


def _likely(spans: Sequence[Span], today: int, past: int) -> Sequence[Span]:
    """Settles what nobody wants to be asked: whether the last 7 days end today, and the year of March 5."""
    days = [Days.of(span) for span in spans]
    first = days[0]
    if all(abs(one.first - first.first) <= 1 for one in days) and first.last - first.first > 1 and not spans[0].open:
        return spans[:1]
    # What has happened "since Monday" has happened since the last one.
    if (
        past
        and spans[0].open == "end"
        and len(before := [one for one in spans if 0 <= today - one.start.toordinal() < 7]) == 1
    ):
        return before
    starts = [span.start.toordinal() for span in spans]
    if any(0 < abs(one - starts[0]) < 365 for one in starts):
        return spans
    ahead = 3 * _A_SEASON - 2 * past
    return [
        one for one in spans if one.start.toordinal() - today <= ahead and today - one.end.toordinal() < past
    ] or spans


def _whole_days(span: Span) -> Span:
    """The day of "tomorrow at 7pm", for a parameter that takes no time of day."""
    if not span.timed or span.open:
        return span
    start, end = (one.replace(hour=0, minute=0, second=0) for one in (span.start, span.end))
    return Span(start, end + ONE_DAY)


def _epoch(text: str, layout: Layout) -> int:
    return int(datetime.fromisoformat(text).timestamp()) * (layout.epoch_scale or 1)
