"""Dates, ranges and times of day, written as each parameter prescribes."""

import re
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from typing import Any

from msgspec import Struct, structs

from toolmend.schema.layouts import Edge, Layout, layout_of
from toolmend.schema.stamps import ISO
from toolmend.seen.times.fitting import write
from toolmend.seen.times.named import Days, NamedTime, times_in
from toolmend.text.words import terms_of
from toolmend.understanding.draft import Draft
from toolmend.understanding.fields import Field
from toolmend.understanding.records import Entity
from toolmend.understanding.surroundings import is_rejected
from toolmend.when.calendar import DAY, ONE_DAY, Calendar, Span
from toolmend.when.times import LOOSE, RANGE

_DERIVED = re.compile(
    r"\b(?:days?|weeks?|months?|years?|hours?|minutes?|night) (?:before|after|earlier|later|prior|ahead)\b"
    r"|\b(?:except|excluding|leave out|compared?|versus|vs)\b"
    r"|提前|推[迟遲]|[前后後]一[天周週]|同比|[环環]比|同期|除了|不含",
    re.IGNORECASE,
)
_ZONED = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:Z|[+-]\d\d:\d\d)")
_CLAUSE_END = re.compile(r"[,.;，。；]|\band\b")
_A_SEASON = 92


def date_parameter(field: Field) -> Layout | None:
    """With ISO 8601 where no layout is prescribed."""
    found = layout_of(str(field.path[-1]), field.item)
    if not found or not (found.is_declared or found.day):
        return None
    if found.is_epoch:
        return structs.replace(found, day=ISO, clock="HH:MM:SS", needs_offset=True)
    if found.day or found.clock:
        return found
    is_clock = field.words[-1] == "time" and "date" not in found.description
    return structs.replace(found, clock="HH:MM") if is_clock else structs.replace(found, day=ISO)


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


def time_entities(text: str, present: Present) -> Iterator[Entity]:
    """From the parse that the review of the call uses too."""
    for named in times_in(text).named:
        if named.phrase.is_sure and (spans := present.readings(named)):
            readings = (
                [_as_json(span) for span in spans] if present.knows_day or not named.time.depends_on_today else []
            )
            yield Entity("time", named.text, named.phrase.start, readings)


class Dates:
    def __init__(self, draft: Draft, parameters: Mapping[Field, Layout], present: Present, *, looks_back: bool) -> None:
        """`looks_back` says that the tool may be asked about the past."""
        self._draft, self._present, self._looks_back = draft, present, looks_back
        self._parameters = parameters

    def fill(self) -> None:
        text = rest = self._draft.text
        starts = {one.start for one in self._draft.unused if one.kind == "time"}
        times = [one for one in times_in(text).named if one.phrase.start in starts] if self._parameters else []
        for named in times:
            rest = rest.replace(named.text, " ")
        if _DERIVED.search(rest):
            return
        times = [one for one in times if not is_rejected(one.phrase.start, one.phrase.end, text)]
        clocks = [field for field, one in self._parameters.items() if not one.day]
        if clocks:
            self._share([one for one in times if self._present.readings(one)[0].timed], clocks)
        days = [one for one in times if not (clocks and one.time.cycle is DAY)]
        self._share(days, [field for field in self._parameters if field not in clocks])

    def _share(self, times: Sequence[NamedTime], fields: Sequence[Field]) -> None:
        by_role = {self._parameters[field].edge: field for field in fields}
        pair = (
            (by_role[Edge.START], by_role[Edge.END])
            if len(fields) == 2 and Edge.POINT not in by_role and len(by_role) == 2
            else ()
        )
        if len(times) == 1 == len(fields):
            self._put(fields[0], times[0])
        elif len(times) == 1 and pair:
            span = self._present.readings(times[0])[0]
            is_one_day = (days := Days.of(span)).first == days.last and not times[0].time.traits & RANGE
            owner = self._announced(times[0], fields) if is_one_day else None
            is_one_end = is_one_day and (
                owner or span.start == span.end or times[0].follows_from or self._is_journey(pair[1])
            )
            if is_one_end and not owner and self._draft.is_reply:
                return
            for field in [owner or pair[0]] if is_one_end else pair:
                self._put(field, times[0])
        else:
            announced = [self._announced(one, fields) for one in times]
            if len(times) == 2 and pair and announced in ([pair[0], None], [None, pair[1]]):
                announced = [*pair]
            for named, owner in zip(times, announced, strict=True):
                if owner and announced.count(owner) == 1:
                    self._put(owner, named)

    def _is_journey(self, end: Field) -> bool:
        """Whether one day is not both ends."""
        return self._parameters[end].is_trip or not (self._looks_back or end.required)

    def _announced(self, named: NamedTime, fields: Sequence[Field]) -> Field | None:
        text = self._draft.text
        before = _CLAUSE_END.split(text[: named.phrase.start])[-1]
        near = {*terms_of(before)[-3:], *terms_of(text[named.phrase.end :][:2])}
        own = [
            one
            for one in fields
            if any(sum(term in other.cues for other in fields) == 1 for term in near & one.cues.keys())
        ]
        return own[0] if len(own) == 1 else None

    def _put(self, field: Field, named: NamedTime) -> None:
        parameter, time = self._parameters[field], named.time
        needs_now = parameter.day and named.time.depends_on_today
        if time.traits & LOOSE or (needs_now and not self._present.knows_day):
            self._draft.open[field] = ()
            return
        if parameter.clock and parameter.day == ISO and not parameter.is_epoch and _ZONED.fullmatch(named.text):
            self._draft.fill(field, named.text, self._draft.entities[named.phrase.start])
            return
        spans = self._likely(self._present.readings(named), parameter)
        if (spans[0].open, parameter.edge) in (("start", Edge.START), ("end", Edge.END)):
            return
        if not parameter.clock and not parameter.is_utc:
            spans = [*map(_whole_days, spans)]
        if parameter.clock and spans[0].open and parameter.edge is not Edge.POINT:
            spans = [structs.replace(span, open=None) for span in spans]
        written = dict.fromkeys(write(span, time, parameter, self._present.knows_zone) for span in spans)
        values = [_epoch(one, field) if parameter.is_epoch else one for one in written if one]
        if len(written) == 1 and values:
            self._draft.fill(field, values if field.takes_list else values[0], self._draft.entities[named.phrase.start])
        else:
            self._draft.open[field] = tuple(values)

    def _likely(self, spans: Sequence[Span], parameter: Layout) -> Sequence[Span]:
        """Settles what nobody wants to be asked: whether the last 7 days end today, and the year of March 5."""
        days = [Days.of(span) for span in spans]
        first = days[0]
        if first.last - first.first > 1 and all(
            abs(one.first - first.first) <= 1 >= abs(one.last - first.last) for one in days
        ):
            return spans[:1]
        if any(0 < abs(one.first - first.first) < 365 for one in days):
            return spans
        today, past = self._present.calendar.now.toordinal(), _A_SEASON * (self._looks_back and not parameter.is_trip)
        near = [
            span
            for span, one in zip(spans, days, strict=True)
            if one.first - today <= 3 * _A_SEASON - 2 * past and today - one.last <= past
        ]
        return near or spans


def _as_json(span: Span) -> dict[str, str | None]:
    ends = (span.start, span.end) if span.timed else (span.start.date(), (span.end - ONE_DAY).date())
    return {
        side: None if span.open == side else end.isoformat() for side, end in zip(("start", "end"), ends, strict=True)
    }


def _whole_days(span: Span) -> Span:
    """The day of "tomorrow at 7pm", for a parameter that takes no time of day."""
    if not span.timed or span.open:
        return span
    start, end = (one.replace(hour=0, minute=0, second=0) for one in (span.start, span.end))
    return Span(start, end + ONE_DAY)


def _epoch(text: str, field: Field) -> Any:
    in_milliseconds = re.search(r"milli|\bms\b|毫秒", f"{field.about} {' '.join(field.words)}")
    return int(datetime.fromisoformat(text).timestamp()) * (1000 if in_milliseconds else 1)
