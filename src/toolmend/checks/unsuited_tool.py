"""A tool with no place for the id or the amount that the user gave, while another that fits the words has.

"Refund 900 on SO-17" with `cancel_order`, or a list of all orders for "Where is SO-17?"
"""

from collections.abc import Iterator

from toolmend.checks.base import PendingCall, check
from toolmend.checks.values.topic import shared_words
from toolmend.checks.values.wrong_number import could_fill
from toolmend.core.finding import Finding, Kind
from toolmend.core.policy import Effect
from toolmend.schema.parameters import ValueKind, parameters_of
from toolmend.schema.toolset import Offer
from toolmend.seen import Seen
from toolmend.seen.mentions import ValueMention, fact_of
from toolmend.seen.unused import Unused
from toolmend.text.clauses import clauses
from toolmend.text.identifiers import Vocabulary
from toolmend.text.words import stems_of

_LOOKING = Vocabulary(lambda one: one.parameters.LOOKING)
_SHORT_REQUEST, _MOST_TOOLS = 100, 50
"""A longer request has several parts, which a model may take one at a time."""


def _lacking(offer: Offer) -> list[str]:
    """The kinds of mention for which it has no place. Looking a record up may rightly come before paying on it."""
    parameters = parameters_of(offer)
    is_lookup = offer.effect is Effect.READ or _LOOKING.meets(stems_of(offer.tool.name))
    takes_number = any(one.is_number or one.kind is ValueKind.AMOUNT for one in parameters)
    takes_code = any(one.kind not in (ValueKind.TIME, ValueKind.CHOICE) for one in parameters)
    places = {"number": is_lookup or takes_number, "code": takes_code}
    return [kind for kind, has_one in places.items() if not has_one and any(one.required for one in parameters)]


@check(applies=lambda offer: offer.derived(_lacking))
def unsuited_tool(call: PendingCall, seen: Seen) -> Iterator[Finding]:
    request, offers = seen.request, seen.toolset.offers
    if len(request) > _SHORT_REQUEST or len(seen.proposals) > 1 or not 1 < len(offers) <= _MOST_TOOLS:
        return
    own = shared_words(call.offer, request)
    # In another language than the tools', a request shares no word with any of them.
    rivals = [offer for offer in offers if offer is not call.offer and shared_words(offer, request) >= own + bool(own)]
    if not rivals or seen.sources.have_new_results:
        return
    for given in seen.derived(Unused).of(*call.offer.derived(_lacking)):
        # A bare number in a request of several clauses may be part of the story.
        if given.kind == "number" and not given.unit and len(clauses(request)) > 2:
            continue
        needing = tuple(offer.legal_name for offer in rivals if _needs(offer, given, call, request))
        # An amount that was shown may only say which record is meant.
        if needing and not seen.sources.have_number(given.value, "tool", "assistant"):
            facts = () if str(given.value) in given.text else (fact_of(given),)
            yield Finding("tool_unsuited", Kind.CONTRADICTION, (), given.text, options=needing, facts=facts)
            return


def _needs(offer: Offer, given: ValueMention, call: PendingCall, request: str) -> bool:
    """Whether a tool needs `given`, and otherwise only what the call already has."""
    more = [one for one in parameters_of(offer) if one.required and one.key not in call.arguments]
    if len(more) != 1:
        return False
    if given.kind == "number":
        return more[0].kind is ValueKind.AMOUNT and could_fill(given, more[0], request)
    return more[0].kind is ValueKind.IDENTIFIER
