"""The report for a terminal: the worst of each list."""

from collections.abc import Iterable, Sequence

from rich.table import Table
from rich.text import Text

from toolmend.cli.report import captions
from toolmend.cli.report.captions import NO_MODEL, NO_TOOL, View, share
from toolmend.cli.streams import console, printable
from toolmend.store.summary import CallCounts, Example
from toolmend.text.quoting import clip

_ROWS, _EXAMPLES, _WIDEST = 10, 5, 240
_LEVELS = " ▁▂▃▄▅▆▇█"


def show(view: View) -> None:
    report = view.report
    if view.emptiness:
        return console().print(view.emptiness)
    console().print(view.period, style="dim")
    _table("", ">", captions.headline(report))
    _table("Events", "", list(captions.trail(view)), most=len(report.trail))
    if len(report.timeline) > 1:
        series = {"calls": [bar.calls for bar in report.timeline], "unsound": [bar.unsound for bar in report.timeline]}
        lines = [(name, _sparkline(counts), f"≤ {max(counts):,}") for name, counts in series.items()]
        _table(f"Every {captions.every(report.step_seconds)}", "", lines)
    for title, tallies, nameless in ("Models", report.models, NO_MODEL), ("Tools", report.tools, NO_TOOL):
        rows = [_tally(tally, nameless) for tally in tallies]
        _table(title, "<>>>>", rows, ["", "calls", "mended", "corrected", "asked", "mostly"])
    findings = [(f"{one.count:,}", one.kind, one.code, one.tool or NO_TOOL, one.path) for one in report.findings]
    _table("Findings", ">", findings)
    _table("What corrections led to", "", [(one.code, text) for one in report.codes if (text := captions.sequel(one))])
    _table("What to change", ">", [(f"{one.count:,}", one.tool or NO_TOOL, one.text) for one in report.advice])
    others = captions.other_events(report)
    _table("Also", "", [(title, ", ".join(f"{code} {n:,}" for code, n in counts.items())) for title, counts in others])
    if view.comparison is None:
        return _examples([code.examples[0] for code in report.codes if code.examples])
    changes = view.comparison.changes
    console().print(f"\n{printable(captions.comparison_title(view.comparison, report))}", style="bold", end="")
    _table(
        "", ">", [(f"{one.count:,}", one.tool or NO_TOOL, captions.shift(one), " ".join(one.codes)) for one in changes]
    )
    return _examples([change.examples[0] for change in changes])


def _examples(examples: Sequence[Example]) -> None:
    for example in examples[:_EXAMPLES]:
        rows = [(label, clip(" ".join(text.split()), _WIDEST)) for label, text in captions.parts(example)]
        _table(printable(f"Example: {example.code or example.tool}"), ">", rows)
    console().print("\n--html FILE has more examples." if examples else "", style="dim")


def _tally(tally: CallCounts, nameless: str) -> tuple[str, ...]:
    shares = (share(count, tally.calls) for count in (tally.mended, tally.corrected, tally.asked))
    return tally.name or nameless, f"{tally.calls:,}", *shares, *captions.mostly(tally, 1)


def _sparkline(counts: Sequence[int]) -> str:
    return "".join(_LEVELS[-(-count * 8 // (max(counts) or 1))] for count in counts)


def _table(title: str, sides: str, rows: Sequence[Sequence[str]], heads: Iterable[str] = (), most: int = _ROWS) -> None:
    if not rows:
        return
    table = Table(*heads, box=None, show_header=bool(heads), header_style="dim", padding=(0, 0, 0, 2))
    for row in rows[:most]:
        table.add_row(*(Text(printable(cell)) for cell in row))
    for column, side in zip(table.columns, sides.ljust(len(table.columns)), strict=True):
        column.justify, column.overflow, column.no_wrap = "right" if side == ">" else "left", "fold", side == ">"
    console().print(f"\n{title}", style="bold", end="\n" * bool(title))
    console().print(table)
    if len(rows) > most:
        console().print(f"  and {len(rows) - most:,} more; see --html or --json", style="dim")
