"""What was done to a reply, as response headers. They hold counts and codes, never a value."""

from collections.abc import Sequence
from urllib.parse import quote

from toolmend.core.call import Verdict
from toolmend.core.finding import Finding
from toolmend.turn.records import Outcome
from toolmend.wire import Wire

_MOST_CODES = 20


def headers_for(outcomes: Sequence[Outcome], healing: Sequence[Finding]) -> dict[str, str]:
    codes = [finding.code for findings in (healing, *(one.findings for one in outcomes)) for finding in findings]
    headers = {"x-toolmend-findings": ",".join(list(dict.fromkeys(codes))[:_MOST_CODES])} if codes else {}
    if outcomes:
        headers["x-toolmend-outcome"] = ",".join(dict.fromkeys(map(_name, outcomes)))
        headers["x-toolmend-repairs"] = str(sum(len(call.repairs) for one in outcomes for call in one.calls))
        headers["x-toolmend-corrections"] = str(sum(max(one.requests - 1, 0) for one in outcomes))
    if fallback := next((one.model for one in outcomes if one.is_fallback), None):
        headers["x-toolmend-fallback"] = quote(fallback, safe="/:@")
    return headers


def comment_for(wire: Wire, headers: dict[str, str]) -> bytes:
    """A stream's headers have gone before there is anything to say, so it gets a comment, if its SDK takes one."""
    if wire.form == "gemini":
        return b""
    return "".join(f": {name}: {value}\n" for name, value in headers.items()).encode() + b"\n"


def _name(outcome: Outcome) -> str:
    if outcome.claim:
        return "approved" if outcome.calls else "not_approved"
    if outcome.question:
        return Verdict.CONFIRM if outcome.approval else Verdict.ASK
    return Verdict.RUN if outcome.calls else "text"
