"""One proposal through the pipeline: align it with its tool, check its meaning, decide."""

from collections.abc import Sequence
from typing import Any

from msgspec import structs

from toolmend.core.call import Call, Proposal
from toolmend.core.finding import Finding, Kind
from toolmend.core.language import Language
from toolmend.core.limits import MAX_FINDINGS
from toolmend.core.values import ABSENT, with_values
from toolmend.meaning import Checks
from toolmend.meaning.scene import Scene
from toolmend.repair.align import align
from toolmend.repair.envelope import named_arguments
from toolmend.repair.faults import find_faults
from toolmend.verdict import Told, decide, is_applied
from toolmend.wording.findings import correction, question

_ONLY_FORM = {Kind.FORM}
_PAST_LIMIT = ("too_many_repairs", "too_intricate")
_SPELLING_ONLY = frozenset({"key_form", "value_type", "value_wrapped", "value_for_list", "value_numeral"})
"""Repairs that say nothing about whether a value is right, so that it may still be doubted."""


def judge(call_id: str, proposal: Proposal, scene: Scene, checks: Checks, cut: bool) -> Call:
    """The call that `proposal` comes to. A sound one never becomes a `_Case`."""
    offer, arguments = scene.offer, proposal.arguments
    schema = offer.schema
    repairs = proposal.findings
    is_plain = type(arguments) is dict and not proposal.positional
    is_plain = is_plain and (not repairs or {repair.kind for repair in repairs} == _ONLY_FORM)
    if not (is_plain and schema.is_valid(arguments) and schema.declares_all(arguments)):
        return _Case(proposal, scene).mend(checks, cut).call(call_id)
    for at, check in enumerate(checks.resolving + checks.judging):
        if found := check(scene, arguments):
            return _Case(proposal, scene).check(checks, at, found).call(call_id)
    return Call(call_id, offer.name, arguments, decide((), offer), offer.tool, proposal.index, repairs)


class _Case:
    """A call about which something was found."""

    def __init__(self, proposal: Proposal, scene: Scene) -> None:
        self._proposal, self._scene = proposal, scene
        self._arguments: Any = proposal.arguments
        self._repairs: list[Finding] = []
        self._problems: list[Finding] = []
        self._stood_by: list[Finding] = []
        self._versions = [proposal.arguments]
        self._told: Told | None = None
        self._file(proposal.findings)

    def mend(self, checks: Checks, cut: bool) -> "_Case":
        offer = self._scene.offer
        if any(problem.kind is Kind.FAULT for problem in self._problems):
            return self
        self._arguments, found = named_arguments(self._proposal, offer, cut=cut)
        self._file(found)
        if self._arguments is ABSENT:
            return self
        schema = offer.schema
        if not (schema.is_valid(self._arguments) and schema.declares_all(self._arguments)):
            self._arguments, found = align(self._arguments, schema.root, self._was_said)
            self._file(found)
        # A correction that is already full gains nothing from more checks, which are slow on a flood of mistakes.
        is_full = len(self._problems) >= MAX_FINDINGS or any(one.code in _PAST_LIMIT for one in self._problems)
        return self if is_full else self.check(checks)

    def check(self, checks: Checks, start: int = -1, first: Sequence[Finding] = ()) -> "_Case":
        """Check meaning. The checks before `start` are known to find nothing, and the one there found `first`."""
        scene = self._scene
        for at, check in enumerate(checks.resolving):
            if at >= start:
                self._resolve(first if at == start else check(scene, self._arguments))
        if not scene.offer.schema.is_valid(self._arguments):
            self._add_faults()
            return self
        for at, check in enumerate(checks.judging, len(checks.resolving)):
            if at >= start:
                self._file(self._unexplained(first if at == start else check(scene, self._arguments)))
        return self

    def call(self, call_id: str) -> Call:
        offer, problems = self._scene.offer, self._problems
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
            if is_applied(finding, self._scene.offer):
                self._repairs.append(finding)
            elif finding.kind is Kind.DOUBT and self._stands_by(finding):
                self._stood_by.append(finding)
            else:
                self._problems.append(finding)

    def _resolve(self, findings: Sequence[Finding]) -> None:
        """Apply repairs of meaning, suggested ones too, so that later checks see the call as it would be."""
        changes = {}
        for finding in findings:
            suggested = finding.kind is Kind.INFERRED and not is_applied(finding, self._scene.offer)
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
        for fault in find_faults(self._arguments, self._scene.offer.schema):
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
            if one.kind is not Kind.DOUBT or explained.isdisjoint(one.path[:end] for end in range(len(one.path) + 1))
        ]

    def _is_optional(self, problem: Finding) -> bool:
        """Whether the call would be valid if the model ignored this finding."""
        if problem.kind is not Kind.INFERRED:
            return problem.kind is Kind.DOUBT
        if not problem.path or problem.before is ABSENT:
            return (
                bool(problem.path) and problem.path[-1] not in self._scene.offer.schema.at(problem.path[:-1]).required
            )
        return self._scene.offer.schema.at(problem.path).accepts(problem.before)

    def _stands_by(self, finding: Finding) -> bool:
        return self._history.stands_by(finding, self._language, self._arguments, *self._versions)

    def _was_said(self, text: str) -> bool:
        return text.casefold() in self._scene.conversation.request.casefold()

    @property
    def _history(self) -> Told:
        if self._told is None:
            self._told = Told(self._scene.conversation, self._scene.offer, self._scene.toolset)
        return self._told

    @property
    def _language(self) -> Language:
        return self._scene.conversation.language_under(self._scene.policy)
