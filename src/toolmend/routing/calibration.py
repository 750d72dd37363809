"""From evidence to probabilities: a softmax over the contenders and one more outcome, that no tool fits."""

from collections.abc import Callable, Sequence
from enum import StrEnum
from math import exp, log
from operator import mul
from typing import Any, NamedTuple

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


class Signs(NamedTuple):
    """What speaks for and against one tool, or the weight of each such thing."""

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


class Contender(NamedTuple):
    name: str
    is_match: bool
    """Whether it has anything in common with the request."""
    signs: Signs | None
    """None if it is too far down to be examined."""

    @property
    def is_at_odds(self) -> bool:
        return bool(self.signs and self.signs.at_odds)


class Evidence(NamedTuple):
    basis: Basis
    contenders: list[Contender]


WEIGHTS = {
    Basis.WORDS: (
        Signs(-2.66, -0.33, 0.65, 4.92, 0.0, -1.24, 1.54, -0.8, -2.19, -1.91),
        Signs(-1.41, -0.62, 3.04, 1.82, 0.0, 0.0, 0.42, -0.51, -0.07, -0.63),
    ),
    Basis.BOTH: (
        Signs(-4.01, -0.59, 0.56, 4.46, 1.58, -1.92, 1.4, -0.32, -1.69, -2.66),
        Signs(-3.07, -0.58, 1.47, 2.32, 3.08, 0.0, 0.34, -0.45, -0.16, -0.63),
    ),
    Basis.MEANING: (
        Signs(-2.1, -0.82, 0.0, 0.0, 4.07, -2.45, 1.84, -0.41, -1.13, -2.76),
        Signs(-4.6, -0.25, 0.0, 0.0, 5.51, -1.44, 0.56, -0.64, -0.16, -0.85),
    ),
}
"""Among few tools, and among many. `scripts/fit_routing.py` prints this."""

_FEW, _MANY = log(10), log(100)
_AT_ODDS_AT_MOST = 0.5


def largeness(size: float) -> float:
    """From 0 to 1. Among few tools the values in a request tell most, and among many its words."""
    return min(1, max(0, (size - _FEW) / (_MANY - _FEW)))


def confidences(evidence: Evidence, fitted: tuple[Signs, Signs] | None = None) -> list[float]:
    if not (fitted := fitted or WEIGHTS.get(evidence.basis)) or not evidence.contenders:
        return [0.0] * len(evidence.contenders)
    examined = [one.signs for one in evidence.contenders if one.signs]
    share = largeness(examined[0].size)
    weights = [few + share * (many - few) for few, many in zip(*fitted, strict=True)]
    logits = [sum(map(mul, signs, weights)) for signs in examined]
    top = max([0, *logits])
    odds = [exp(logit - top) for logit in logits]
    total = exp(-top) + sum(odds)
    found = [
        min(one / total, _AT_ODDS_AT_MOST if signs.at_odds else 1) for one, signs in zip(odds, examined, strict=True)
    ]
    return found + [0.0] * (len(evidence.contenders) - len(found))
