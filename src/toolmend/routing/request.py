"""A request as weighted terms. What it asks for counts for more than the values that it carries."""

import re
from itertools import pairwise

from msgspec import Struct

from toolmend.routing.actions import asked_for, without_refusals
from toolmend.routing.terms import terms_of

_ENDS = 1000
_QUOTED_WEIGHT = 0.5
_FADE = 0.03
"""People say what they want first, and give the particulars afterwards."""

_QUOTED = re.compile(r"""("[^"\n]{1,200}"|(?<!\w)'[^'\n]{1,200}'(?!\w)|[“「《][^”」》\n]{1,200}[”」》])""")
# Each of these values stands for the word that a tool would use for it.
_SHAPES = re.compile(
    r"(?P<url>https?://[!-~]+|\b(?:[a-z0-9-]{1,63}\.){1,4}(?:com|org|net|io|cn|dev|ai)\b(?:/[!-~]*)?)"
    r"|(?P<email>\b[a-z0-9._+-]{1,64}@[a-z0-9.-]+)"
    r"|(?P<calculate>\d(?: ?[*^×÷] ?| [+/] )\d)",
    re.IGNORECASE | re.ASCII,
)
_MAY_HAVE_SHAPE = re.compile(r"[@*^×÷+/]|\.[a-z]").search


class Request(Struct, frozen=True):
    weights: dict[str, float]
    pairs: frozenset[tuple[str, str]]
    """Terms that stand side by side."""
    actions: int


def clipped(text: str) -> str:
    """What is asked about a long pasted document comes before it or after it."""
    return text if len(text) <= 2 * _ENDS else f"{text[:_ENDS]}\n{text[-_ENDS:]}"


def read_request(text: str) -> Request:
    if _MAY_HAVE_SHAPE(text):
        text = _SHAPES.sub(lambda found: f" {found.lastgroup} ", text)
    parts = _QUOTED.split(without_refusals(text))
    weights: dict[str, float] = {}
    terms: list[str] = []
    for at, part in enumerate(parts):
        share = _QUOTED_WEIGHT if at % 2 else 1.0
        found = terms_of(part)
        for position, term in enumerate(found, len(terms)):
            weights.setdefault(term, share / (1 + _FADE * position))
        terms += found
    return Request(weights, frozenset(pairwise(terms)), asked_for(" ".join(parts[::2])))
