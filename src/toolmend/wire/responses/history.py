"""Responses histories."""

import re
from itertools import pairwise

from toolmend.core.values import Json
from toolmend.wire.history_shape import Demands, HistoryShape
from toolmend.wire.reply import without
from toolmend.wire.responses.items import CALLS, is_own

_OUTPUTS = [f"{call}_output" for call in CALLS]


def _own_item_ids(history: list[Json], body: Json) -> list[Json]:
    """An item id is optional, so a foreign or repeated one is left out."""
    seen, changed = set(), list(history)
    for at, item in enumerate(history):
        if item.get("type") == "function_call" and (item_id := item.get("id")) is not None:
            if item_id in seen or not item_id.startswith("fc"):
                changed[at] = without(item, "id")
            seen.add(item_id)
    return changed


def _no_parted_reasoning(history: list[Json], body: Json) -> list[Json]:
    """The server takes stored reasoning only before the item that it made next, and that reply's items only with it."""
    kept, is_parted = [], False
    for item, following in pairwise([*history, {}]):
        if item.get("type") == "reasoning" and item.get("id") and not item.get("content"):
            is_parted = is_own(following) or not (following and _is_model(following))
            if is_parted:
                continue
        is_parted = is_parted and _is_model(item)
        kept.append(without(item, "id") if is_parted and item.get("type") in ("message", *CALLS) else item)
    return kept


def _is_model(item: Json) -> bool:
    if role := item.get("role"):
        return bool(role == "assistant")
    # What a hosted tool found is part of the model's reply.
    is_hosted = item.get("execution") == "server" or item.get("type") == "program_output"
    return is_hosted or not str(item.get("type")).endswith(("_output", "_response"))


class ResponsesHistory(HistoryShape):
    call_id = result_id = "call_id"

    def is_model(self, item: Json) -> bool:
        return _is_model(item)

    def is_partial(self, body: Json) -> bool:
        if body.get("previous_response_id") or body.get("conversation"):
            return True
        # An asynchronous call is answered whenever it ends, and a reference may stand for a call.
        return any(item.get("async") or item.get("type") == "item_reference" for item in body["input"])

    def calls(self, said: list[Json]) -> list[Json]:
        return [item for item in said if item.get("type") in CALLS and not item.get("async")]

    def functions(self, items: list[Json]) -> list[Json]:
        return [item for item in items if item.get("type") in CALLS]

    def results(self, after: list[Json]) -> list[Json]:
        return [item for item in after if item.get("type") in _OUTPUTS]

    def in_place(self, said: list[Json], after: list[Json], results: list[Json]) -> bool:
        # The outputs of built-in tools may stand between.
        return [item for item in after if item.get("role") or item.get("type") in _OUTPUTS][: len(results)] == results


_IDS = re.compile(r"(?s).{1,64}")
_QUIRKS = ("history_id", _own_item_ids), ("history_reasoning", _no_parted_reasoning)
HISTORY = ResponsesHistory(Demands(_IDS, unique_ids=True, quirks=_QUIRKS), {"deepseek": Demands(_IDS, unique_ids=True)})
