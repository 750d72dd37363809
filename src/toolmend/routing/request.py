"""A request as weighted terms. What it asks for counts for more than the values that it carries."""

import re

from msgspec import Struct

from toolmend.core.patterns import LazyPattern
from toolmend.routing.actions import ALTERING, Action, asked_for, target_of, wants_no_write, without_refusals
from toolmend.text.words import terms_of

_ENDS = 1000
_QUOTED_WEIGHT = 0.5
_FADE = 0.03
"""People say what they want first, and give the particulars afterwards."""

_QUOTED = LazyPattern(r"""("[^"\n]{1,200}"|(?<!\w)'[^'\n]{1,200}'(?!\w)|[“「《][^”」》\n]{1,200}[”」》])""")
_MAY_QUOTE = re.compile("[\"'“「《]").search
# Each of these values stands for the word that a tool would use for it.
_SHAPES = LazyPattern(
    r"(?P<url>https?://[!-~]+|\b(?:[a-z0-9-]{1,63}\.){1,4}(?:com|org|net|io|cn|dev|ai)\b(?:/[!-~]*)?)"
    r"|(?P<email>\b[a-z0-9._+-]{1,64}@[a-z0-9.-]+)"
    r"|(?P<calculate>\d(?: ?[*^×÷] ?| [+/] )\d)",
    re.IGNORECASE | re.ASCII,
)
_MAY_HAVE_SHAPE = re.compile(r"[@*^×÷+/.](?!(?<=\.)(?![a-z]))").search


class Request(Struct, frozen=True, gc=False):
    weights: dict[str, float]
    """In the order in which they first occur."""
    actions: int
    """The `Action`s that it asks for."""
    target: list[str]
    """The terms of the thing that it asks to change or undo, if it names one."""


def clipped(text: str) -> str:
    """What is asked about a long pasted document comes before it or after it."""
    return text if len(text) <= 2 * _ENDS else f"{text[:_ENDS]}\n{text[-_ENDS:]}"


def read_request(text: str) -> Request:
    if _MAY_HAVE_SHAPE(text):
        text = _SHAPES.sub(lambda found: f" {found.lastgroup} ", text)
    wanted = without_refusals(text)
    parts = _QUOTED.split(wanted) if _MAY_QUOTE(wanted) else [wanted]
    weights: dict[str, float] = {}
    for at, part in enumerate(parts):
        share = _QUOTED_WEIGHT if at % 2 else 1.0
        for term in terms_of(part):
            if term not in weights:
                weights[term] = share / (1 + _FADE * len(weights))
    own_words = wanted if len(parts) == 1 else " ".join(parts[::2])
    actions = asked_for(own_words)
    if wanted != text:
        # Someone who only says what not to do is asking for no write.
        actions = int(Action.NO_WRITE if wants_no_write(text) else actions or Action.LOOK)
    return Request(weights, actions, terms_of(target_of(own_words)) if actions in ALTERING else [])
