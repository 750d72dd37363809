"""The report for a terminal: the worst of each list."""

from collections.abc import Iterable, Sequence
from datetime import tzinfo

from rich.table import Table
from rich.text import Text

from toolmend.cli.report import outline
from toolmend.cli.report.outline import NO_MODEL, NO_TOOL, share
from toolmend.cli.streams import console, printable
from toolmend.store.summary import Report, Tally

_ROWS = 10
_LEVELS = " ▁▂▃▄▅▆▇█"


def show(report: Report, zone: tzinfo) -> None:
    screen = console()
    if report.first is None:
        return screen.print(outline.EMPTY)
    screen.print(outline.period(report, zone), style="dim")
    _table("", ">", outline.headline(report))
    if len(report.timeline) > 1:
        series = {"calls": [bar.calls for bar in report.timeline], "unsound": [bar.unsound for bar in report.timeline]}
        lines = [(name, _sparkline(counts), f"≤ {max(counts):,}") for name, counts in series.items()]
        _table(f"Every {outline.every(report.step_seconds)}", "", lines)
    for title, tallies, nameless in ("Models", report.models, NO_MODEL), ("Tools", report.tools, NO_TOOL):
        rows = [_tally(tally, nameless) for tally in tallies]
        _table(title, "<>>>>", rows, ["", "calls", "mended", "corrected", "asked", "mostly"])
    findings = [(f"{one.count:,}", one.kind, one.code, one.tool or NO_TOOL, one.path) for one in report.findings]
    _table("Findings", ">", findings)
    _table("What to change", ">", [(f"{one.count:,}", one.tool or NO_TOOL, one.text) for one in report.advice])
    others = [
        (outline.EVENTS.get(kind, kind), ", ".join(f"{code} {count:,}" for code, count in counts.items()))
        for kind, counts in report.events.items()
    ]
    return _table("Also", "", others)


def _tally(tally: Tally, nameless: str) -> tuple[str, ...]:
    shares = (share(count, tally.calls) for count in (tally.mended, tally.corrected, tally.asked))
    return tally.name or nameless, f"{tally.calls:,}", *shares, *outline.mostly(tally, 1)


def _sparkline(counts: Sequence[int]) -> str:
    return "".join(_LEVELS[-(-count * 8 // (max(counts) or 1))] for count in counts)


def _table(title: str, sides: str, rows: Sequence[Sequence[str]], heads: Iterable[str] = ()) -> None:
    if not rows:
        return
    table = Table(*heads, box=None, show_header=bool(heads), header_style="dim", padding=(0, 0, 0, 2))
    for row in rows[:_ROWS]:
        table.add_row(*(Text(printable(cell)) for cell in row))
    for column, side in zip(table.columns, sides.ljust(len(table.columns)), strict=True):
        column.justify, column.overflow, column.no_wrap = "right" if side == ">" else "left", "fold", side == ">"
    console().print(f"\n{title}", style="bold", end="\n" * bool(title))
    console().print(table)
    if len(rows) > _ROWS:
        console().print(f"  and {len(rows) - _ROWS:,} more; see --html or --json", style="dim")
