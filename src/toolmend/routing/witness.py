"""Gathers the evidence for a request. Importing this loads NumPy."""

import math
from collections.abc import Sequence
from typing import Any

from numpy.typing import NDArray

from toolmend.routing.actions import served_by
from toolmend.routing.evidence import CONTENDERS, Basis, Embedder, Evidence
from toolmend.routing.lexical import LexicalIndex
from toolmend.routing.profile import profile_of
from toolmend.routing.request import clipped, read_request
from toolmend.routing.semantic import SemanticIndex
from toolmend.schema.toolset import Offer

_MEANING_OVER_WORDS = 3.0
"""Only for choosing the contenders."""
_AT_ODDS = 0.45
"""What is left of the score of a tool that is at odds with the request."""
_QUICK_TO_SORT = 128


class Witness:
    def __init__(self, offers: Sequence[Offer], embedder: Embedder | None) -> None:
        profiles = [*map(profile_of, offers)]
        self._words = LexicalIndex(profiles)
        self._meaning = SemanticIndex(profiles, embedder) if embedder and offers else None
        self._offers = offers
        self._serves = [0] * len(offers)
        """The `Action`s that each tool serves, once it has been a contender."""

    def weigh(self, text: str, count: int = CONTENDERS) -> Evidence:
        text = clipped(text)
        request = read_request(text)
        scores, information, shares_script = self._words.match(request.weights)
        scale = 1 / math.sqrt(1 + information)
        similar = self._meaning.similarities(text) if self._meaning and text.strip() else None
        if similar is None:
            basis, best = Basis.WORDS if shares_script else Basis.NOTHING, _highest(scores, count)
            meanings = [0.0] * len(best)
        else:
            basis = Basis.BOTH if shares_script else Basis.MEANING
            best = _highest(scores * scale + similar * _MEANING_OVER_WORDS, count)
            meanings = similar[best].tolist()
        tools, words, at_odds = best.tolist(), scores[best].tolist(), [False] * len(best)
        if asked := request.actions:
            unrelated = self._words.lacking(request.target, best) if request.target and shares_script else at_odds
            serves = self._serves
            for at, tool in enumerate(tools):
                if unrelated[at] or not asked & (serves[tool] or self._served_by(tool)):
                    words[at] *= _AT_ODDS
                    at_odds[at] = True
        return Evidence(basis, self._words.size, scale, tools, words, meanings, at_odds)

    def _served_by(self, tool: int) -> int:
        offer = self._offers[tool]
        self._serves[tool] = served = served_by(offer.tool.name, offer.policy.effect)
        return served


def _highest(scores: NDArray[Any], count: int) -> NDArray[Any]:
    """The places of the `count` highest scores, in order. Among equals the earlier comes first."""
    if len(scores) > _QUICK_TO_SORT:
        top = scores.item(scores.argmax())
        # Few tools come near the best, and a comparison costs a tenth of a partition.
        for floor in (top / 2, top / 4, 0.0):
            if len(near := (scores > floor).nonzero()[0]) >= count:
                return near[(-scores[near]).argsort(kind="stable")[:count]]
    return (-scores).argsort(kind="stable")[:count]
