"""The report as one page. It is built as a tree, so every name is text; it has no script and fetches nothing."""

import math
from collections.abc import Iterable, Sequence
from datetime import datetime, tzinfo
from importlib.resources import files
from itertools import accumulate
from typing import Any
from xml.etree.ElementTree import Element, tostring

from toolmend.cli.report import outline
from toolmend.cli.report.outline import NO_MODEL, NO_TOOL, share
from toolmend.store.outcomes import OUTCOMES
from toolmend.store.summary import Report, Tally

Content = Element | str

_SHOWN, _MOST = 10, 500
_POLICY = "default-src 'none'; style-src 'unsafe-inline'"


def render(report: Report, zone: tzinfo) -> str:
    head = _tag(
        "head",
        Element("meta", charset="utf-8"),
        Element("meta", {"http-equiv": "Content-Security-Policy", "content": _POLICY}),
        Element("meta", name="viewport", content="width=device-width, initial-scale=1"),
        _tag("title", "toolmend report"),
        _tag("style", files(__package__).joinpath("page.css").read_text("utf-8")),
    )
    content = _sections(report, zone) if report.first else [_tag("p", outline.EMPTY)]
    page = _tag("html", head, _tag("body", _tag("h1", "toolmend report"), *content), lang="en")
    return f"<!doctype html>\n{tostring(page, 'unicode', method='html')}\n"


def _sections(report: Report, zone: tzinfo) -> Iterable[Element]:
    yield _tag("p.note", outline.period(report, zone))
    cards = (
        _tag(
            "div", _tag("b", figure), _tag(f"span.{label}" if label in OUTCOMES else "span", label), _tag("small", why)
        )
        for figure, label, why in outline.headline(report)
    )
    yield _tag("div.cards", *cards)
    if report.timeline:
        legend = _tag("p.legend", *(_tag(f"span.{outcome}", outcome) for outcome in OUTCOMES))
        charts = _tag("div.charts", _chart(report, zone, as_shares=False), _chart(report, zone, as_shares=True))
        yield _tag("section", _tag("h2", "Over time"), legend, charts)
    advice = [[_tag("code", one.tool or NO_TOOL), _prose(one.text), one.count] for one in report.advice]
    yield from _table("What to change", ["Tool", "Change", "Findings"], advice)
    for title, tallies, nameless in ("Model", report.models, NO_MODEL), ("Tool", report.tools, NO_TOOL):
        heads = [title, "Calls", "Mended", "Corrected", "Asked", "Not sound", "Mostly"]
        worst = max(
            (tally.unsound / tally.calls for tally in tallies[:_SHOWN] if tally.calls and tally.name), default=0
        )
        yield from _table(f"{title}s", heads, [_tally(tally, nameless, worst) for tally in tallies])
    findings = [
        [_tag("code", one.code), one.kind, _tag("code", one.tool or NO_TOOL), _tag("code", one.path)]
        + [f"{model or NO_MODEL} ({share(count, one.count)})" for model, count in list(one.models.items())[:1]]
        + [one.count]
        for one in report.findings
    ]
    yield from _table("Findings", ["Code", "Led to", "Tool", "Place", "Mostly from", "Count"], findings)
    others = [
        [outline.EVENTS.get(kind, kind), _tag("code", code), count]
        for kind, counts in report.events.items()
        for code, count in counts.items()
    ]
    yield from _table("Other events", ["Kind", "Code", "Count"], others)


def _prose(text: str) -> Element:
    return _tag("div", *(_tag("code" if odd % 2 else "span", piece) for odd, piece in enumerate(text.split("`"))))


def _tally(tally: Tally, nameless: str, worst: float) -> list[Content | int]:
    counts = {outcome: getattr(tally, outcome) for outcome in OUTCOMES[1:]}
    full = max(tally.calls * worst, tally.unsound, 1)
    bar = _tag("div.bar", *(_tag(f"i.{name}", style=f"width:{count / full:.2%}") for name, count in counts.items()))
    rate = _tag("div.rate", _tag("span", share(tally.unsound, tally.calls)), bar)
    codes = _tag("div.codes", *(_tag("code", code) for code in outline.mostly(tally, 2)))
    return [_tag("code", tally.name or nameless), tally.calls, *counts.values(), rate, codes]


def _chart(report: Report, zone: tzinfo, *, as_shares: bool) -> Element:
    """Stacked columns: of all calls, or of the shares that were not sound."""
    bars, outcomes = report.timeline, OUTCOMES[1:] if as_shares else OUTCOMES
    units = [max(bar.calls, 1) / 100 if as_shares else 1 for bar in bars]
    values = [[getattr(bar, name) / unit for name in outcomes] for bar, unit in zip(bars, units, strict=True)]
    top = _round_up(max(map(sum, values)))
    form = "%b %d" if report.step_seconds >= 86400 else "%b %d %H:%M"
    starts = [datetime.fromisoformat(bar.name).astimezone(zone).strftime(form) for bar in bars]
    caption = "Share that was not sound" if as_shares else f"Calls every {outline.every(report.step_seconds)}"
    plot = _tag("svg", viewBox=f"0 0 {len(bars)} {top}", preserveAspectRatio="none", role="img")
    plot.set("aria-label", caption)
    for at, (bar, stack) in enumerate(zip(bars, values, strict=True)):
        detail = ", ".join(f"{getattr(bar, name):,} {name}" for name in OUTCOMES)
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


def _table(title: str, heads: Sequence[str], rows: Sequence[Sequence[Any]]) -> Iterable[Element]:
    """The first rows, and the others behind a switch. Nothing if there are none."""
    if not rows:
        return
    kinds = [".number" if isinstance(cell, int) else "" for cell in rows[0]]
    table = _tag("table", _tag("tr", *(_tag(f"th{kind}", head) for kind, head in zip(kinds, heads, strict=True))))
    for number, row in enumerate(rows[:_MOST]):
        cells = (_tag("td.number", f"{cell:,}") if isinstance(cell, int) else _tag("td", cell) for cell in row)
        table.append(_tag("tr" if number < _SHOWN else "tr.more", *cells))
    section = _tag("section", _tag("h2", title), _tag("div.scroll", table))
    if len(rows) > _SHOWN:
        label = f"Show all {len(rows):,}" if len(rows) <= _MOST else f"Show {_MOST} of {len(rows):,} (JSON has all)"
        section.append(_tag("details", _tag("summary", label)))
    yield section


def _tag(selector: str, *content: Content, **attributes: str) -> Element:
    """`selector` is `name` or `name.class`. The content is one text, or elements."""
    name, _, style_class = selector.partition(".")
    element = Element(name, attributes | ({"class": style_class} if style_class else {}))
    for item in content:
        if isinstance(item, str):
            element.text = item
        else:
            element.append(item)
    return element
