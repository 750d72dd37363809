"""From evidence to probabilities: a softmax over the contenders and one more outcome, that no tool fits."""

from collections.abc import Callable, Sequence
from enum import StrEnum
from functools import lru_cache
from math import exp, log
from operator import attrgetter
from typing import Any, NamedTuple

from msgspec import Struct

from toolmend.schema.toolset import Offer

Embedder = Callable[[Sequence[str]], Any]
"""Gives one vector for each text, as lists or an array. A vector of zeros means that it cannot read that text."""


class Basis(StrEnum):
    """What a ranking rests on."""

    WORDS = "words"
    BOTH = "both"
    MEANING = "meaning"
    """Embeddings alone, since the request is not in the tools' language."""
    NOTHING = "nothing"
    """The request is not in the tools' language, and no model reads both. The order is a guess."""


class Weights(NamedTuple):
    """Of each thing that speaks for or against a tool."""

    constant: float
    size: float
    """The logarithm of the catalogue's. The more tools there are, the more often one matches by chance."""
    words: float
    """The lexical score, scaled so that long and short requests compare."""
    lead: float
    """Its score by words and meaning together, as a share of the best one."""
    meaning: float
    at_odds: float
    """It does another kind of thing than was asked for, or does it to something else."""
    placed: float
    stray: float
    stray_codes: float
    missing: float
    """The counts of a `Fit`."""


class Fit(Struct, frozen=True, gc=False):
    """Counts of how the values in a request meet a tool's parameters."""

    placed: int = 0
    """Values that point to one of them."""
    stray: int = 0
    """Times, numbers and codes for which none is left."""
    stray_codes: int = 0
    """Codes that none could take at all."""
    missing: int = 0
    """Required identifiers, times, numbers and choices for which there is no value."""


NO_FIT = Fit()
"""Nothing speaks for the tool or against it."""
MOST_COUNTED = 2
CONTENDERS = 12
"""Tools further down have no confidence."""


class Contender(Struct, gc=False):
    offer: Offer
    is_match: bool
    """Whether it has anything in common with the request."""
    words: float
    meaning: float
    joint: float
    """Its score by words and meaning together."""
    is_at_odds: bool
    fit: Fit
    confidence: float = 0.0


class Evidence(Struct, frozen=True, gc=False):
    basis: Basis
    size: int
    """Of the catalogue."""
    scale: float
    """Makes the lexical scores of long and short requests comparable."""
    contenders: list[Contender]


WEIGHTS = {
    Basis.WORDS: (
        Weights(-2.66, -0.33, 0.65, 4.92, 0.0, -1.24, 1.54, -0.8, -2.19, -1.91),
        Weights(-1.41, -0.62, 3.04, 1.82, 0.0, 0.0, 0.42, -0.51, -0.07, -0.63),
    ),
    Basis.BOTH: (
        Weights(-4.01, -0.59, 0.56, 4.46, 1.58, -1.92, 1.4, -0.32, -1.69, -2.66),
        Weights(-3.07, -0.58, 1.47, 2.32, 3.08, 0.0, 0.34, -0.45, -0.16, -0.63),
    ),
    Basis.MEANING: (
        Weights(-2.1, -0.82, 0.0, 0.0, 4.07, -2.45, 1.84, -0.41, -1.13, -2.76),
        Weights(-4.6, -0.25, 0.0, 0.0, 5.51, -1.44, 0.56, -0.64, -0.16, -0.85),
    ),
}
"""Among few tools, and among many. `scripts/fit_routing.py` prints this."""

_FEW, _MANY = log(10), log(100)
_AT_ODDS_AT_MOST = 0.5
CLOSE = 0.7
"""A close rival has this share of the best score."""


def largeness(size: int) -> float:
    """From 0 to 1. Among few tools the values in a request tell most, and among many its words."""
    return min(1, max(0, (log(size) - _FEW) / (_MANY - _FEW)))


def blended(few: Weights, many: Weights, size: int) -> Weights:
    share = largeness(size)
    return Weights(*(low + share * (high - low) for low, high in zip(few, many, strict=True)))


@lru_cache
def _weights(basis: Basis, size: int) -> Weights:
    return blended(*WEIGHTS[basis], size)


def logits(evidence: Evidence, weights: Weights) -> list[float]:
    """For each of the first `CONTENDERS`. That of "no tool fits" is 0."""
    constant, size, words, lead, meaning, at_odds, placed, stray, stray_codes, missing = weights
    contenders = evidence.contenders[:CONTENDERS]
    top = max([one.joint for one in contenders])
    base, words, lead = constant + size * log(evidence.size), words * evidence.scale, lead / (1 + top)
    found = [
        base + words * one.words + lead * one.joint + meaning * one.meaning + (at_odds if one.is_at_odds else 0.0)
        for one in contenders
    ]
    if fits := {at: one.fit for at, one in enumerate(contenders) if one.fit is not NO_FIT}:
        # People leave out what a tool needs all the time. That only counts against it if a close rival needs less.
        least = min([one.fit.missing for one in contenders if one.joint >= CLOSE * top])
        for at, fit in fits.items():
            found[at] += placed * fit.placed + stray * fit.stray + stray_codes * fit.stray_codes
            found[at] += missing * max(0, fit.missing - least)
    return found


def ranked(evidence: Evidence, weights: Weights | None = None) -> list[Contender]:
    """The contenders with their confidences, the highest first."""
    if evidence.basis not in WEIGHTS or not evidence.contenders:
        return evidence.contenders
    found = logits(evidence, weights or _weights(evidence.basis, evidence.size))
    top = max(0, *found)
    odds = [exp(logit - top) for logit in found]
    total = exp(-top) + sum(odds)
    for one, own in zip(evidence.contenders, odds, strict=False):
        one.confidence = min(own / total, _AT_ODDS_AT_MOST) if one.is_at_odds else own / total
    return sorted(evidence.contenders, key=attrgetter("confidence"), reverse=True)
