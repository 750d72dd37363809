"""Proposals, with the findings of those who read them."""

from collections.abc import Iterable
from typing import Any

from toolmend.core.call import Proposal
from toolmend.core.finding import Finding, Kind
from toolmend.core.values import ABSENT

IN_PROSE = (Finding("call_in_prose", Kind.INFERRED),)
"""For a call that may only be shown, and not made."""

_KINDS = {"json_unquoted": Kind.INFERRED}
"""A bare word may be text, or a variable that the model took to be defined. Other repairs are of form."""


def as_findings(repairs: Iterable[str], before: Any, after: Any, calls: int = 1) -> tuple[Finding, ...]:
    """Text that several `calls` share is left out, or their records would grow with the square of its length."""
    before = before if calls <= 1 else ABSENT
    return tuple([Finding(code, _KINDS.get(code, Kind.FORM), (), "", before, after) for code in repairs])


def with_findings(call: Proposal, findings: tuple[Finding, ...], index: int | None = None) -> Proposal:
    return Proposal(call.name, call.arguments, findings + call.findings, index, call.positional)


def faulty(name: str, code: str, evidence: str = "") -> Proposal:
    return Proposal(name, ABSENT, (Finding(code, Kind.FAULT, evidence=evidence),))
