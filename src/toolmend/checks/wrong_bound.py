"""A lower bound sent as the upper one, or the other way round: "over 500" with `max_total: 500`."""

from collections.abc import Iterator

from toolmend.checks.base import PendingCall, check
from toolmend.core.finding import Fact, Finding
from toolmend.schema.parameters import Argument, Parameter, parameters_of
from toolmend.schema.toolset import Offer
from toolmend.seen import Seen
from toolmend.text.direction import comparison_of
from toolmend.text.identifiers import Vocabulary

_MINIMUM = Vocabulary(lambda one: one.parameters.MINIMUM)
_MAXIMUM = Vocabulary(lambda one: one.parameters.MAXIMUM)


def _bounds(offer: Offer) -> dict[Parameter, str]:
    """Each with the comparison that contradicts it."""
    numbers = [one for one in parameters_of(offer) if one.is_number and len(one.path) == 1]
    lower = {one: "≤" for one in numbers if _MINIMUM.meets(one.stems)}
    return lower | {one: "≥" for one in numbers if _MAXIMUM.meets(one.stems)}


@check(applies=lambda offer: offer.derived(_bounds))
def wrong_bound(call: PendingCall, seen: Seen) -> Iterator[Finding]:
    for parameter, opposite in call.offer.derived(_bounds).items():
        if (value := call.arguments.get(parameter.key)) is None:
            continue
        said = [one for one in seen.mentions if one.kind == "number" and one.value == value]
        if said and all(comparison_of(seen.request, one.start, one.end) == opposite for one in said):
            fact = Fact(said[0].text, f"{opposite} {value}")
            yield Argument(parameter.path, parameter, value).contradiction("bound_reversed", fact, fact.meaning)
