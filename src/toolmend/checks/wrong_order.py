"""A start after its end: a doubt, since nothing tells which of the two is wrong.

It runs after `wrong_day`, whose finding on the start says more.
"""

from datetime import timedelta

from toolmend.checks.base import PendingCall, check
from toolmend.core.finding import Finding, Kind
from toolmend.core.values import show_path
from toolmend.schema.stamps import Stamp
from toolmend.seen import Seen
from toolmend.seen.times.sent import dates_of, may_take_dates, ranges


@check(applies=may_take_dates)
def wrong_order(call: PendingCall, _: Seen) -> list[Finding]:
    findings = {}
    for start, end in ranges(call.derived(dates_of)):
        if _is_after(start.stamp, end.stamp):
            findings[start] = Finding("date_order", Kind.DOUBT, start.path, show_path(end.path), start.value)
    return [*findings.values()]


def _is_after(start: Stamp | None, end: Stamp | None) -> bool:
    """Times of day alone may run overnight, so they are never out of order."""
    if not (start and end and start.days and end.days):
        return False
    if start.seconds is None or end.seconds is None or (start.offset is None) != (end.offset is None):
        return min(start.days) > max(end.days)
    gap = timedelta(max(end.days) - min(start.days), end.seconds - start.seconds)
    return gap + (start.offset or timedelta()) - (end.offset or timedelta()) < timedelta()
