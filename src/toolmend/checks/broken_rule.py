"""A call that breaks one of the operator's rules, such as `amount <= order(order_id).paid`.

A rule that cannot be evaluated blocks the call too, and one whose record was never seen names the tool to look it up.
"""

from toolmend.checks.base import PendingCall, check
from toolmend.core.finding import Finding
from toolmend.rules.declarations import Declared, verify_tools
from toolmend.rules.scope import Scope
from toolmend.schema.toolset import Offer
from toolmend.seen import Seen


def _has_rules(offer: Offer) -> bool:
    """Compiling here also finds a mistake in the condition for a confirmation."""
    return bool((offer.policy.rules or isinstance(offer.policy.confirm, str)) and offer.derived(Declared).rules)


@check(applies=_has_rules, verify=verify_tools)
def broken_rule(call: PendingCall, seen: Seen) -> list[Finding]:
    scope = Scope(call.offer, call.arguments, seen)
    found = (rule.finding(scope) for rule in call.offer.derived(Declared).rules)
    return list(dict.fromkeys(one for one in found if one))
