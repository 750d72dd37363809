"""A parameter that the application's context fills, such as the signed-in customer. Any other value is a fault."""

from toolmend.checks.base import PendingCall, Stage, check
from toolmend.core.finding import Finding
from toolmend.rules.context import supplied
from toolmend.schema.parameters import context_keys
from toolmend.seen import Seen


@check(Stage.SUPPLY, applies=context_keys)
def context_value(call: PendingCall, seen: Seen) -> list[Finding]:
    declared = call.offer.derived(context_keys).items()
    return [one for path, key in declared if (one := supplied(call.offer, path, key, seen.context, call.arguments))]
