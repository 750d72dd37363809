"""What the terminal and the page both say."""

from collections.abc import Iterable
from datetime import tzinfo
from itertools import islice

from toolmend.store.summary import Report, Tally

NO_TOOL = "(no known tool)"
NO_MODEL = "(not named)"
EMPTY = "Nothing was recorded in this period."
EVENTS = {"approval": "Approvals", "fallback": "Fallbacks", "limit": "Limits reached", "history": "Histories healed"}


def period(report: Report, zone: tzinfo) -> str:
    first, last = (f"{end.astimezone(zone):%Y-%m-%d %H:%M}" for end in (report.first, report.last) if end)
    shadow = f". {share(report.shadow_calls, report.total.calls)} of calls were in shadow mode, and only observed."
    return f"{first} to {last}, {zone}{shadow if report.shadow_calls else ''}"


def headline(report: Report) -> list[tuple[str, str, str]]:
    """Each figure, with its label and a remark."""
    total = report.total
    saved = "would be saved" if report.shadow_calls == total.calls > 0 else "saved"
    return [
        (f"{total.calls:,}", "calls", f"{share(total.sound, total.calls)} sound"),
        (f"{total.mended:,}", "mended", f"{share(total.mended, total.calls)} repaired in place"),
        (f"{total.corrected:,}", "corrected", f"{share(total.corrected, total.calls)} back to the model"),
        (f"{total.asked:,}", "asked", f"{share(total.asked, total.calls)} to the user"),
        (f"{report.model_calls_saved:,}", "model calls", f"{saved} by repairs"),
    ]


def share(part: int, whole: int) -> str:
    """Rounded, but never to all or to none."""
    if part in (0, whole):
        return "100%" if part else "0%"
    return "<0.1%" if part * 1000 < whole else f"{min(part / whole, 0.999):.1%}"


def mostly(tally: Tally, count: int) -> Iterable[str]:
    return islice(tally.findings, count)


def every(seconds: int) -> str:
    size, unit = next(pair for pair in ((86400, "day"), (3600, "hour"), (60, "minute")) if seconds % pair[0] == 0)
    return unit if seconds == size else f"{seconds // size} {unit}s"
