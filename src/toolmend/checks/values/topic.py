"""Whether a conversation has anything to do with a tool. If not, what a model knows by heart explains no value."""

from toolmend.core.memo import TextMemo
from toolmend.languages import language_of, words
from toolmend.schema.toolset import Offer
from toolmend.seen import Seen
from toolmend.seen.unused import Unused
from toolmend.text.words import terms_of

_LONGEST, _OPENING, _FEWEST_TERMS = 2000, 5, 3


def is_off_topic(offer: Offer, seen: Seen) -> bool:
    """Whether the dialogue, less the call's own values, shares no word with the tool's name and description."""
    sources = seen.sources
    if sources.have_new_results or sources.language is not language_of(offer.description) or not offer.description:
        return False
    said = _openings(sources.dialogue)
    return len(said) >= _FEWEST_TERMS and offer.derived(_topic).isdisjoint(
        said - _openings(seen.derived(Unused).carried)
    )


def shared_words(offer: Offer, request: str) -> int:
    return len(offer.derived(_topic) & _REQUESTS[request])


def _topic(offer: Offer) -> set[str]:
    described = _openings(" ".join([offer.tool.name, offer.description[:_LONGEST], *offer.policy.examples]))
    return described - _openings(" ".join(words(lambda one: one.parameters.ANY_SUBJECT)))


def _openings(text: str) -> set[str]:
    """Terms cut short, so that "discovered" meets "discovery"."""
    return {term[:_OPENING] for term in terms_of(text)}


_REQUESTS = TextMemo(_openings)
