"""The report as one page. It is built as a tree, so every name is text; it has no script and fetches nothing."""

import math
from collections.abc import Iterable, Sequence
from datetime import datetime, tzinfo
from importlib.resources import files
from itertools import accumulate
from typing import Any
from xml.etree.ElementTree import Element, tostring

from toolmend.cli.report import captions
from toolmend.cli.report.captions import NO_MODEL, NO_TOOL, Comparison, View, share
from toolmend.cli.streams import printable
from toolmend.store.outcomes import OUTCOMES
from toolmend.store.summary import CallCounts, CodeSummary, Example, Report
from toolmend.text.quoting import clip

Content = Element | str

_SHOWN, _MOST, _EXAMPLES = 10, 500, 20
_REMARK = 80
_POLICY = "default-src 'none'; style-src 'unsafe-inline'"


def render(view: View) -> str:
    head = _tag(
        "head",
        Element("meta", charset="utf-8"),
        Element("meta", {"http-equiv": "Content-Security-Policy", "content": _POLICY}),
        Element("meta", name="viewport", content="width=device-width, initial-scale=1"),
        _tag("title", view.title),
        _tag("style", files(__package__).joinpath("page.css").read_text("utf-8")),
    )
    content = [_tag("p", view.emptiness)] if view.emptiness else _sections(view)
    page = _tag("html", head, _tag("body", _tag("h1", view.title), *content), lang="en")
    return f"<!doctype html>\n{tostring(page, 'unicode', method='html')}\n"


def _sections(view: View) -> Iterable[Element]:
    report, zone = view.report, view.zone
    yield _tag("p.note", _tag("span", view.period), _tag("strong", captions.PRIVATE if view.holds_words else ""))
    cards = (
        _tag(
            "div", _tag("b", figure), _tag(f"span.{label}" if label in OUTCOMES else "span", label), _tag("small", why)
        )
        for figure, label, why in captions.headline(report)
    )
    yield _tag("div.cards", *cards)
    trail = [[_tag("code", cell) for cell in row] for row in captions.trail(view)]
    yield from _table("Events", ["Time", "Request", "Kind", "Code", "Tool", "Conversation"], trail, shown=_MOST)
    if view.comparison:
        yield _changes(view.comparison, report)
    if report.codes:
        yield _tag("section", _tag("h2", "Findings"), *(_finding(code, report) for code in report.codes))
    if report.timeline and not report.trail:
        present = (outcome for outcome in OUTCOMES if getattr(report.total, outcome))
        legend = _tag("p.legend", *(_tag(f"span.{outcome}", outcome) for outcome in present))
        charts = _tag("div.charts", _chart(report, zone, as_shares=False), _chart(report, zone, as_shares=True))
        yield _tag("section", _tag("h2", "Over time"), legend, charts)
    advice = [[_tag("code", one.tool or NO_TOOL), _prose(one.text), one.count] for one in report.advice]
    yield from _table("What to change", ["Tool", "Change", "Findings"], advice)
    for title, tallies, nameless in ("Model", report.models, NO_MODEL), ("Tool", report.tools, NO_TOOL):
        heads = [title, "Calls", "Mended", "Corrected", "Asked", "Confirmations", "Not sound", "Mostly"]
        worst = max(
            (tally.unsound / tally.calls for tally in tallies[:_SHOWN] if tally.calls and tally.name), default=0
        )
        yield from _table(f"{title}s", heads, [_tally(tally, nameless, worst) for tally in tallies])
    events = captions.other_events(report)
    others = [[title, _tag("code", code), count] for title, counts in events for code, count in counts.items()]
    yield from _table("Other events", ["Kind", "Code", "Count"], others)


def _changes(comparison: Comparison, report: Report) -> Element:
    folds = (
        _fold(one.count, one.tool or NO_TOOL, captions.shift(one), " ".join(one.codes), *map(_example, one.examples))
        for one in comparison.changes[:_MOST]
    )
    return _tag("section", _tag("h2", captions.comparison_title(comparison, report)), *folds)


def _finding(code: CodeSummary, report: Report) -> Element:
    places = [one for one in report.findings if one.code == code.code]
    rows = [
        [_tag("code", one.tool or NO_TOOL), _tag("code", one.path), one.kind]
        + [f"{model or NO_MODEL} ({share(count, one.count)})" for model, count in list(one.models.items())[:1]]
        + [one.count]
        for one in places
    ]
    table = _grid(["Tool", "Place", "Led to", "Mostly from", "Count"], rows, _MOST)
    tools = list(dict.fromkeys(one.tool or NO_TOOL for one in places))
    where = ", ".join(tools[:2]) + (f" and {len(tools) - 2:,} more" if tools[2:] else "")
    examples = map(_example, code.examples[:_EXAMPLES])
    remark = captions.sequel(code) or (clip(code.examples[0].evidence, _REMARK) if code.examples else "")
    return _fold(code.count, code.code, where, remark, *examples, table)


def _fold(count: int, name: str, what: str, remark: str, *content: Element) -> Element:
    line = _tag("summary", _tag("b", f"{count:,}"), _tag("code", name), _tag("span", what), _tag("small", remark))
    return _tag("details.fold", line, *content)


def _example(example: Example) -> Element:
    terms = _tag(f"dl.{example.fate}")
    for label, text in captions.parts(example):
        terms.extend([_tag("dt", label), _tag(f"dd.{label.split()[0].lower()}", text)])
    return terms


def _prose(text: str) -> Element:
    return _tag("div", *(_tag("code" if odd % 2 else "span", piece) for odd, piece in enumerate(text.split("`"))))


def _tally(tally: CallCounts, nameless: str, worst: float) -> list[Content | int]:
    counts = {outcome: getattr(tally, outcome) for outcome in OUTCOMES[1:]}
    full = max(tally.calls * worst, tally.unsound, 1)
    bar = _tag("div.bar", *(_tag(f"i.{name}", style=f"width:{count / full:.2%}") for name, count in counts.items()))
    rate = _tag("div.rate", _tag("span", share(tally.unsound, tally.calls)), bar)
    codes = _tag("div.codes", *(_tag("code", code) for code in captions.mostly(tally, 2)))
    figures = tally.calls, tally.mended, tally.corrected, tally.asked, tally.confirmations
    return [_tag("code", tally.name or nameless), *figures, rate, codes]


def _chart(report: Report, zone: tzinfo, *, as_shares: bool) -> Element:
    """Stacked columns: of all calls, or of the shares that were not sound."""
    bars, outcomes = report.timeline, OUTCOMES[1:] if as_shares else OUTCOMES
    units = [max(bar.calls, 1) / 100 if as_shares else 1 for bar in bars]
    values = [[getattr(bar, name) / unit for name in outcomes] for bar, unit in zip(bars, units, strict=True)]
    top = _round_up(max(map(sum, values)))
    form = "%b %d" if report.step_seconds >= 86400 else "%b %d %H:%M"
    starts = [datetime.fromisoformat(bar.name).astimezone(zone).strftime(form) for bar in bars]
    caption = "Share that was not sound" if as_shares else f"Calls every {captions.every(report.step_seconds)}"
    plot = _tag("svg", viewBox=f"0 0 {len(bars)} {top}", preserveAspectRatio="none", role="img")
    plot.set("aria-label", caption)
    for at, (bar, stack) in enumerate(zip(bars, values, strict=True)):
        detail = ", ".join(f"{getattr(bar, name):,} {name}" for name in OUTCOMES if getattr(bar, name))
        plot.append(column := _tag("g", _tag("title", f"{starts[at]}: {detail}")))
        for name, value, reach in zip(outcomes, stack, accumulate(stack), strict=True):
            column.append(_tag(f"rect.{name}", x=f"{at}.1", y=f"{top - reach:g}", width="0.8", height=f"{value:g}"))
    scale = (_tag("span", f"{level:,}{'%' * as_shares}") for level in (top, top // 2, 0))
    ticks = (_tag("span", start) for start in dict.fromkeys([starts[0], starts[len(starts) // 2], starts[-1]]))
    return _tag("figure", _tag("figcaption", caption), _tag("div.scale", *scale), plot, _tag("div.ticks", *ticks))


def _round_up(value: float) -> int:
    """A round, even top for a scale."""
    unit = 10 ** int(math.log10(max(value, 1)))
    return next(top for step in (1, 2, 3, 4, 5, 6, 8, 10) if (top := int(step * unit)) >= value and top % 2 == 0)


def _grid(heads: Sequence[str], rows: Sequence[Sequence[Any]], shown: int) -> Element:
    kinds = [".number" if isinstance(cell, int) else "" for cell in rows[0]]
    table = _tag("table", _tag("tr", *(_tag(f"th{kind}", head) for kind, head in zip(kinds, heads, strict=True))))
    for number, row in enumerate(rows[:_MOST]):
        cells = (_tag("td.number", f"{cell:,}") if isinstance(cell, int) else _tag("td", cell) for cell in row)
        table.append(_tag("tr" if number < shown else "tr.more", *cells))
    return _tag("div.scroll", table)


def _table(title: str, heads: Sequence[str], rows: Sequence[Sequence[Any]], shown: int = _SHOWN) -> Iterable[Element]:
    """The first rows, and the others behind a switch. Nothing if there are none."""
    if not rows:
        return
    section = _tag("section", _tag("h2", title), _grid(heads, rows, shown))
    if len(rows) > shown:
        label = f"Show all {len(rows):,}" if len(rows) <= _MOST else f"Show {_MOST} of {len(rows):,} (JSON has all)"
        section.append(_tag("details", _tag("summary", label)))
    yield section


def _tag(selector: str, *content: Content, **attributes: str) -> Element:
    """`selector` is `name` or `name.class`. The content is one text, or elements."""
    name, _, style_class = selector.partition(".")
    element = Element(name, attributes | ({"class": style_class} if style_class else {}))
    for item in content:
        if isinstance(item, str):
            element.text = printable(item)
        else:
            element.append(item)
    return element
