"""One proposal through the pipeline: align it with its tool, check its meaning, decide."""

from collections.abc import Sequence
from typing import Any

from msgspec import structs

from toolmend.checks import built_in
from toolmend.checks.base import Check, PendingCall, Stage
from toolmend.core.call import Call, Proposal
from toolmend.core.finding import Finding, Kind
from toolmend.core.limits import MAX_FINDINGS
from toolmend.core.values import ABSENT, with_values
from toolmend.languages import Language
from toolmend.repair.align import align
from toolmend.repair.envelope import named_arguments
from toolmend.repair.faults import find_faults
from toolmend.review.verdict import Told, decide, is_applied
from toolmend.schema.toolset import Offer
from toolmend.seen import Seen
from toolmend.wording.findings import correction, question

_DOUBTS = (Kind.DOUBT, Kind.CONTRADICTION)
_PAST_LIMIT = ("too_many_repairs", "too_intricate")
_SPELLING_ONLY = frozenset({"key_form", "value_type", "value_wrapped", "value_for_list", "value_numeral"})
"""Repairs that say nothing about whether a value is right, so that it may still be doubted."""


class Plan:
    """The checks that concern one tool."""

    def __init__(self, offer: Offer) -> None:
        self.offer = offer
        self._all = [check for check in built_in() if check.applies is None or check.applies(offer)]
        self._at_first = [check for check in self._all if not check.after_calls]

    def checks(self, seen: Seen) -> Sequence[Check]:
        is_first = len(seen.proposals) < 2 and not any(message.calls for message in seen.conversation.messages)
        return self._at_first if is_first else self._all


def judge(call_id: str, proposal: Proposal, plan: Plan, seen: Seen, cut: bool) -> Call:
    """The call that `proposal` comes to."""
    case = _Case(proposal, plan.offer, seen)
    if case.mend(cut):
        case.check(plan.checks(seen))
    return case.call(call_id)


class _Case:
    def __init__(self, proposal: Proposal, offer: Offer, seen: Seen) -> None:
        self._proposal, self._offer, self._seen = proposal, offer, seen
        self._arguments: Any = proposal.arguments
        self._repairs: list[Finding] = []
        self._problems: list[Finding] = []
        self._stood_by: list[Finding] = []
        self._versions = [proposal.arguments]
        self._told: Told | None = None
        self._file(proposal.findings)

    def mend(self, cut: bool) -> bool:
        """Mend the form. Returns whether there is any use in checking the meaning."""
        offer = self._offer
        if any(problem.kind is Kind.FAULT for problem in self._problems):
            return False
        self._arguments, found = named_arguments(self._proposal, offer, cut=cut)
        self._file(found)
        if self._arguments is ABSENT:
            return False
        schema = offer.schema
        if not (schema.is_valid(self._arguments) and schema.declares_all(self._arguments)):
            self._arguments, found = align(self._arguments, schema.root, self._was_said)
            self._file(found)
        # A correction that is already full gains nothing from more checks, which are slow on a flood of mistakes.
        return len(self._problems) < MAX_FINDINGS and not any(one.code in _PAST_LIMIT for one in self._problems)

    def check(self, checks: Sequence[Check]) -> None:
        call = PendingCall(self._offer, self._arguments)
        for check in checks:
            if check.stage is not Stage.VALID and (found := list(check.run(call, self._seen) or ())):
                self._resolve(found)
                call = PendingCall(self._offer, self._arguments)
        if not self._offer.schema.is_valid(self._arguments):
            self._add_faults()
            return
        for check in checks:
            if check.stage is Stage.VALID and (found := list(check.run(call, self._seen) or ())):
                self._file(self._unexplained(found))

    def call(self, call_id: str) -> Call:
        offer, problems = self._offer, self._problems
        verdict = decide(problems, offer)
        told = asked = None
        if problems:
            may_insist = all(self._is_optional(problem) for problem in problems)
            is_misnamed = any(problem.code == "name_guess" for problem in problems)
            name = self._proposal.name if is_misnamed else offer.legal_name
            told = correction(name, problems, self._language, may_insist=may_insist)
            asked = question(problems, self._language) or None
        arguments = None if self._arguments is ABSENT else self._arguments
        findings = tuple(self._repairs), (*problems, *self._stood_by)
        return Call(call_id, offer.name, arguments, verdict, offer.tool, self._proposal.index, *findings, told, asked)

    def _file(self, findings: Sequence[Finding]) -> None:
        for finding in findings:
            if is_applied(finding, self._offer):
                self._repairs.append(finding)
            elif finding.kind in _DOUBTS and self._stands_by(finding):
                self._stood_by.append(finding)
            else:
                self._problems.append(finding)

    def _resolve(self, findings: Sequence[Finding]) -> None:
        """Apply repairs of meaning, suggested ones too, so that later checks see the call as it would be."""
        changes = {}
        for finding in findings:
            suggested = finding.kind is Kind.INFERRED and not is_applied(finding, self._offer)
            if suggested and self._is_optional(finding) and self._stands_by(finding):
                self._stood_by.append(finding)
                continue
            if finding.kind in (Kind.FORM, Kind.INFERRED):
                changes[finding.path] = finding.after
            self._file([finding])
        if changes:
            self._versions.append(self._arguments)
            self._arguments = with_values(self._arguments, changes)

    def _add_faults(self) -> None:
        for fault in find_faults(self._arguments, self._offer.schema):
            if not any(one.path == fault.path and one.kind in (Kind.FAULT, Kind.QUESTION) for one in self._problems):
                self._problems.append(fault)
        for at, problem in enumerate(self._problems):
            if problem.code.startswith("missing_value") and self._history.of(problem, self._language):
                self._problems[at] = structs.replace(problem, kind=Kind.QUESTION)

    def _unexplained(self, findings: Sequence[Finding]) -> list[Finding]:
        """A value that toolmend put there, or has already questioned, needs no second doubt."""
        earlier = self._repairs + self._problems + self._stood_by
        explained = {one.path for one in earlier if one.path and one.code not in _SPELLING_ONLY}
        return [
            one
            for one in findings
            if one.kind not in _DOUBTS or explained.isdisjoint(one.path[:end] for end in range(len(one.path) + 1))
        ]

    def _is_optional(self, problem: Finding) -> bool:
        """Whether the call would be valid if the model ignored this finding."""
        if problem.kind is not Kind.INFERRED:
            return problem.kind in _DOUBTS
        if not problem.path or problem.before is ABSENT:
            return bool(problem.path) and problem.path[-1] not in self._offer.schema.at(problem.path[:-1]).required
        return self._offer.schema.at(problem.path).accepts(problem.before)

    def _stands_by(self, finding: Finding) -> bool:
        return self._history.stands_by(finding, self._language, self._arguments, *self._versions)

    def _was_said(self, text: str) -> bool:
        return text.casefold() in self._seen.conversation.request.casefold()

    @property
    def _history(self) -> Told:
        if self._told is None:
            self._told = Told(self._seen.conversation, self._offer, self._seen.toolset)
        return self._told

    @property
    def _language(self) -> Language:
        return self._seen.conversation.language_under(self._seen.policy)
