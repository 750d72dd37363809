"""Gemini histories."""

from toolmend.core.values import Json
from toolmend.wire.gemini.fields import SIGNATURE, SIGNING_MODELS, SKIP_SIGNATURE, field
from toolmend.wire.history_shape import BlockHistory, Demands
from toolmend.wire.reply import without
from toolmend.wording.history import NO_REPLY


def _signed_current_turn(history: list[Json], body: Json) -> list[Json]:
    """Only the first call of each reply is signed, and only the turn since the user last spoke is checked."""
    start = len(history)
    while start and (
        history[start - 1].get("role") == "model" or _place_of("functionResponse", history[start - 1]) >= 0
    ):
        start -= 1
    changed, is_first = list(history), True
    for at, content in enumerate(history[start:], start):
        if content.get("role") != "model":
            is_first = True
        elif is_first and (place := _place_of("functionCall", content)) >= 0:
            is_first, parts = False, list(content["parts"])
            if not field(parts[place], "thoughtSignature"):
                parts[place] = without(parts[place], "thought_signature") | {SIGNATURE: SKIP_SIGNATURE}
                changed[at] = content | {"parts": parts}
    return changed


def _no_empty_replies(history: list[Json], body: Json) -> list[Json]:
    """Gemini itself sends a content without parts, and then refuses it."""
    words = {"parts": [{"text": NO_REPLY}]}
    return [one | words if one.get("role") == "model" and not one.get("parts") else one for one in history]


def _place_of(key: str, content: Json) -> int:
    return next((at for at, part in enumerate(content.get("parts") or ()) if field(part, key)), -1)


class GeminiHistory(BlockHistory):
    parts = "parts"
    result_id = "id"
    arguments = "args"
    pairs_by_name = True

    def is_model(self, item: Json) -> bool:
        return item.get("role") == "model"

    def is_partial(self, body: Json) -> bool:
        return bool(field(body, "cachedContent"))

    def answer(self, result: Json) -> Json:
        return field(result, "functionResponse")  # type: ignore[no-any-return]

    def calls(self, said: list[Json]) -> list[Json]:
        return [call for part in self.blocks(said) if (call := field(part, "functionCall"))]

    def results(self, after: list[Json]) -> list[Json]:
        return [part for part in self.blocks(after) if self.answer(part)]

    def in_place(self, said: list[Json], after: list[Json], results: list[Json]) -> bool:
        return self.results(after[:1]) == results


_EMPTY, _UNSIGNED = ("history_empty_reply", _no_empty_replies), ("history_signature", _signed_current_turn)
HISTORY = GeminiHistory(Demands(quirks=(_EMPTY,)), {SIGNING_MODELS: Demands(quirks=(_EMPTY, _UNSIGNED))})
