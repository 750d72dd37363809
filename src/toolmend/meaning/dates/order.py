"""A start after its end."""

from collections.abc import Iterator
from datetime import timedelta

from toolmend.core.finding import Finding, Kind
from toolmend.core.values import show_path
from toolmend.meaning.dates.parameters import Role
from toolmend.meaning.dates.places import Value
from toolmend.meaning.dates.stamps import Stamp, read_stamp


def misordered(values: list[Value], found: list[Finding]) -> list[Finding]:
    """`found` with a doubt in the place of what it says about each pair that is reversed even after its repairs."""
    repaired = {one.path: read_stamp(one.after, "") for one in found if one.kind is Kind.INFERRED} if found else {}
    for start, end in _pairs(values):
        if _is_after(repaired.get(start.path, start.stamp), repaired.get(end.path, end.stamp)):
            doubt = Finding("date_order", Kind.DOUBT, start.path, show_path(end.path), start.sent)
            found = [*(one for one in found if one.path not in (start.path, end.path)), doubt]
    return found


def _pairs(values: list[Value]) -> Iterator[tuple[Value, Value]]:
    """Those in one object that share a stem, such as created_after and created_before."""
    starts = {}
    for value in values:
        if value.parameter.role is Role.START:
            starts[value.path[:-1], value.parameter.stem] = value
    for end in values:
        if end.parameter.role is Role.END and (start := starts.get((end.path[:-1], end.parameter.stem))):
            yield start, end


def _is_after(start: Stamp | None, end: Stamp | None) -> bool:
    """Times of day alone may run overnight, so they are never out of order."""
    if not (start and end and start.days and end.days):
        return False
    if start.seconds is None or end.seconds is None or (start.offset is None) != (end.offset is None):
        return min(start.days) > max(end.days)
    gap = timedelta(max(end.days) - min(start.days), end.seconds - start.seconds)
    return gap + (start.offset or timedelta()) - (end.offset or timedelta()) < timedelta()
