"""Under `careful`, a call that answers an opening request which is about none of the tools.

    "Who painted this church?"    book_ferry(harbour="Visby")

Sharing no word with a tool's description is common in a right call, so it takes a second sign: the request shares none
with the parameters either, or a required value had to be made up.
"""

from toolmend.checks.base import PendingCall, Stage, check
from toolmend.checks.overlap import can_compare, roots_of
from toolmend.checks.values.topic import is_off_topic
from toolmend.core.finding import Finding, Kind
from toolmend.schema.parameters import Argument, ValueKind, parameters_of
from toolmend.schema.toolset import Offer, Toolset
from toolmend.seen import Seen
from toolmend.seen.times.named import times_in
from toolmend.seen.unused import Unused
from toolmend.text.search import stands_in
from toolmend.text.words import fold


def _has_a_subject(offer: Offer) -> bool:
    """A shell or a web search serves any request."""
    required = [one for one in parameters_of(offer) if one.required]
    is_general = required and all(one.kind is ValueKind.OWN and not one.is_number for one in required)
    return offer.settings.caution == "careful" and not is_general


@check(Stage.LAST, applies=_has_a_subject)
def unrelated_tool(call: PendingCall, seen: Seen) -> list[Finding] | None:
    if seen.calls or len(seen.sources.latest("user")) > 1 or not can_compare(call.offer, seen):
        return None
    if not is_off_topic(call.offer, seen) or _takes_a_detail(call, seen):
        return None
    said = roots_of(seen.sources.request)
    # One tool may prepare for another.
    if not seen.toolset.derived(_subjects).isdisjoint(said - roots_of(seen.derived(Unused).carried)):
        return None
    if said.isdisjoint(call.offer.derived(_all_words)) or any(_is_made_up(one, said, seen) for one in call.values):
        return [Finding("tool_unrelated", Kind.DOUBT)]
    return None


def _takes_a_detail(call: PendingCall, seen: Seen) -> bool:
    """An id, a figure, a time or a member of an enum ties a call to the request. A name fits almost any tool."""
    kinds, unused = {one.parameter.kind for one in call.values}, seen.derived(Unused).mentions
    members = (str(one.value) for one in call.values if one.parameter.item.enum)
    return (
        any(one.kind not in ("name", "quoted") and one not in unused for one in seen.mentions)
        or any(stands_in(fold(one), seen.sources.request) for one in members)
        or (ValueKind.TIME in kinds and bool(times_in(seen.request).phrases))
    )


def _subjects(toolset: Toolset) -> set[str]:
    return roots_of(*(text for one in toolset.offers for text in (one.name, one.description, *one.policy.examples)))


def _all_words(offer: Offer) -> set[str]:
    parameters = (f"{one.key} {one.description} {one.item.enum}" for one in parameters_of(offer))
    return roots_of(offer.name, offer.description, *parameters)


def _is_made_up(argument: Argument, said: set[str], seen: Seen) -> bool:
    _, parameter, value = argument
    is_needed = parameter.required and parameter.kind is not ValueKind.TIME
    return is_needed and said.isdisjoint(roots_of(str(value))) and not seen.sources.hold(str(value))
