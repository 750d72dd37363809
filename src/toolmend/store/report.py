"""The audit, added up. The database does the adding, so time and memory here follow the number of groups."""

import time
from collections import Counter, defaultdict
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Any

from msgspec import Struct
from sqlalchemy import BigInteger, Connection, cast, func, select

from toolmend.store.database import open_database
from toolmend.store.tables import events
from toolmend.wording.report import advice_for

OUTCOMES = ("sound", "mended", "corrected", "asked")

_FINDINGS = ("repair", "correction", "question", "doubt")
_STEPS = (60, 300, 900, 1800, 3600, 3 * 3600, 6 * 3600, 12 * 3600, 86400, 7 * 86400)
_BARS = 50


class Tally(Struct):
    """Calls by outcome, for a model, a tool, a stretch of time or all of them."""

    name: str
    calls: int = 0
    sound: int = 0
    mended: int = 0
    corrected: int = 0
    asked: int = 0
    findings: dict[str, int] = {}

    @property
    def unsound(self) -> int:
        return self.calls - self.sound

    def add(self, outcome: str, count: int) -> None:
        self.calls += count
        setattr(self, outcome, getattr(self, outcome) + count)


class Recurring(Struct, frozen=True):
    kind: str
    code: str
    tool: str
    path: str
    count: int
    models: dict[str, int]


class Advice(Struct, frozen=True):
    tool: str
    count: int
    text: str


class Report(Struct, frozen=True):
    """Every list has the worst or the commonest first, but for `timeline`."""

    first: datetime | None
    last: datetime | None
    total: Tally
    shadow_calls: int
    model_calls_saved: int
    models: list[Tally]
    tools: list[Tally]
    findings: list[Recurring]
    advice: list[Advice]
    step_seconds: int
    timeline: list[Tally]
    """Each is named by its start, in ISO 8601."""
    events: dict[str, dict[str, int]]
    """Approvals, fallbacks, limits and healed histories, by code."""


def make_report(url: str, since: float = 0) -> Report:
    with open_database(url).reading() as connection:
        # Bounded above too, so that every query sees the same records while others are being written.
        first, last = (connection.scalar(select(end(events.c.time)).where(events.c.time >= since)) for end in _ENDS)
        period = events.c.time.between(first or 0, last or -1)
        keys = events.c["kind", "code", "model", "tool", "path", "shadow"]
        groups = connection.execute(select(*keys, _COUNT).where(period).group_by(*keys)).all()
        span = (last or 0) - (first or 0)
        step = next((step for step in _STEPS if span < step * _BARS), 86400 * (int(span / 86400 / _BARS) + 1))
        timeline = _timeline(connection, period, step)
    total, models, tools = _tallies(groups)
    findings = _recurring(groups)
    others: dict[str, Counter[str]] = defaultdict(Counter)
    for group in groups:
        if group.kind not in ("call", *_FINDINGS):
            others[group.kind][group.code] += group.n
    return Report(
        first=first and datetime.fromtimestamp(int(first), UTC),
        last=last and datetime.fromtimestamp(int(last), UTC),
        total=total,
        shadow_calls=sum(group.n for group in groups if group.kind == "call" and group.shadow),
        model_calls_saved=others.pop("saving", Counter()).total(),
        models=models,
        tools=tools,
        findings=findings,
        advice=_advice(findings),
        step_seconds=step,
        timeline=timeline,
        events={kind: dict(counts.most_common()) for kind, counts in sorted(others.items())},
    )


def _tallies(groups: Iterable[Any]) -> tuple[Tally, list[Tally], list[Tally]]:
    total = Tally("all")
    models: dict[str, Tally] = {}
    tools: dict[str, Tally] = {}
    for kind, code, model, tool, _, _, count in groups:
        if kind != "call" and kind not in _FINDINGS:
            continue
        for tally in total, models.setdefault(model, Tally(model)), tools.setdefault(tool, Tally(tool)):
            if kind == "call":
                tally.add(code, count)
            else:
                tally.findings[code] = tally.findings.get(code, 0) + count
    for tally in total, *models.values(), *tools.values():
        tally.findings = _commonest(tally.findings)
    return total, _worst_first(models.values()), _worst_first(tools.values())


def _recurring(groups: Iterable[Any]) -> list[Recurring]:
    places: dict[tuple[str, str, str, str], Counter[str]] = defaultdict(Counter)
    for group in groups:
        if group.kind in _FINDINGS:
            places[group.kind, group.code, group.tool, group.path][group.model] += group.n
    found = [Recurring(*place, models.total(), _commonest(models)) for place, models in sorted(places.items())]
    return sorted(found, key=lambda one: -one.count)


def _advice(findings: Iterable[Recurring]) -> list[Advice]:
    counts: Counter[tuple[str, str]] = Counter()
    for one in findings:
        if text := advice_for(one.code, one.path):
            counts[one.tool, text] += one.count
    return [Advice(tool, count, text) for (tool, text), count in counts.most_common()]


def _timeline(connection: Connection, period: Any, step: int) -> list[Tally]:
    # A cast to an integer truncates in SQLite, which may lack `floor`, and rounds in PostgreSQL.
    seconds = events.c.time if connection.dialect.name == "sqlite" else func.floor(events.c.time)
    bar = (cast(seconds, BigInteger) // step).label("bar")
    query = select(bar, events.c.code, _COUNT).where(period, events.c.kind == "call").group_by(bar, events.c.code)
    rows = connection.execute(query).all()
    numbers = range(min(row.bar for row in rows), max(row.bar for row in rows) + 1) if rows else ()
    bars = {number: Tally(time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(number * step))) for number in numbers}
    for number, outcome, count in rows:
        bars[number].add(outcome, count)
    return list(bars.values())


def _worst_first(tallies: Iterable[Tally]) -> list[Tally]:
    return sorted(tallies, key=lambda tally: (-tally.unsound, -tally.calls, tally.name))


def _commonest(counts: dict[str, int]) -> dict[str, int]:
    return dict(sorted(counts.items(), key=lambda item: (-item[1], item[0])))


_ENDS = func.min, func.max
_COUNT = cast(func.sum(events.c.count), BigInteger).label("n")
