"""BM25F over the tools' own words, with kindred words and word beginnings as weaker matches."""

import math
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import pairwise

from toolmend.routing.lexicon import KINDRED, VAGUE
from toolmend.routing.profile import Profile
from toolmend.routing.request import Request
from toolmend.routing.terms import terms_of

_FIELD_WEIGHTS = (1.8, 1.5, 1.5, 0.7, 1.2, 0.6)
"""In the order of `Profile`."""
_FIELDS = len(_FIELD_WEIGHTS)
_SATURATION, _LENGTH_PENALTY = 1.0, 0.7
_UNSEEN_TOOLS = 100
"""Added to the catalogue's size, so that a word which all of three tools share is still evidence for them."""
_VAGUE, _KINDRED, _BEGINNING = 0.45, 0.45, 0.4
_BEGINNING_LENGTH = 5

Postings = list[tuple[int, float]]


class LexicalIndex:
    """Building only notes where each term occurs. A term's scores are worked out when a request first has it."""

    def __init__(self, profiles: Sequence[Profile]) -> None:
        self.size = len(profiles)
        self._fields = [terms_of(text) for profile in profiles for text in profile]
        """The terms of field f of tool t are at the slot `t * _FIELDS + f`."""
        slots: dict[str, list[int]] = defaultdict(list)
        for slot, terms in enumerate(self._fields):
            for term in terms:
                slots[term].append(slot)
        self._slots = dict(slots)
        self._worth = _occurrence_worth([len(terms) for terms in self._fields])
        self._members: dict[str, list[str]] = defaultdict(list)
        for term in slots:
            for family in _families(term):
                self._members[family].append(term)
        self._scripts = set(map(_script, {term[0] for term in slots}))
        self._postings: dict[str, Postings] = {}
        self._outlines: dict[int, tuple[dict[str, float], frozenset[tuple[str, str]]]] = {}

    def shares_script(self, request: Request) -> bool:
        """Whether at least half of the request is in a writing system that the tools use."""
        return 2 * sum(_script(term[0]) in self._scripts for term in request.weights) >= len(request.weights)

    def scores(self, request: Request) -> list[float]:
        keys = dict(request.weights)
        for term, weight in request.weights.items():
            for family in _families(term):
                keys[family] = max(keys.get(family, 0.0), weight * _specificity(term))
        scores = [0.0] * self.size
        for key, weight in keys.items():
            for tool, score in self._postings.get(key) or self._weigh(key):
                scores[tool] += weight * score
        return scores

    def information(self, request: Request) -> float:
        """How much the request says, in the unit of the scores."""
        return sum(weight * self._importance(term) for term, weight in request.weights.items())

    def overlap(self, tool: int, request: Request) -> tuple[float, int]:
        """The share of the tool's name that the request has, and the number of word pairs that they have in common."""
        name, pairs = self._outlines.get(tool) or self._outline(tool)
        return sum(map(name.__getitem__, name.keys() & request.weights.keys())), len(pairs & request.pairs)

    def _weigh(self, key: str) -> Postings:
        if key in self._slots:
            terms, weight = [key], _specificity(key)
        elif key in self._members:
            terms, weight = self._members[key], _KINDRED if key[0] == "#" else _BEGINNING
        else:
            return []
        counts: dict[int, float] = defaultdict(float)
        for term in terms:
            for slot in self._slots[term]:
                counts[slot // _FIELDS] += self._worth[slot]
        weight *= self._rarity(len(counts))
        postings = self._postings[key] = [(tool, weight * n / (n + _SATURATION)) for tool, n in counts.items()]
        return postings

    def _rarity(self, tools: int) -> float:
        return math.log((self.size + _UNSEEN_TOOLS + 1) / (tools + 0.5))

    def _importance(self, term: str) -> float:
        return _specificity(term) * self._rarity(len(self._postings.get(term) or self._weigh(term)))

    def _outline(self, tool: int) -> tuple[dict[str, float], frozenset[tuple[str, str]]]:
        fields = self._fields[tool * _FIELDS : (tool + 1) * _FIELDS]
        name = {term: self._importance(term) for term in fields[0]}
        total = sum(name.values())
        pairs = frozenset(pair for terms in fields for pair in pairwise(terms))
        outline = self._outlines[tool] = {term: amount / total for term, amount in name.items()}, pairs
        return outline


def _occurrence_worth(lengths: list[int]) -> list[float]:
    """For each slot: a word counts for less in a field that is longer than usual."""
    worth = [0.0] * len(lengths)
    for field, weight in enumerate(_FIELD_WEIGHTS):
        column = lengths[field::_FIELDS]
        usual = sum(column) / sum(map(bool, column)) if any(column) else 1
        worth[field::_FIELDS] = [weight / (1 + _LENGTH_PENALTY * (length / usual - 1)) for length in column]
    return worth


def _families(term: str) -> list[str]:
    """The wider keys that a term also matches under: `#` and a row of kindred words, or `~` and a part of the term."""
    parts = term if _script(term[0]) == "CJK" else [term[:_BEGINNING_LENGTH]] * (len(term) >= _BEGINNING_LENGTH)
    return [*_kindred().get(term, ()), *(f"~{part}" for part in parts)]


def _specificity(term: str) -> float:
    return _VAGUE if term in _vague() else 1.0


@cache
def _vague() -> frozenset[str]:
    return frozenset(terms_of(" ".join(VAGUE)))


@cache
def _kindred() -> dict[str, list[str]]:
    rows = defaultdict(list)
    for number, words in enumerate(KINDRED):
        for term in set(terms_of(" ".join(words))):
            rows[term].append(f"#{number}")
    return dict(rows)


def _script(letter: str) -> str:
    return "LATIN" if letter < "\u0250" else unicodedata.name(letter, "").partition(" ")[0]
