"""Histories that providers accept.

Healing keeps these invariants:
- A sound history comes back as the same object, and no input is changed.
- What an exchange heals to depends only on what is before it, so caches and bound thinking outlast the next turn.
- Nothing is lost, no tool is said to have succeeded, and what a tool said never becomes the user's words.
"""

from collections.abc import Mapping
from itertools import groupby

from toolmend.core.finding import Finding, Kind
from toolmend.core.values import Json
from toolmend.schema.toolset import Format
from toolmend.wire.history.exchange import Healer
from toolmend.wire.history.shapes import SHAPES
from toolmend.wire.history.targets import cannot_think, target_of
from toolmend.wire.reply import without

__all__ = ["heal", "healed"]


def heal(body: Json, form: Format, *, names: Mapping[str, str] = {}, host: str = "", model: str = "") -> Json:
    """The request with a history that its provider accepts."""
    return healed(body, form, names=names, host=host, model=model)[0]


def healed(
    body: Json, form: Format, *, names: Mapping[str, str] = {}, host: str = "", model: str = ""
) -> tuple[Json, tuple[Finding, ...]]:
    """The healed request, and one finding for each kind of thing that was wrong.

    Args:
        names: The name on the wire of each tool that is advertised under another.
        host: With the model, it decides whose rules apply.
        model: For Gemini, whose body does not name it.
    """
    shape = SHAPES[form]
    items = body.get(shape.history)
    if not isinstance(items, list):
        return body, ()
    target = target_of(form, host, model or str(body.get("model", "")))
    try:
        healer = Healer(shape, target, names, shape.is_partial(body))
        history: list[Json] = []
        said: list[Json] = []
        for is_model, group in groupby(items, shape.is_model):
            if is_model:
                said = list(group)
            else:
                history += healer.exchange(said, list(group), opens=not history)
                said = []
        history += said if shape.is_paused(body) else healer.exchange(said, [], opens=not history)
        for code, quirk in target.quirks:
            if (changed := quirk(history, body)) is not history:
                history, healer.codes[code] = changed, None
        if form == "anthropic" and cannot_think(history, body):
            body = without(body, "thinking")
            healer.codes["history_thinking"] = None
    except (AttributeError, LookupError, TypeError, RecursionError):
        return body, ()  # Not in the provider's format, which the provider will say better than we can.
    if not healer.codes:
        return body, ()
    return body | {shape.history: history}, tuple(Finding(code, Kind.FORM) for code in healer.codes)
