"""The tools worth a closer look for a request, with what speaks for and against each. Importing this loads NumPy."""

import math
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from toolmend.routing.actions import ToolPurpose
from toolmend.routing.calibration import Basis, Contender, Embedder, Evidence
from toolmend.routing.lexical import LexicalIndex
from toolmend.routing.profile import profile_of
from toolmend.routing.request import clipped, read_request
from toolmend.routing.semantic import SemanticIndex
from toolmend.routing.values import ValueReader
from toolmend.schema.toolset import Toolset

CONTENDERS = 12
_MEANING_OVER_WORDS = 3.0
_AT_ODDS = 0.45
"""What is left of the lexical score of a tool that is at odds with the request."""
_RELATED = 0.3


class ToolIndex:
    def __init__(self, toolset: Toolset, embedder: Embedder | None = None) -> None:
        self._offers = offers = toolset.offers
        self._reader = toolset.derived(ValueReader)
        self._purpose: Callable[[int], ToolPurpose] = cache(lambda at: offers[at].derived(ToolPurpose))
        profiles = [*map(profile_of, self._offers)]
        self._words = LexicalIndex(profiles)
        self._meaning = SemanticIndex(profiles, embedder) if embedder and profiles else None

    def weigh(self, text: str, count: int = CONTENDERS) -> Evidence:
        """The best `count` tools, or more. Only the first `CONTENDERS` are examined."""
        text, count = clipped(text), max(count, CONTENDERS)
        values = [one for one in self._reader.values_in[text] if one.stands and not one.is_article]
        request = read_request(text, values)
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
        places, words = best.tolist(), scores[best].tolist()
        found = [
            Contender(self._offers[at].name, score > 0.0 or meaning > _RELATED, score, meaning)
            for at, score, meaning in zip(places, words, meanings, strict=True)
        ]
        asked, contenders = request.actions.value, found[:CONTENDERS]
        lacking = self._words.lacking(request.target, best) if request.target and shares_script else ()
        for one, at in zip(contenders, places, strict=False):
            purpose = self._purpose(at)
            if at in lacking or (asked and not asked & purpose.serves):
                one.is_at_odds, one.words = True, one.words * _AT_ODDS
            one.joint = one.words + _MEANING_OVER_WORDS * one.meaning if one.meaning > 0.0 else one.words
            one.fit = purpose.bare_fit
        if values:
            from toolmend.routing.slots import fit_of  # Only values need the model of parameters, and its import.

            for one, at in zip(contenders, places, strict=False):
                one.fit = fit_of(self._offers[at], values, text)
        return Evidence(basis, len(self._offers), scale, contenders, found[CONTENDERS:])


def _highest(scores: NDArray[Any], count: int) -> NDArray[Any]:
    """The places of the `count` highest scores, in order. Among equals the earlier comes first."""
    if len(scores) <= count:
        return np.argsort(-scores, kind="stable")
    (places,) = (scores >= np.partition(scores, -count)[-count]).nonzero()
    return places[(-scores[places]).argsort(kind="stable")[:count]]  # type: ignore[no-any-return]
