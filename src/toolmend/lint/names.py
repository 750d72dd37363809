"""Tools that a model cannot tell apart."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from toolmend.languages import words
from toolmend.lint.trouble import Spotted
from toolmend.repair.spelling import fold
from toolmend.schema.toolset import Offer
from toolmend.text.words import words_of

_SYNONYMS = {verb: row for row in words(lambda one: one.lint.SYNONYMS) for verb in row.split()}
_DIRECTIONS = words(lambda one: one.lint.DIRECTIONS)


def confusions(offers: Sequence[Offer]) -> Iterator[Spotted]:
    keys: dict[str, Callable[[Offer], str]] = {
        "name_collision": lambda offer: fold(offer.name),
        "name_confusable": lambda offer: _gist(offer.name),
        "description_repeated": lambda offer: " ".join(offer.description.casefold().split()),
    }
    reported = set()
    for code, key in keys.items():
        for first, other in _alike(offers, key):
            if other not in reported:
                reported.add(other)
                yield Spotted(code, other.name, facts={"other": first.name})


def _gist(name: str) -> str:
    """The same for names that differ only in word order, a plural or a verb's synonym."""
    parts = [_SYNONYMS.get(word, word.removesuffix("s") if len(word) > 3 else word) for word in words_of(name)]
    return "".join(sorted(parts) if _DIRECTIONS.isdisjoint(parts) else parts)


def _alike(offers: Sequence[Offer], key: Callable[[Offer], str]) -> Iterator[tuple[Offer, Offer]]:
    groups = defaultdict(list)
    for offer in offers:
        groups[key(offer)].append(offer)
    return ((first, other) for shared, (first, *others) in groups.items() if shared for other in others)
