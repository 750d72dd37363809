"""From evidence to probabilities: a softmax over the contenders and one more outcome, that no tool fits."""

from math import exp, log
from operator import mul

from toolmend.routing.evidence import Basis, Evidence

WEIGHTS = {
    Basis.WORDS: (-1.84, -0.71, 2.32, 2.63, 1.1, 7.17, 0.0, 0.0),
    Basis.BOTH: (-2.43, -0.77, 1.25, 1.24, 0.0, 6.18, 3.63, -0.96),
    Basis.MEANING: (-2.78, -0.75, 0.0, 0.0, 0.0, 0.0, 5.64, -2.55),
}
"""A constant, then for the log of the catalogue's size, then for `Figures`. `scripts/fit_routing.py` prints this."""

_AT_ODDS_AT_MOST = 0.5


def confidences(evidence: Evidence) -> list[float]:
    if evidence.basis is Basis.NOTHING or not evidence.tools:
        return [0.0] * len(evidence.tools)
    constant, for_size, *weights = WEIGHTS[evidence.basis]
    base = constant + for_size * log(evidence.size)
    logits = [base + sum(map(mul, weights, figures)) for figures in evidence.figures]
    highest = max(0.0, *logits)
    odds = [exp(logit - highest) for logit in logits]
    total = exp(-highest) + sum(odds)
    return [
        min(one / total, _AT_ODDS_AT_MOST) if figures.at_odds else one / total
        for one, figures in zip(odds, evidence.figures, strict=True)
    ]
