"""The tools worth a closer look for a request, with what speaks for and against each. Importing this loads NumPy."""

import math
from functools import cache
from typing import Any

import numpy as np
from msgspec import structs
from numpy.typing import NDArray

from toolmend.core.errors import InputError
from toolmend.routing.actions import ToolPurpose, asked_for, target_of
from toolmend.routing.calibration import CLOSE, CONTENDERS, Basis, Contender, Embedder, Evidence, largeness
from toolmend.routing.lexical import LexicalIndex
from toolmend.routing.profile import profile_of
from toolmend.routing.request import clipped, read_request
from toolmend.routing.semantic import SemanticIndex
from toolmend.routing.values import Value, ValueReader
from toolmend.schema.toolset import Toolset
from toolmend.text.words import terms_of

_RIVALS = 2
_MEANING_OVER_WORDS = 3.0
_AT_ODDS = 0.45
"""What is left of the lexical score of a tool that is at odds with the request."""
_RELATED = 0.3


class ToolIndex:
    def __init__(self, toolset: Toolset, embedder: Embedder | None = None) -> None:
        offers, self._reader = toolset.offers, toolset.derived(ValueReader)
        self._tool = cache(lambda at: (offers[at], offers[at].derived(ToolPurpose)))
        profiles = [*map(profile_of, offers)]
        self._words = LexicalIndex(profiles)
        self._meaning = SemanticIndex(profiles, embedder) if embedder and profiles else None

    def weigh(self, text: str, count: int = CONTENDERS) -> Evidence:
        """For the best `count` tools, or more."""
        if not isinstance(text, str):
            raise InputError(f"a request must be text, not {type(text).__name__}")
        text, count = clipped(text), max(count, CONTENDERS)
        values = [one for one in self._reader.values_in(text) if one.stands and not one.is_article]
        weights, own_words = read_request(text, values)
        scores, information, shares_script = self._words.match(weights)
        scale = 1 / math.sqrt(1 + information)
        similar = self._meaning.similarities(text) if self._meaning and text.strip() else None
        if similar is None:
            basis, best = Basis.WORDS if shares_script else Basis.NOTHING, _highest(scores, count)
            meanings = [0.0] * len(best)
        else:
            basis = Basis.BOTH if shares_script else Basis.MEANING
            best = _highest(scores * scale + similar * _MEANING_OVER_WORDS, count)
            meanings = similar[best].tolist()
        asked = asked_for(own_words)
        target = target_of(own_words, asked) if shares_script else ""
        lacking = self._words.lacking(terms_of(target), best) if target else ()
        found = []
        for at, words, meaning in zip(best.tolist(), scores[best].tolist(), meanings, strict=True):
            offer, purpose = self._tool(at)
            if is_at_odds := at in lacking or (bool(asked) and asked.isdisjoint(purpose.serves)):
                words *= _AT_ODDS
            joint = words + _MEANING_OVER_WORDS * meaning if meaning > 0 else words
            is_match = words > 0 or meaning > _RELATED
            found.append(Contender(offer, is_match, words, meaning, joint, is_at_odds, purpose.bare_fit))
        if values and found:
            self._fit(found[:CONTENDERS], values, text)
        return Evidence(basis, self._words.size, scale, found)

    def _fit(self, contenders: list[Contender], values: list[Value], text: str) -> None:
        """A tool's parameters are slow to read for the first time. Among many tools, values only part close rivals."""
        from toolmend.routing.slots import fit_of  # Only values need the model of parameters, and its import.

        first, *others = sorted(contenders, key=lambda one: -one.joint)
        first.fit = fit_of(first.offer, values, text)
        # Those that are passed over must not gain by it.
        passed_over, are_few = structs.replace(first.fit, placed=0), largeness(self._words.size) < 1
        for place, one in enumerate(others):
            is_rival = are_few or (place < _RIVALS and one.joint >= CLOSE * first.joint)
            one.fit = fit_of(one.offer, values, text) if is_rival else passed_over


def _highest(scores: NDArray[Any], count: int) -> NDArray[Any]:
    """The places of the `count` highest scores, in order. Among equals the earlier comes first."""
    if len(scores) <= count:
        return np.argsort(-scores, kind="stable")
    (places,) = (scores >= np.partition(scores, -count)[-count]).nonzero()
    return places[(-scores[places]).argsort(kind="stable")[:count]]  # type: ignore[no-any-return]
