"""The tools worth a closer look for a request, each with the figures that speak for it."""

import math
from collections.abc import Sequence
from enum import StrEnum
from heapq import nlargest
from typing import NamedTuple

from msgspec import Struct

from toolmend.core.policy import Effect
from toolmend.routing.actions import served_by
from toolmend.routing.lexical import LexicalIndex
from toolmend.routing.profile import profile_of
from toolmend.routing.request import clipped, read_request
from toolmend.routing.semantic import Embedder, SemanticIndex
from toolmend.schema.toolset import Offer

CONTENDERS = 12
_MEANING_OVER_WORDS = 4.0
"""Only for choosing the contenders."""
_RELATED = 0.3
_AT_ODDS = 0.45
"""What is left of the score of a tool that does another kind of thing than was asked for."""


class Basis(StrEnum):
    """What a ranking rests on."""

    WORDS = "words"
    BOTH = "both"
    MEANING = "meaning"
    """Embeddings alone, since the request is not in the tools' language."""
    NOTHING = "nothing"
    """The request is not in the tools' language, and no model reads both. The order is a guess."""


class Figures(NamedTuple):
    """What speaks for one tool."""

    words: float
    """Its lexical score, for a request of this length."""
    lead: float
    """That score as a share of the best one."""
    name: float
    """The share of its name that the request has."""
    pairs: float
    """Words that stand side by side in both."""
    meaning: float
    at_odds: bool
    """Whether it does another kind of thing than was asked for."""

    @property
    def is_match(self) -> bool:
        return self.words > 0 or self.meaning > _RELATED


class Evidence(Struct, frozen=True):
    basis: Basis
    tools: list[int]
    """Places in the catalogue."""
    figures: list[Figures]
    size: int
    """Of the catalogue: the more tools there are, the more often one matches by chance."""


class Witness:
    def __init__(self, offers: Sequence[Offer], embedder: Embedder | None) -> None:
        profiles = [*map(profile_of, offers)]
        self._offers = offers
        self._words = LexicalIndex(profiles)
        self._meaning = SemanticIndex(profiles, embedder) if embedder and offers else None
        self._serves: dict[int, int] = {}

    def weigh(self, text: str, count: int = CONTENDERS) -> Evidence:
        text = clipped(text)
        words, request = self._words, read_request(text)
        scores, information, shares_script = words.match(request)
        scale = 1 / math.sqrt(1 + information)
        similar = self._meaning.similarities(text) if self._meaning and text.strip() else None
        if shares_script:
            basis = Basis.BOTH if similar else Basis.WORDS
        else:
            basis = Basis.MEANING if similar else Basis.NOTHING
        promise = (
            [a * scale + b * _MEANING_OVER_WORDS for a, b in zip(scores, similar, strict=True)] if similar else scores
        )
        tools = nlargest(count, range(words.size), key=promise.__getitem__)
        at_odds = [self._is_at_odds(tool, request.actions) for tool in tools]
        kept = [scores[tool] * (_AT_ODDS if odd else 1) for tool, odd in zip(tools, at_odds, strict=True)]
        best = 1 + max(kept, default=0)
        figures = []
        for tool, score, odd in zip(tools, kept, at_odds, strict=True):
            name, pairs = (0.0, 0) if odd else words.overlap(tool, request)
            meaning = similar[tool] if similar else 0.0
            figures.append(Figures(score * scale, score / best, name, math.log1p(pairs) * scale, meaning, odd))
        return Evidence(basis, tools, figures, words.size)

    def _is_at_odds(self, tool: int, asked: int) -> bool:
        if asked and tool not in self._serves:
            offer = self._offers[tool]
            self._serves[tool] = served_by(offer.tool.name, reads=offer.effect is Effect.READ)
        return bool(asked) and not asked & self._serves[tool]
