"""The request speaks of what a boolean turns on, and the call has it the other way.

"don't email the customer"    notify_customer: true, or left at a default of true
"nonstop flights to Oslo"     nonstop: false, or left out
"""

from toolmend.checks.base import PendingCall, check
from toolmend.core.finding import Finding, Kind
from toolmend.core.values import ABSENT, leaves, value_at
from toolmend.schema.toolset import Offer
from toolmend.seen import Seen
from toolmend.seen.choices import arguments_in_turn, settable, wish_fact
from toolmend.seen.flags import Flag, Wish
from toolmend.text.words import terms_of


def _flags(offer: Offer) -> list[Flag]:
    return [one.derived(Flag) for one in offer.derived(settable) if one.node.is_boolean]


@check(applies=lambda offer: offer.derived(_flags))
def wrong_flag(call: PendingCall, seen: Seen) -> list[Finding]:
    findings = []
    for flag in call.offer.derived(_flags):
        sent = value_at(call.arguments, flag.path)
        is_on = flag.default if sent is ABSENT or sent is None else sent
        if is_on and not flag.inverting and seen.is_straightforward:
            continue
        if (wish := flag.wish_in(seen.request)) and wish.value != is_on and not _is_explained(flag, wish, call, seen):
            said, code = seen.request[wish.start : wish.end], "flag_unused" if wish.is_wanted else "flag_negated"
            facts = (wish_fact(said, wish.is_wanted, (), seen),)
            findings.append(
                Finding(code, Kind.CONTRADICTION, flag.path, said, sent, options=(wish.value,), facts=facts)
            )
    return findings


def _is_explained(flag: Flag, wish: Wish, call: PendingCall, seen: Seen) -> bool:
    """Whether another call of the turn has the flag right, or the words are part of another argument."""
    texts = " ".join(value for _, value in leaves(call.arguments) if type(value) is str)
    is_carried = set(terms_of(seen.request[wish.start : wish.end])) <= set(terms_of(texts))
    return is_carried or any(value_at(one, flag.path) is wish.value for one in arguments_in_turn(seen))
