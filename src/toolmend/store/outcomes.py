"""What a review comes to, in the audit's terms. The audit records this, and `toolmend replay` adds it up."""

from collections.abc import Iterator

from toolmend.core.call import Call, Review, Verdict
from toolmend.core.event import EventKind
from toolmend.core.finding import Finding, Kind
from toolmend.core.values import value_at
from toolmend.store.redaction import path_label, root_of, tool_label

OUTCOMES = ("sound", "mended", "corrected", "asked", "observed", "unchecked")
SEQUELS = ("changed", "stood_by", "dropped")
"""What the model did when it was asked again: another call, the same again, or words alone."""

_HELD_BACK = {Verdict.RETRY: "corrected", Verdict.ASK: "asked"}
_COSTS = {Verdict.ASK: "question", Verdict.RETRY: "model_call", Verdict.CONFIRM: "confirmation"}
"""The first that any call of a reply has is the whole reply's."""


def outcome_of(call: Call) -> str:
    if held_back := _HELD_BACK.get(_verdict(call)):
        return held_back
    if any(one.code == "unchecked" for one in call.observed):
        return "unchecked"
    return "mended" if call.repairs else "observed" if call.observed else "sound"


def fate_of(call: Call | None) -> str:
    """As an example or a comparison names it."""
    if call is None:
        return "text"
    return "mended" if _verdict(call) is Verdict.RUN and call.repairs else _verdict(call).value


def counts_of(review: Review) -> Iterator[tuple[str, str, str]]:
    """Kind, code and tool: each call's outcome, what the reply cost, and whether its repairs saved a model call."""
    calls = review.calls + review.withheld
    for call in calls:
        yield "call", outcome_of(call), tool_label(call.tool)
    verdicts = {_verdict(call): call for call in reversed(calls)}
    if costly := next((verdict for verdict in _COSTS if verdict in verdicts), None):
        yield "cost", _COSTS[costly], tool_label(verdicts[costly].tool)
    if costly not in _HELD_BACK and any(call.repairs for call in calls):
        yield "saving", "model_call", ""


def findings_of(call: Call) -> dict[tuple[EventKind, str, str], Finding]:
    """By kind, code and place, so that the same repair to each item of a list counts once."""
    if not call.findings:
        return {}
    of_problems: EventKind = "correction" if _verdict(call) in _HELD_BACK else "doubt"
    kinds: list[tuple[EventKind, Finding]] = [("repair", one) for one in call.repairs]
    kinds += [("question" if one.kind is Kind.QUESTION else of_problems, one) for one in call.problems]
    kinds += [("observed", one) for one in call.observed]
    root = root_of(call.tool)
    return {(kind, one.code, path_label(one.path, root)): one for kind, one in kinds}


def sequels_of(earlier: Review, later: Review) -> Iterator[tuple[str, str, str, str]]:
    """Sequel, code, tool and place, for each finding that sent a call of `earlier` back."""
    for call in earlier.calls:
        for (kind, code, path), finding in findings_of(call).items():
            if kind == "correction":
                is_repeated = any(_repeats(again, call, finding) for again in later.calls)
                sequel = "stood_by" if is_repeated else "changed" if later.calls else "dropped"
                yield sequel, code, tool_label(call.tool), path


def _repeats(again: Call, call: Call, finding: Finding) -> bool:
    place = finding.path
    has_it = any((one.code, one.path, one.before) == (finding.code, place, finding.before) for one in again.problems)
    return has_it and again.name == call.name and value_at(again.arguments, place) == value_at(call.arguments, place)


def _verdict(call: Call) -> Verdict:
    return call.shadowed or call.verdict
