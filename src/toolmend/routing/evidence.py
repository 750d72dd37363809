"""The tools worth a closer look for a request, with what speaks for and against each. Importing this loads NumPy."""

import math
from itertools import zip_longest
from typing import Any

import numpy as np
from numpy.typing import NDArray

from toolmend.routing.actions import ToolPurpose
from toolmend.routing.calibration import Basis, Contender, Embedder, Evidence, Signs
from toolmend.routing.lexical import LexicalIndex
from toolmend.routing.profile import profile_of
from toolmend.routing.request import clipped, read_request
from toolmend.routing.semantic import SemanticIndex
from toolmend.routing.slots import fit_of
from toolmend.routing.values import ValueReader
from toolmend.schema.toolset import Toolset

CONTENDERS = 12
_MEANING_OVER_WORDS = 3.0
_AT_ODDS = 0.45
"""What is left of the lexical score of a tool that is at odds with the request."""
_CLOSE = 0.7
_RELATED = 0.3


class ToolIndex:
    def __init__(self, toolset: Toolset, embedder: Embedder | None = None) -> None:
        self._offers, self._reader = toolset.offers, toolset.derived(ValueReader)
        profiles = [*map(profile_of, self._offers)]
        self._words = LexicalIndex(profiles)
        self._meaning = SemanticIndex(profiles, embedder) if embedder and profiles else None

    def weigh(self, text: str, count: int = CONTENDERS) -> Evidence:
        """The best `count` tools, or more. Only the first `CONTENDERS` are examined."""
        text = clipped(text)
        values = [one for one in self._reader.values_in[text] if one.stands and not one.is_article]
        request = read_request(text, values)
        scores, information, shares_script = self._words.match(request.weights)
        scale = 1 / math.sqrt(1 + information)
        similar = self._meaning.similarities(text) if self._meaning and text.strip() else None
        if similar is None:
            basis, similar = Basis.WORDS if shares_script else Basis.NOTHING, np.zeros(len(scores))
        else:
            basis = Basis.BOTH if shares_script else Basis.MEANING
        best = _highest(scores * scale + similar * _MEANING_OVER_WORDS, max(count, CONTENDERS))
        offers = [self._offers[at] for at in best.tolist()]
        words, meanings = scores[best].tolist(), similar[best].tolist()
        asked, purposes = request.actions, [one.derived(ToolPurpose) for one in offers[:CONTENDERS]]
        lacking = self._words.lacking(request.target if shares_script else (), best[:CONTENDERS])
        at_odds = [
            lacks or bool(asked and not asked & one.serves) for one, lacks in zip(purposes, lacking, strict=True)
        ]
        kept = [score * (_AT_ODDS if odd else 1) for score, odd in zip(words, at_odds, strict=False)]
        joint = [score + _MEANING_OVER_WORDS * max(0, meaning) for score, meaning in zip(kept, meanings, strict=False)]
        size, top = math.log(len(self._offers) or 1), max(joint, default=0)
        fits = [fit_of(one, values, text) for one in offers[:CONTENDERS]]
        # People leave out what a tool needs all the time. That only counts against it if a close rival needs less.
        least = min((fit.missing for fit, score in zip(fits, joint, strict=True) if score >= _CLOSE * top), default=0)
        fits = [fit._replace(missing=max(0, fit.missing - least)) for fit in fits]
        signs = [
            Signs(1, size, kept[at] * scale, joint[at] / (1 + top), meanings[at], at_odds[at], *fit)
            for at, fit in enumerate(fits)
        ]
        matches = (score > 0 or meaning > _RELATED for score, meaning in zip(words, meanings, strict=True))
        return Evidence(basis, [Contender(*one) for one in zip_longest((one.name for one in offers), matches, signs)])


def _highest(scores: NDArray[Any], count: int) -> NDArray[Any]:
    """The places of the `count` highest scores, in order. Among equals the earlier comes first."""
    least = np.partition(scores, -count)[-count] if len(scores) > count else -np.inf
    places = np.flatnonzero(scores >= least)
    return places[np.argsort(-scores[places], kind="stable")[:count]]
