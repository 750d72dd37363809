"""One proposal through the pipeline: mend its form, run the checks, and hand the findings to a `Ruling`."""

from collections.abc import Iterable
from typing import Any

from msgspec import Struct, structs

from toolmend.checks import built_in
from toolmend.checks.base import Check, CheckFunction, PendingCall, Stage
from toolmend.checks.custom import custom_checks
from toolmend.core.call import Call, Proposal, Verdict
from toolmend.core.finding import Finding, Kind
from toolmend.core.limits import MAX_FINDINGS
from toolmend.core.policy import Effect
from toolmend.core.values import ABSENT, Path, value_at, with_values
from toolmend.repair.align import align
from toolmend.repair.envelope import named_arguments
from toolmend.repair.faults import find_faults
from toolmend.review.verdict import DOUBTS, Ruling
from toolmend.schema.parameters import Parameter, parameter_at
from toolmend.schema.toolset import Offer
from toolmend.seen import Seen

_PAST_LIMIT = ("too_many_repairs", "too_intricate")
_SPELLING_ONLY = frozenset({"key_form", "value_type", "value_wrapped", "value_for_list", "value_numeral"})
"""Repairs that say nothing about whether a value is right, so that it may still be doubted."""


class _Stages(Struct, frozen=True):
    repairing: list[CheckFunction]
    judging: list[CheckFunction]
    """Those that need valid arguments."""


class Plan:
    """The checks that concern one tool. Raises `DefinitionError` if what is declared does not fit the tool."""

    def __init__(self, offer: Offer) -> None:
        self.offer = offer
        checks = [one for one in (*built_in(), *custom_checks(offer.settings)) if not one.applies or one.applies(offer)]
        self._all = _by_stage(checks)
        self._for_a_first_call = _by_stage([one for one in checks if not one.after_calls])

    def checks(self, seen: Seen) -> _Stages:
        for message in seen.conversation.messages:
            if message.calls:
                return self._all
        return self._all if len(seen.proposals) > 1 else self._for_a_first_call


def _by_stage(checks: list[Check]) -> _Stages:
    checks = sorted(checks, key=lambda one: one.stage)
    return _Stages(
        [one.run for one in checks if one.stage < Stage.VALID],
        [one.run for one in checks if one.stage >= Stage.VALID],
    )


def judge(call_id: str, proposal: Proposal, plan: Plan, seen: Seen, cut: bool) -> Call:
    offer = plan.offer
    ruling, name = Ruling(offer, seen, proposal.arguments), offer.legal_name
    arguments, is_valid = _mend(proposal, offer, ruling, cut)
    if is_valid is not None:
        arguments = _check(PendingCall(offer, arguments), is_valid, plan.checks(seen), seen, ruling)
    if ruling.problems and any(problem.code == "name_guess" for problem in ruling.problems):
        name = proposal.name
    arguments = None if arguments is ABSENT else arguments
    return ruling.call(Call(call_id, offer.name, arguments, Verdict.RUN, offer.tool, proposal.index), name)


def _mend(proposal: Proposal, offer: Offer, ruling: Ruling, cut: bool) -> tuple[Any, bool | None]:
    """The arguments, and whether they were valid as sent. That is None if there is no use in checking them."""
    if proposal.findings:
        ruling.file_form(proposal.findings)
        if ruling.problems and any(problem.kind is Kind.FAULT for problem in ruling.problems):
            return proposal.arguments, None
    arguments, found = named_arguments(proposal, offer, cut=cut)
    if found:
        ruling.file_form(found)
    if arguments is ABSENT:
        return arguments, None
    schema = offer.schema
    if schema.needs_no_repair(arguments):
        return arguments, True
    arguments, found = align(arguments, schema.root)
    ruling.file_form(_unless_instead(one, arguments, offer) for one in found)
    ruling.versions.append(arguments)
    # A correction that is already full gains nothing from more checks, which are slow on a flood of mistakes.
    is_full = len(ruling.problems) >= MAX_FINDINGS or any(one.code in _PAST_LIMIT for one in ruling.problems)
    return arguments, None if is_full else False


def _unless_instead(finding: Finding, arguments: Any, offer: Offer) -> Finding:
    """An unknown key beside a parameter that was left out may be meant for it.

    A write must not then run with no known argument at all, nor past a rule that skips what is absent.
    """
    if finding.code != "key_undeclared" or offer.effect is Effect.READ or finding.before in (None, "", [], {}):
        return finding
    node, given = offer.schema.at(finding.path[:-1]), value_at(arguments, finding.path[:-1])
    left_out = node.properties.keys() - given.keys() if type(given) is dict and node.is_form else ()
    is_instead = left_out and (offer.policy.rules or len(left_out) == len(node.properties))
    return structs.replace(finding, kind=Kind.FAULT) if is_instead else finding


def _check(call: PendingCall, is_valid: bool, checks: _Stages, seen: Seen, ruling: Ruling) -> Any:
    """Returns the arguments with the checks' repairs, suggested ones too."""
    offer = call.offer
    for run in checks.repairing:
        changes = {}
        for finding in run(call, seen) or ():
            if ruling.file(_unless_valid(finding, offer)):
                changes[finding.path] = finding.after
        if changes:
            call, is_valid = PendingCall(offer, with_values(call.arguments, changes)), False
            ruling.versions.append(call.arguments)
    if not (is_valid or offer.schema.is_valid(call.arguments)):
        _file_faults(find_faults(call.arguments, offer.schema), ruling)
        return call.arguments
    for run in checks.judging:
        if findings := run(call, seen):
            for finding in _unexplained(findings, ruling):
                ruling.file(finding)
    return call.arguments


def _unless_valid(finding: Finding, offer: Offer) -> Finding:
    """A valid value is never overwritten on a guess, whatever a check says: its repair becomes a contradiction."""
    is_change = finding.kind is Kind.INFERRED and finding.path and finding.before is not ABSENT
    if is_change and _is_valid(finding.before, parameter_at(offer, finding.path), finding.path):
        return structs.replace(finding, kind=Kind.CONTRADICTION)
    return finding


def _is_valid(value: Any, parameter: Parameter, path: Path) -> bool:
    """Whether it fits the schema, and any layout that the description prescribes."""
    node, layout = parameter.item if isinstance(path[-1], int) else parameter.node, parameter.layout
    return node.accepts(value) and not (layout and layout.is_declared and not layout.fits(value))


def _file_faults(faults: Iterable[Finding], ruling: Ruling) -> None:
    for fault in faults:
        if not any(one.path == fault.path and one.kind in (Kind.FAULT, Kind.QUESTION) for one in ruling.problems):
            ruling.file(fault)
    ruling.ask_for_what_is_still_missing()


def _unexplained(findings: Iterable[Finding], ruling: Ruling) -> list[Finding]:
    """A value that toolmend put there, or has already questioned, needs no second doubt."""
    if not (findings := list(findings)):
        return findings
    explained = {one.path for one in ruling.findings if one.path and one.code not in _SPELLING_ONLY}
    return [
        one
        for one in findings
        if one.kind not in DOUBTS or explained.isdisjoint(one.path[:end] for end in range(len(one.path) + 1))
    ]
