"""A loose test of whether two texts touch on the same thing, for doubts that rest on their having nothing in common."""

from toolmend.languages import language_of, words
from toolmend.schema.toolset import Offer
from toolmend.seen import Seen
from toolmend.text.words import is_unspaced, terms_of

_OPENING = 4


def roots_of(*texts: str) -> set[str]:
    """The opening of each term, or each character where there are no spaces: 加急 then meets 紧急."""
    terms = (term for text in texts for term in terms_of(text))
    return {root for term in terms for root in (term if is_unspaced(term) else [term[:_OPENING]])} - _EMPTY


def can_compare(offer: Offer, seen: Seen) -> bool:
    """Whether the user writes in the tool's language, and nothing out of sight or in a new result explains a call."""
    sources = seen.sources
    is_readable = bool(offer.description) and sources.language is language_of(offer.description)
    return is_readable and sources.are_binding and not sources.have_new_results


_EMPTY = {term[:_OPENING] for term in terms_of(" ".join(words(lambda one: one.parameters.ANY_SUBJECT)))}
