"""BM25F over the tools' own words, with kindred words and word beginnings as weaker matches."""

import math
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from toolmend.core.memo import TextMemo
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


class Match(NamedTuple):
    scores: list[float]
    """One for each tool."""
    information: float
    """How much the request says, in the unit of the scores."""
    shares_script: bool
    """Whether at least half of the request is in a writing system that the tools use."""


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
        self._readings = TextMemo(self._read)
        self._postings: dict[str, Postings] = {}
        self._outlines: dict[int, tuple[dict[str, float], frozenset[tuple[str, str]]]] = {}

    def match(self, request: Request) -> Match:
        keys: dict[str, float] = {}
        information, familiar = 0.0, 0
        for term, weight in request.weights.items():
            importance, is_familiar, wider = self._readings[term]
            information += weight * importance
            familiar += is_familiar
            for key, share in wider:
                # Two words of one family are one piece of evidence.
                if keys.get(key, 0.0) < weight * share:
                    keys[key] = weight * share
        scores = [0.0] * self.size
        for key, weight in keys.items():
            for tool, score in self._postings.get(key) or self._weigh(key):
                scores[tool] += weight * score
        return Match(scores, information, 2 * familiar >= len(request.weights))

    def overlap(self, tool: int, request: Request) -> tuple[float, int]:
        """The share of the tool's name that the request has, and the number of word pairs that they have in common."""
        name, pairs = self._outlines.get(tool) or self._outline(tool)
        share = 0.0
        for term, amount in name.items():
            if term in request.weights:
                share += amount
        return share, len(pairs & request.pairs)

    def _read(self, term: str) -> tuple[float, bool, list[tuple[str, float]]]:
        """A term's importance, whether the tools use its script, and each key that it matches under, with a share."""
        specificity, is_known = _VAGUE if term in _vague() else 1.0, term in self._slots
        keys = [(term, specificity)] if is_known else []
        families = filter(self._members.__contains__, _families(term))
        keys += [(family, specificity * (_KINDRED if family[0] == "#" else _BEGINNING)) for family in families]
        tools = len(self._weigh(term)) if is_known else 0
        return specificity * self._rarity(tools), _script(term[0]) in self._scripts, keys

    def _weigh(self, key: str) -> Postings:
        counts: dict[int, float] = defaultdict(float)
        for term in self._members.get(key, [key]):
            for slot in self._slots[term]:
                counts[slot // _FIELDS] += self._worth[slot]
        rarity = self._rarity(len(counts))
        postings = self._postings[key] = [(tool, rarity * n / (n + _SATURATION)) for tool, n in counts.items()]
        return postings

    def _rarity(self, tools: int) -> float:
        return math.log((self.size + _UNSEEN_TOOLS + 1) / (tools + 0.5))

    def _outline(self, tool: int) -> tuple[dict[str, float], frozenset[tuple[str, str]]]:
        fields = self._fields[tool * _FIELDS : (tool + 1) * _FIELDS]
        name = {term: self._readings[term][0] for term in fields[0]}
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
