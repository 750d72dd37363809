"""Gemini histories."""

import re

from toolmend.core.values import Json
from toolmend.wire.gemini.fields import SIGNATURE, SIGNING_MODELS, SKIP_SIGNATURE, field
from toolmend.wire.reply import without
from toolmend.wire.shape import Blocks, Demands
from toolmend.wording.history import EARLIER_CALL, NO_RESULT

_UNSIGNED = {SIGNATURE: SKIP_SIGNATURE}


def _signed_current_turn(history: list[Json], body: Json) -> list[Json]:
    """Only the first call of each reply is signed, and only the turn since the user last spoke is checked."""
    start = len(history)
    while start and (
        history[start - 1].get("role") == "model" or _place_of("functionResponse", history[start - 1]) >= 0
    ):
        start -= 1
    changed, is_first = history, True
    for at, content in enumerate(history[start:], start):
        if content.get("role") != "model":
            is_first = True
        elif is_first and (place := _place_of("functionCall", content)) >= 0:
            is_first, parts = False, list(content["parts"])
            if not field(parts[place], "thoughtSignature"):
                parts[place] = without(parts[place], "thought_signature") | _UNSIGNED
                changed = list(history) if changed is history else changed
                changed[at] = content | {"parts": parts}
    return changed


def _place_of(key: str, content: Json) -> int:
    return next((at for at, part in enumerate(content.get("parts") or ()) if field(part, key)), -1)


_IDS = re.compile(r"(?s).*")
_TARGETS = {SIGNING_MODELS: Demands(_IDS, quirks=(("history_signature", _signed_current_turn),)), "": Demands(_IDS)}


class GeminiHistory(Blocks):
    targets = _TARGETS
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

    def user(self, text: str) -> Json:
        return {"role": "user", "parts": [{"text": text}]}

    def calls(self, said: list[Json]) -> list[Json]:
        return [call for part in self.blocks(said) if (call := field(part, "functionCall"))]

    def results(self, after: list[Json]) -> list[Json]:
        return [part for part in self.blocks(after) if self.answer(part)]

    def no_result(self, call: Json) -> Json:
        named = {key: call[key] for key in ("id", "name") if call.get(key)}
        return {"functionResponse": named | {"response": {"error": NO_RESULT}}}

    def stand_in(self, call_id: str, arguments: Json) -> Json:
        call = {"id": call_id, "name": EARLIER_CALL, "args": arguments}
        return {"role": "model", "parts": [{"functionCall": call, **_UNSIGNED}]}

    def in_place(self, said: list[Json], after: list[Json], results: list[Json]) -> bool:
        return self.results(after[:1]) == results
