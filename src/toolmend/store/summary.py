"""The report's figures, from counts of audit events. `toolmend report` and `toolmend replay` both end here."""

import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from msgspec import Struct, field

from toolmend.core.policy import Policy
from toolmend.core.tool import Tool
from toolmend.schema.toolset import Offer
from toolmend.store.outcomes import SEQUELS
from toolmend.wording.report import advice_for

EXAMPLES = 5
"""For each code and tool."""

_FINDINGS = ("repair", "correction", "question", "doubt", "observed")
_REPORTED_APART = ("call", "cost", "saving", "opinion", "opinion_usage", *_FINDINGS, *SEQUELS)
_STEPS = (60, 300, 900, 1800, 3600, 3 * 3600, 6 * 3600, 12 * 3600, 86400, 7 * 86400)
_BARS = 50


class Group(NamedTuple):
    kind: str
    code: str
    model: str
    tool: str
    path: str
    shadow: bool


class Example(Struct, frozen=True, omit_defaults=True):
    code: str
    tool: str
    fate: str
    """The call's verdict, `mended` if it runs with repairs, `text` if it is not read as one, or `observed`."""
    shadow: bool
    source: str = ""
    """A request's id, or a log's file and line."""
    conversation: str = ""
    model: str = ""
    words: str = ""
    """The user's latest."""
    call: str = ""
    evidence: str = ""
    result: str = ""
    """The call as mended, the facts for a second draft, or the question."""
    answer: str = ""
    """What the tool answered, where a log shows it."""


class Sums(Struct):
    """What a report is made from."""

    groups: Counter[Group] = field(default_factory=Counter)
    outcomes_at: Counter[tuple[int, str]] = field(default_factory=Counter)
    """Calls by time and outcome. A time may be rounded down to the minute, or to `step_for`."""
    examples: dict[tuple[str, str], list[Example]] = {}
    first: float | None = None
    last: float | None = None

    def wants_example(self, code: str, tool: str) -> bool:
        return len(self.examples.get((code, tool), ())) < EXAMPLES

    def add_example(self, example: Example) -> None:
        if self.wants_example(example.code, example.tool):
            self.examples.setdefault((example.code, example.tool), []).append(example)


class CallCounts(Struct):
    """Calls by outcome, for a model, a tool, a stretch of time or all of them."""

    name: str
    calls: int = 0
    sound: int = 0
    mended: int = 0
    corrected: int = 0
    asked: int = 0
    observed: int = 0
    unchecked: int = 0
    confirmations: int = 0
    """Not an outcome: a call that waits for a yes is also sound or mended."""
    findings: dict[str, int] = {}

    @property
    def unsound(self) -> int:
        return self.calls - self.sound

    def add(self, outcome: str, count: int) -> None:
        self.calls += count
        setattr(self, outcome, getattr(self, outcome) + count)


class Costs(Struct, frozen=True):
    """What enforcing has cost, or in shadow mode would have."""

    confirmations: int
    questions: int
    model_calls: int


class Recurring(Struct, frozen=True):
    kind: str
    code: str
    tool: str
    path: str
    count: int
    models: dict[str, int]


class CodeSummary(Struct, frozen=True):
    code: str
    count: int
    examples: list[Example]
    changed: int
    stood_by: int
    dropped: int
    """These three say what the model did when it was asked again."""


class Advice(Struct, frozen=True):
    tool: str
    count: int
    text: str


class TrailEvent(Struct, frozen=True):
    time: datetime
    request: str
    conversation: str
    kind: str
    code: str
    model: str
    tool: str
    path: str
    count: int


class Report(Struct, frozen=True):
    """Every list has the worst or the commonest first, but for `timeline` and `trail`."""

    first: datetime | None
    last: datetime | None
    total: CallCounts
    shadow_calls: int
    model_calls_saved: int
    costs: Costs
    models: list[CallCounts]
    tools: list[CallCounts]
    codes: list[CodeSummary]
    findings: list[Recurring]
    advice: list[Advice]
    step_seconds: int
    timeline: list[CallCounts]
    """Each is named by its start, in ISO 8601."""
    events: dict[str, dict[str, int]]
    """Approvals, fallbacks, limits and healed histories, by code."""
    opinions: dict[str, int]
    """The second opinion's answers."""
    opinion_usage: dict[str, int]
    trail: Sequence[TrailEvent]
    """For one request or conversation: its events, in order."""


def summarise(sums: Sums, policy: Policy, trail: Sequence[TrailEvent] = ()) -> Report:
    by_kind: dict[str, Counter[str]] = defaultdict(Counter)
    for group, count in sums.groups.items():
        by_kind[group.kind][group.code] += count
    total, models, tools = _tallies(sums.groups)
    findings = _recurring(sums.groups)
    first, last = (None if end is None else datetime.fromtimestamp(int(end), UTC) for end in (sums.first, sums.last))
    codes = [
        CodeSummary(code, count, _examples(sums, code), *(by_kind[sequel][code] for sequel in SEQUELS))
        for code, count in total.findings.items()
    ]
    return Report(
        first=first,
        last=last,
        total=total,
        shadow_calls=sum(count for group, count in sums.groups.items() if group.kind == "call" and group.shadow),
        model_calls_saved=by_kind["saving"].total(),
        costs=Costs(*(by_kind["cost"][code] for code in ("confirmation", "question", "model_call"))),
        models=models,
        tools=tools,
        codes=codes,
        findings=findings,
        advice=_advice(findings, policy),
        step_seconds=step_for(sums),
        timeline=_timeline(sums),
        events={kind: _commonest(by_kind[kind]) for kind in sorted(by_kind) if kind not in _REPORTED_APART},
        opinions=_commonest(by_kind["opinion"]),
        opinion_usage=_commonest(by_kind["opinion_usage"]),
        trail=trail,
    )


def step_for(sums: Sums) -> int:
    """Seconds in one bar of the timeline."""
    span = (sums.last or 0) - (sums.first or 0)
    return next((step for step in _STEPS if span < step * _BARS), 86400 * (int(span / 86400 / _BARS) + 1))


def _tallies(groups: Mapping[Group, int]) -> tuple[CallCounts, list[CallCounts], list[CallCounts]]:
    total = CallCounts("all")
    models: dict[str, CallCounts] = {}
    tools: dict[str, CallCounts] = {}
    for (kind, code, model, tool, _, _), count in groups.items():
        if kind not in ("call", *_FINDINGS) and (kind, code) != ("cost", "confirmation"):
            continue
        for tally in total, models.setdefault(model, CallCounts(model)), tools.setdefault(tool, CallCounts(tool)):
            if kind == "call":
                tally.add(code, count)
            elif kind == "cost":
                tally.confirmations += count
            else:
                tally.findings[code] = tally.findings.get(code, 0) + count
    for tally in total, *models.values(), *tools.values():
        tally.findings = _commonest(tally.findings)
    return total, _worst_first(models.values()), _worst_first(tools.values())


def _recurring(groups: Mapping[Group, int]) -> list[Recurring]:
    places: dict[tuple[str, str, str, str], Counter[str]] = defaultdict(Counter)
    for group, count in groups.items():
        if group.kind in _FINDINGS:
            places[group.kind, group.code, group.tool, group.path][group.model] += count
    found = [Recurring(*place, models.total(), _commonest(models)) for place, models in sorted(places.items())]
    return sorted(found, key=lambda one: -one.count)


def _examples(sums: Sums, code: str) -> list[Example]:
    """The tools take turns, so that the first few show the most."""
    of_tools = [kept for (own, _), kept in sorted(sums.examples.items()) if own == code]
    return [kept[at] for at in range(EXAMPLES) for kept in of_tools if at < len(kept)]


def _advice(findings: Iterable[Recurring], policy: Policy) -> list[Advice]:
    counts: Counter[tuple[str, str]] = Counter()
    for one in findings:
        plugin, _, name = one.tool.rpartition(".")
        declared = Offer(Tool(name, plugin=plugin), one.tool, one.tool, "", policy).policy
        if text := advice_for(one.code, one.path, policy, declared):
            counts[one.tool, text] += one.count
    return [Advice(tool, count, text) for (tool, text), count in counts.most_common()]


def _timeline(sums: Sums) -> list[CallCounts]:
    step = step_for(sums)
    numbers = [second // step for second, _ in sums.outcomes_at]
    span = range(min(numbers), max(numbers) + 1) if numbers else ()
    bars = {number: CallCounts(time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(number * step))) for number in span}
    for (second, outcome), count in sums.outcomes_at.items():
        bars[second // step].add(outcome, count)
    return list(bars.values())


def _worst_first(tallies: Iterable[CallCounts]) -> list[CallCounts]:
    return sorted(tallies, key=lambda tally: (-tally.unsound, -tally.calls, tally.name))


def _commonest(counts: Mapping[str, int]) -> dict[str, int]:
    return dict(sorted(counts.items(), key=lambda item: (-item[1], item[0])))
