"""A call that breaks one of the operator's rules, such as `amount <= order(order_id).paid`.

A rule that cannot be evaluated blocks the call too, and one whose record was never seen names the tool to look it up.
"""

import logging

from toolmend.checks.base import PendingCall, check
from toolmend.core.errors import DefinitionError
from toolmend.core.finding import Finding
from toolmend.rules.declarations import Declared, verify_tools
from toolmend.rules.scope import Scope
from toolmend.schema.toolset import Offer, Toolset
from toolmend.seen import Seen

_log = logging.getLogger("toolmend")


def _has_rules(offer: Offer) -> bool:
    """Compiling here also finds a mistake in the condition for a confirmation."""
    return bool((offer.policy.rules or isinstance(offer.policy.confirm, str)) and offer.derived(Declared))


def _verified(toolset: Toolset) -> set[Offer]:
    return set()


def _log_unknown_tools(offer: Offer, toolset: Toolset) -> None:
    """Once for each tool. One policy serves many requests, so a tool that this one lacks need not be a mistake."""
    if offer not in (verified := toolset.derived(_verified)):
        verified.add(offer)
        try:
            verify_tools(Toolset([offer], toolset))
        except DefinitionError as error:
            _log.warning("%r, among the tools of this request", str(error))


@check(applies=_has_rules, verify=verify_tools)
def broken_rule(call: PendingCall, seen: Seen) -> list[Finding]:
    _log_unknown_tools(call.offer, seen.toolset.whole)
    scope = Scope(call.offer, call.arguments, seen)
    findings = []
    for rule in call.offer.derived(Declared).rules:
        if (finding := rule.finding(scope)) and finding not in findings:
            findings.append(finding)
    return findings
