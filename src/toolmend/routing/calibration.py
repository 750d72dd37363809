"""From evidence to probabilities: a softmax over the contenders and one more outcome, that no tool fits."""

from math import exp, log
from typing import NamedTuple

from toolmend.routing.evidence import Basis, Evidence


class Weights(NamedTuple):
    constant: float
    size: float
    words: float
    lead: float
    """For the lexical score as a share of the best one."""
    lead_by_size: float
    """To lead among a thousand tools says more than among three."""
    meaning: float
    at_odds: float


WEIGHTS = {
    Basis.WORDS: Weights(-1.03, -0.99, 2.56, 1.53, 0.43, 0.0, 0.0),
    Basis.BOTH: Weights(-2.4, -0.78, 1.58, 1.05, 0.0, 3.63, -0.45),
    Basis.MEANING: Weights(-2.73, -0.74, 0.0, 0.0, 0.0, 5.58, -2.1),
}
"""`scripts/fit_routing.py` prints this."""

_AT_ODDS_AT_MOST = 0.5
_SURE = 100.0
"""A logit that leaves no chance that no tool fits, and is far from overflowing."""


def logits(evidence: Evidence, weights: Weights) -> list[float]:
    constant, for_size, for_words, for_lead, for_lead_by_size, for_meaning, for_odds = weights
    size = log(evidence.size)
    base = constant + for_size * size
    slope = for_words * evidence.scale + (for_lead + for_lead_by_size * size) / (1 + max(evidence.words))
    if not (for_meaning or for_odds):
        return [base + slope * words for words in evidence.words]
    rows = zip(evidence.words, evidence.meanings, evidence.at_odds, strict=True)
    return [base + slope * words + for_meaning * meaning + (for_odds if odd else 0.0) for words, meaning, odd in rows]


def confidences(evidence: Evidence) -> list[float]:
    if evidence.basis is Basis.NOTHING or not evidence.tools:
        return [0.0] * len(evidence.tools)
    found = logits(evidence, WEIGHTS[evidence.basis])
    if (excess := max(found) - _SURE) > 0:
        found = [logit - excess for logit in found]
    odds = [*map(exp, found)]
    total = 1 + sum(odds)
    if True in evidence.at_odds and max(odds) > (most := total * _AT_ODDS_AT_MOST):
        odds = [min(one, most) if odd else one for one, odd in zip(odds, evidence.at_odds, strict=True)]
    return [one / total for one in odds]
