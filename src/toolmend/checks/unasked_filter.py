"""A search is narrowed by a state or a kind, although the request has no word that could mean one.

For "all orders from last month" the call has `status: "completed"`. A request with any word beyond times, the tool's
own words and the call's other values passes, since that word may be a synonym or a translation.
"""

from collections.abc import Iterator

from toolmend.checks.base import PendingCall, check
from toolmend.core.finding import Fact, Finding, Kind
from toolmend.core.patterns import LazyPattern
from toolmend.core.policy import Effect
from toolmend.core.values import value_at
from toolmend.languages import words
from toolmend.schema.parameters import Parameter
from toolmend.schema.toolset import Offer
from toolmend.seen import Seen
from toolmend.seen.choices import Choices, listed, settable, terms_beside
from toolmend.seen.times.named import times_in
from toolmend.text.identifiers import THINGS, Vocabulary
from toolmend.text.negation import negates
from toolmend.text.words import any_of, lowered, terms_of

_FILTERS = Vocabulary(lambda one: one.choices.FILTERS)
_EVERYTHING = words(lambda one: one.choices.EVERYTHING)
_ASKING = LazyPattern(any_of(words(lambda one: one.choices.ASKING).union(THINGS, _EVERYTHING)))
_LONGEST = 80
"""A longer request always has other words."""


def _filters(offer: Offer) -> list[Parameter]:
    optional = (one for one in offer.derived(settable) if one.item.enum and not one.required)
    return [one for one in optional if offer.effect is Effect.READ and _FILTERS.meets(one.stems[-1:])]


@check(applies=lambda offer: offer.derived(_filters))
def unasked_filter(call: PendingCall, seen: Seen) -> Iterator[Finding]:
    # Later in a conversation, a filter may be carried over from what went before.
    if not 0 < len(seen.request) <= _LONGEST or not seen.conversation.is_in_full_view or seen.calls:
        return
    earlier = seen.conversation.messages[: seen.conversation.turn_start]
    for parameter in call.offer.derived(_filters):
        sent, choices = value_at(call.arguments, parameter.path), parameter.derived(Choices)
        narrowing = [
            one
            for one in listed(sent)
            if type(one) is str and one.lower() not in parameter.usual and one.lower() not in _EVERYTHING
        ]
        if not 0 < len(narrowing) < len(parameter.item.enum):
            continue
        is_told = any(one.role != "system" or choices.may_name_others(one.text, ()) for one in earlier)
        if not is_told and _is_bare(parameter, call, seen.request):
            fact = Fact(seen.request, seen.language.wording.choices.UNFILTERED.format(name=parameter.key))
            yield Finding("choice_unasked", Kind.CONTRADICTION, parameter.path, before=sent, facts=(fact,))


def _is_bare(parameter: Parameter, call: PendingCall, request: str) -> bool:
    """Whether the tool's name, the other arguments and the times account for the whole request."""
    for phrase in times_in(request).phrases:
        request = request[: phrase.start] + " " * (phrase.end - phrase.start) + request[phrase.end :]
    said = set(terms_of(_ASKING.sub(" ", lowered(request))))
    return not negates(request) and said <= terms_beside(parameter, call.arguments)
