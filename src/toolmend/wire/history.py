"""Histories that providers accept.

Healing keeps these invariants:
- A sound history comes back as the same object, and no input is changed.
- What an exchange heals to depends only on what is before it, so caches and bound thinking outlast the next turn.
- No words are lost, no tool is said to have succeeded, and what a tool said never becomes the user's words.
"""

from collections.abc import Mapping

from toolmend.core.finding import Finding, Kind
from toolmend.core.values import Json
from toolmend.wire import WIRES
from toolmend.wire.healer import Healer

__all__ = ["heal", "healed"]


def heal(body: Json, form: str, *, names: Mapping[str, str] = {}, host: str = "", model: str = "") -> Json:
    """The request with a history that its provider accepts."""
    return healed(body, form, names=names, host=host, model=model)[0]


def healed(
    body: Json, form: str, *, names: Mapping[str, str] = {}, host: str = "", model: str = ""
) -> tuple[Json, tuple[Finding, ...]]:
    """The healed request, and one finding for each kind of thing that was wrong.

    Args:
        names: The name on the wire of each tool that is advertised under another.
        host: With the model, it decides whose rules apply.
        model: Where the body does not name it.
    """
    wire = WIRES[form]
    if not isinstance(items := body.get(wire.history_key), list):
        return body, ()
    try:
        healer = Healer(wire, body, wire.shape.demands(host, model or str(body.get("model", ""))), names)
        history = healer.history(items)
        codes, fitted = list(healer.codes), body
        if found := wire.shape.fitted(body, history):
            codes, fitted = [*codes, found[0]], found[1]
    except (AttributeError, LookupError, TypeError, RecursionError):
        return body, ()  # Not in the provider's format, which the provider will say better than we can.
    if not codes:
        return body, ()
    return fitted | {wire.history_key: history}, tuple(Finding(code, Kind.FORM) for code in codes)
