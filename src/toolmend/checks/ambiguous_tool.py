"""Under `careful`, a write is not guessed at when another tool fits the request about as well."""

from toolmend.checks.base import PendingCall, check
from toolmend.core.finding import Finding, Kind
from toolmend.core.patterns import LazyPattern
from toolmend.core.policy import Effect
from toolmend.languages import patterns
from toolmend.schema.parameters import ValueKind, parameters_of
from toolmend.schema.toolset import Offer
from toolmend.seen import Seen

_LEAST_CONFIDENCE = 0.28
"""Two tools that fit equally badly are no choice to put to a user."""

_ASKS = LazyPattern(f"(?i)[?？]|{patterns(lambda one: one.grammar.ASKING)}")


@check(applies=lambda offer: offer.settings.caution == "careful" and offer.effect is not Effect.READ)
def ambiguous_tool(call: PendingCall, seen: Seen) -> list[Finding] | None:
    from toolmend.routing import Router  # Slow to import, and `standard` never needs it.

    sources = seen.sources
    # A reply with several calls answers a request with several parts, which fits several tools.
    alone = len(seen.proposals) == 1 and len(seen.toolset.offers) > 1
    if not alone or sources.have_new_results or not sources.are_whole or _is_answer(seen):
        return None
    route = Router(seen.toolset, seen.policy).route(seen.request)
    confidence = {one.name: one.confidence for one in route.ranked if one.name in route.options}
    own = confidence.pop(call.name, 0)
    for name, other in confidence.items():
        is_close = min(own, other) >= _LEAST_CONFIDENCE and abs(own - other) < seen.policy.routing.margin
        if is_close and route.question and _could_serve(seen.toolset.by_name[name], call):
            return [Finding("tool_ambiguous", Kind.QUESTION, evidence=route.question, options=route.options)]
    return None


def _could_serve(rival: Offer, call: PendingCall) -> bool:
    """A tool that needs more than the user gave is a later step, and one that takes less is a poorer fit."""
    root = rival.schema.root
    ids = {one.path[0] for one in call.values if one.parameter.kind is ValueKind.IDENTIFIER}
    places = {one.path[0] for one in parameters_of(rival) if one.kind is ValueKind.IDENTIFIER or one.key in ids}
    return len(root.required) <= len(call.arguments) <= len(root.properties) and len(ids) <= len(places)


def _is_answer(seen: Seen) -> bool:
    """Whether the user's latest message answers a question, be it toolmend's or the model's."""
    conversation = seen.conversation
    for message in reversed(conversation.messages[: conversation.turn_start]):
        if message.role == "user":
            break
        if message.is_correction:
            return True
        if message.role == "assistant" and _ASKS.search(message.text):
            return True
    return False
