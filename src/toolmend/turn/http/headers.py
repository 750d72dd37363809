"""What was done to a reply, as response headers. They hold ids, counts and codes, never a value."""

from collections.abc import Sequence
from functools import reduce
from urllib.parse import quote

from toolmend.core.call import Verdict
from toolmend.core.finding import Finding
from toolmend.core.values import Json
from toolmend.turn.outcome import Outcome
from toolmend.wire.codec import encode
from toolmend.wire.usage import added

_MOST_CODES = 20


def headers_for(outcomes: Sequence[Outcome], healing: Sequence[Finding]) -> dict[str, str]:
    codes = [finding.code for findings in (healing, *(one.findings for one in outcomes)) for finding in findings]
    headers = {"x-toolmend-findings": ",".join(list(dict.fromkeys(codes))[:_MOST_CODES])} if codes else {}
    if outcomes:
        headers["x-toolmend-outcome"] = ",".join(dict.fromkeys(map(_name, outcomes)))
        headers["x-toolmend-repairs"] = str(sum(len(call.repairs) for one in outcomes for call in one.calls))
        headers["x-toolmend-corrections"] = str(sum(max(one.requests - 1, 0) for one in outcomes))
    if waiting := [one.approval.id for one in outcomes if one.approval and one.question]:
        headers["x-toolmend-approval"] = ",".join(waiting)
    if fallback := next((one.model for one in outcomes if one.is_fallback), None):
        headers["x-toolmend-fallback"] = quote(fallback, safe="/:@")
    if counts := opinion_counts(outcomes):
        headers["x-toolmend-opinion-usage"] = encode(counts).decode()
    return headers


def opinion_counts(outcomes: Sequence[Outcome]) -> dict[str, int]:
    """The reviewing model's tokens, under the provider's names for them."""
    usage: Json = reduce(added, [one.opinion_usage for one in outcomes if one.opinion_usage], {})
    return {name: count for name, count in usage.items() if name.isascii() and isinstance(count, int)}


def _name(outcome: Outcome) -> str:
    if outcome.claim:
        return "approved" if outcome.calls else "not_approved"
    if outcome.question:
        return Verdict.CONFIRM if outcome.approval else Verdict.ASK
    return Verdict.RUN if outcome.calls else "text"
