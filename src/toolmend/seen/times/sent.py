"""The dates in a call's arguments, at any depth."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any, Protocol

from msgspec import Struct

from toolmend.core.conversation import Now
from toolmend.core.values import Json, Path
from toolmend.schema.layouts import Edge, Layout
from toolmend.schema.parameters import Argument, Parameter, arguments_of, parameters_of, root_of
from toolmend.schema.stamps import Stamp, looks_temporal
from toolmend.schema.toolset import Offer

_MOST_DATES = 64
"""A call with more dates than this carries data, and its first rows speak for the rest."""
_HOUR, _DAY = 3600, 86400
_UNDECLARED = Layout(is_declared=False)


class SentDate(Struct, frozen=True, eq=False):
    path: Path
    layout: Layout
    value: Any
    stamp: Stamp | None

    @property
    def is_timed(self) -> bool:
        return self.stamp is not None and self.stamp.seconds is not None

    def days(self, now: Now | None) -> list[int]:
        """Every day that it may stand for: as written, in the user's zone, and as the midnight that ends a day."""
        stamp, layout = self.stamp, self.layout
        if stamp is None or (stamp.seconds is None and not layout.is_utc):
            return list(stamp.days) if stamp else []
        user = int((now.instant.utcoffset() or timedelta()).total_seconds()) if now and now.local else None
        if stamp.seconds is None:
            # A day in UTC overlaps two of the user's.
            steps = (0, -1, 1) if user is None else (0, (user > 0) - (user < 0))
            return list(dict.fromkeys(day + step for day in stamp.days for step in steps))
        is_zoned, shifts = stamp.offset is not None or layout.is_utc, [0]
        if user is None:
            shifts += [-12 * _HOUR, 14 * _HOUR] * is_zoned
        elif shift := user - int((stamp.offset or timedelta()).total_seconds()):
            # The user's midnight was converted, even if no zone says so. Otherwise allow for daylight saving.
            is_midnight = (stamp.seconds + shift) % _DAY in (0, _DAY - 1)
            shifts += [shift] if is_midnight else [shift - _HOUR, shift + _HOUR] * is_zoned
        if layout.edge is Edge.END:
            shifts += [shift - 1 for shift in shifts]
        return list(dict.fromkeys(day + (stamp.seconds + shift) // _DAY for day in stamp.days for shift in shifts))


class _Call(Protocol):
    offer: Offer
    arguments: Json


def may_take_dates(offer: Offer) -> bool:
    """Whether a parameter suggests a date, or is an object with open keys."""
    return any(one.layout or "object" in one.item.types for one in parameters_of(offer))


def dates_in(offer: Offer, arguments: Json) -> list[SentDate]:
    found: list[SentDate] = []
    others: Json = {}
    layouts = offer.derived(_layouts)
    for key, value in arguments.items():
        layout = layouts.get(key)
        if layout is _UNDECLARED and not _may_hold_date(value):
            continue
        # The usual date is at the top and needs no walk, unless one before it does: they are kept in order.
        if layout and layout.is_declared and type(value) is str and not others:
            found.append(SentDate((key,), layout, value, layout.read(value)))
        else:
            others[key] = value
    if others:
        found += _dates_among(arguments_of(offer, others))
    return found[:_MOST_DATES]


def dates_of(call: _Call) -> list[SentDate]:
    """For `call.derived`, so that the checks on dates share one walk."""
    return dates_in(call.offer, call.arguments)


def _may_hold_date(value: Any) -> bool:
    """For a parameter that suggests none."""
    if type(value) is str:
        return value[:1].isdigit()
    return any(map(_may_hold_date, value)) if type(value) is list else type(value) is dict


def _dates_among(values: Sequence[Argument]) -> list[SentDate]:
    found = []
    for path, parameter, value in values:
        layout = parameter.derived(_layout)
        if layout.is_declared:
            if (stamp := layout.read(value)) or type(value) is str:
                found.append(SentDate(path, layout, value, stamp))
        elif looks_temporal(value) and not parameter.item.enum and (stamp := layout.read(value)) and stamp.days:
            found.append(SentDate(path, layout, value, stamp))
    return found


def _layouts(offer: Offer) -> dict[str, Layout]:
    root = root_of(offer)
    return {key: root.child(key).derived(_layout) for key in root.item.properties}


def _layout(parameter: Parameter) -> Layout:
    return parameter.layout.in_tool(parameter.offer.description) if parameter.layout else _UNDECLARED


def ranges(dates: list[SentDate]) -> list[tuple[SentDate, SentDate]]:
    """Each start with its end: created_after and created_before in one object."""
    starts = {(one.path[:-1], one.layout.stem): one for one in dates if one.layout.edge is Edge.START}
    return [
        (start, end)
        for end in dates
        if end.layout.edge is Edge.END and (start := starts.get((end.path[:-1], end.layout.stem)))
    ]


def partners(dates: list[SentDate]) -> dict[SentDate, SentDate]:
    """Each start with its end, and each end with its start."""
    return {one: other for pair in ranges(dates) for one, other in (pair, pair[::-1])}
