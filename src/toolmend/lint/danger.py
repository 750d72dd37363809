"""Whether a tool looks hard to undo. `lint` asks for its effect, and `init` has it confirmed."""

import re
from collections.abc import Sequence
from itertools import takewhile

from toolmend.languages import patterns, table, words
from toolmend.schema.toolset import Offer
from toolmend.text.words import any_of, is_unspaced, words_of

_DANGEROUS = words(lambda one: one.effects.DANGEROUS)
_OR_NOUN = words(lambda one: one.effects.DANGEROUS_OR_NOUN)
_WITH: dict[str, Sequence[str]] = table(lambda one: one.effects.DANGEROUS_WITH)
_HARMLESS = words(lambda one: one.effects.HARMLESS)
_ABOUT = _HARMLESS | words(lambda one: one.effects.ABOUT)
_AND = words(lambda one: one.effects.AND)
_KNOWN = re.compile(any_of(_DANGEROUS.union(_OR_NOUN, _ABOUT, _AND, _WITH, *_WITH.values())))
_HANDOVER = re.compile(patterns(lambda one: one.effects.HANDOVER))
_FINAL = re.compile(patterns(lambda one: one.effects.FINAL))
_AMOUNTS = words(lambda one: one.parameters.AMOUNTS)
_LONGEST = 1000


def danger_of(offer: Offer) -> str | None:
    """The words that say so: a verb in its name, or a warning in its description."""
    parts = words_of(offer.tool.name[:_LONGEST])
    name = [word for part in parts for word in (_KNOWN.findall(part) if is_unspaced(part) else [part])]
    if _HANDOVER.match(" ".join(name)) and _AMOUNTS.isdisjoint(words_of(str(offer.tool.parameters))):
        return None
    if verb := next((word for at, word in enumerate(name) if _is_dangerous(name, at)), None):
        return verb
    warning = _HARMLESS.isdisjoint(name) and _FINAL.search(offer.tool.description[:_LONGEST].lower())
    return warning[0] if warning else None


def _is_dangerous(name: list[str], at: int) -> bool:
    """`get_refund` and `refund_status` only look; `delete_history` does not."""
    word = name[at]
    if word in _OR_NOUN:
        return _ABOUT.isdisjoint(name)
    # In `search_and_destroy` the first verb does not govern the second.
    clause = takewhile(lambda one: one not in _AND, reversed(name[:at]))
    return (word in _DANGEROUS or any(thing in name for thing in _WITH.get(word, ()))) and _HARMLESS.isdisjoint(clause)
