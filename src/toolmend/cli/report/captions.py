"""What the terminal and the page both say."""

from collections.abc import Iterable, Iterator
from datetime import tzinfo
from itertools import islice

from msgspec import Struct

from toolmend.replay.results import Change
from toolmend.store.summary import CallCounts, CodeSummary, Example, Report

NO_TOOL = "(no known tool)"
NO_MODEL = "(not named)"
PRIVATE = "This page holds your users' words. Share it as you would share the logs."

_EVENTS = {"approval": "Approvals", "fallback": "Fallbacks", "limit": "Limits reached", "history": "Histories healed"}
_FATES = {
    "run": "runs as sent",
    "mended": "runs, mended",
    "confirm": "waits for a yes",
    "retry": "goes back to the model",
    "ask": "goes to the user",
    "text": "stays text",
    "observed": "is not affected by this finding",
}


class Comparison(Struct, frozen=True):
    against: str
    changes: list[Change]


class View(Struct, frozen=True):
    report: Report
    zone: tzinfo
    comparison: Comparison | None = None
    is_replay: bool = False

    @property
    def title(self) -> str:
        return "toolmend replay" if self.is_replay else "toolmend report"

    @property
    def holds_words(self) -> bool:
        return self.is_replay or any(code.examples for code in self.report.codes)

    @property
    def emptiness(self) -> str:
        """What to say if there is nothing to show."""
        if self.is_replay:
            return "" if self.report.total.calls else "The logs were read, and no reply in them holds a tool call."
        return "" if self.report.first else "Nothing was recorded that fits."

    @property
    def period(self) -> str:
        report = self.report
        ends = [f"{end.astimezone(self.zone):%Y-%m-%d %H:%M}" for end in (report.first, report.last) if end]
        span = f"{' to '.join(ends)}, {self.zone}. " if ends else ""
        if self.is_replay:
            return f"{span}What would have happened, had toolmend been enforcing."
        shadow = f"{share(report.shadow_calls, report.total.calls)} of calls were in shadow mode, and only observed."
        return span + shadow if report.shadow_calls else span.strip()


def headline(report: Report) -> list[tuple[str, str, str]]:
    """Each figure, with its label and a remark."""
    total, costs = report.total, report.costs
    would = report.shadow_calls == total.calls > 0
    figures = [
        (total.calls, "calls", f"{share(total.sound, total.calls)} sound"),
        (total.mended, "mended", f"{share(total.mended, total.calls)} repaired in place"),
        (total.corrected, "corrected", f"{share(total.corrected, total.calls)} back to the model"),
        (total.asked, "asked", f"in {costs.questions:,} questions to the user" if costs.questions else "no question"),
        (costs.confirmations, "confirmations", "would wait for a yes" if would else "waited for a yes"),
        (costs.model_calls, "extra model calls", f"{report.model_calls_saved:,} {'would be ' * would}saved by repairs"),
    ]
    figures += [(total.observed, "observed", "with findings that changed nothing")] * bool(total.observed)
    figures += [(total.unchecked, "unchecked", "passed without a schema")] * bool(total.unchecked)
    return [(f"{count:,}", label, remark) for count, label, remark in figures]


def sequel(code: CodeSummary) -> str:
    if not (asked := code.changed + code.stood_by + code.dropped):
        return ""
    counts = {"changed the call": code.changed, "stood by it": code.stood_by, "made no call": code.dropped}
    shares = ", ".join(f"{share(count, asked)} {what}" for what, count in counts.items() if count)
    return f"Of {asked:,} asked again: {shares}"


def parts(example: Example) -> list[tuple[str, str]]:
    fate = f"The call {_FATES[example.fate]}{':' if example.result else '.'}" if example.fate else ""
    if example.fate == "retry" and example.result:
        fate = "The model makes a second draft, with the note:"
    labelled = {
        "User": example.words,
        "Call": example.call,
        "Evidence": example.evidence,
        "If enforced"
        if example.shadow and example.fate != "observed"
        else "Outcome": f"{fate} {example.result}".strip(),
        "Tool said": example.answer,
        "From": " · ".join(filter(None, [example.source, example.conversation, example.model])),
    }
    return [(label, text) for label, text in labelled.items() if text]


def shift(change: Change) -> str:
    return f"{_FATES[change.before]} → {_FATES[change.after]}"


def comparison_title(comparison: Comparison, report: Report) -> str:
    changed = sum(change.count for change in comparison.changes)
    return f"With {comparison.against}, {changed:,} of {report.total.calls:,} calls would fare otherwise"


def other_events(report: Report) -> Iterator[tuple[str, dict[str, int]]]:
    opinion = {"Second opinions": report.opinions, "Second opinions' usage": report.opinion_usage}
    titled = {_EVENTS.get(kind, kind): counts for kind, counts in report.events.items()} | opinion
    return ((title, counts) for title, counts in titled.items() if counts)


def trail(view: View) -> Iterator[tuple[str, ...]]:
    for one in view.report.trail:
        code = one.code if one.count == 1 else f"{one.code} ({one.count:,})"
        place = f"{one.tool} {one.path}".strip()
        yield f"{one.time.astimezone(view.zone):%m-%d %H:%M:%S}", one.request, one.kind, code, place, one.conversation


def share(part: int, whole: int) -> str:
    """Rounded, but never to all or to none."""
    if part in (0, whole):
        return "100%" if part else "0%"
    return "<0.1%" if part * 1000 < whole else f"{min(part / whole, 0.999):.1%}"


def mostly(tally: CallCounts, count: int) -> Iterable[str]:
    return islice(tally.findings, count)


def every(seconds: int) -> str:
    size, unit = next(pair for pair in ((86400, "day"), (3600, "hour"), (60, "minute")) if seconds % pair[0] == 0)
    return unit if seconds == size else f"{seconds // size} {unit}s"
