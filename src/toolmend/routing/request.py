"""A request as routing reads it: its weighted terms, and the words that are the user's own."""

from collections.abc import Sequence

from toolmend.core.patterns import LazyPattern
from toolmend.routing.actions import without_idle_verbs
from toolmend.routing.values import Value
from toolmend.text.words import terms_of

_ENDS = 1000
_QUOTED_WEIGHT = 0.5
_FADE = 0.03
"""People say what they want first, and give the particulars afterwards."""
_SUM = LazyPattern(r"\d(?: ?[*^×÷] ?| [+/] )\d")


def clipped(text: str) -> str:
    """What is asked about a long pasted document comes before it or after it."""
    return text if len(text) <= 2 * _ENDS else f"{text[:_ENDS]}\n{text[-_ENDS:]}"


def read_request(text: str, values: Sequence[Value]) -> tuple[dict[str, float], str]:
    """The terms in order with their weights, and the text outside quotes.

    Quoted words count for less. An address or a code stands for its kind, and a time for nothing.
    """
    parts, end = [], 0
    for value in values:
        if value.kind in ("quoted", "url", "email", "time") or value.things:
            kind = " ".join(sorted(value.things)) or ("" if value.kind == "time" else value.kind)
            parts += [(text[end : value.start], 1.0), (value.text, _QUOTED_WEIGHT) if kind == "quoted" else (kind, 1.0)]
            end = value.end
    parts.append((text[end:], 1.0))
    weights: dict[str, float] = {}
    for part, share in parts:
        for term in terms_of(_SUM.sub(" calculate ", without_idle_verbs(part))):
            if term not in weights:
                weights[term] = share / (1 + _FADE * len(weights))
    return weights, " ".join([part for part, share in parts if share == 1])
