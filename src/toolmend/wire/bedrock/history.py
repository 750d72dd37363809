"""Converse histories."""

import re
from itertools import groupby

from toolmend.core.values import Json
from toolmend.wire.bedrock.blocks import call_in
from toolmend.wire.claude import began_without_thinking, blank_quirks
from toolmend.wire.history_shape import BlockHistory, Demands
from toolmend.wire.reply import string, without

_MODEL_FIELDS = "additionalModelRequestFields"
_KINDS = {"reasoningContent": "thinking", "toolResult": "tool_result"}
"""Anthropic's names for the blocks that its rule on thinking is about."""


def thinking_of(body: Json) -> str:
    return string(((body.get(_MODEL_FIELDS) or {}).get("thinking") or {}).get("type")) or "disabled"


def _alternating(history: list[Json], body: Json) -> list[Json]:
    """Many models refuse two messages of one role in a row."""
    runs = (list(run) for _, run in groupby(history, lambda message: message["role"]))
    return [run[0] | {"content": [block for one in run for block in one["content"]]} for run in runs]


class BedrockHistory(BlockHistory):
    parts = "content"
    call_id = result_id = "toolUseId"
    arguments = "input"

    def fitted(self, body: Json, history: list[Json]) -> tuple[str, Json] | None:
        turns = (
            (one["role"], [_KINDS.get(key, "text") for block in one["content"] for key in block]) for one in history
        )
        if thinking_of(body) != "enabled" or not began_without_thinking(turns, is_claude=True):
            return None
        return "history_thinking", body | {_MODEL_FIELDS: without(body[_MODEL_FIELDS], "thinking")}

    def answer(self, result: Json) -> Json:
        return result.get("toolResult") or {}

    def calls(self, said: list[Json]) -> list[Json]:
        return list(filter(None, map(call_in, self.blocks(said))))

    def results(self, after: list[Json]) -> list[Json]:
        return list(filter(self.answer, self.blocks(after)))


_QUIRKS = *blank_quirks({}), ("history_order", _alternating)
HISTORY = BedrockHistory(Demands(re.compile(r"[A-Za-z0-9_.:-]{1,64}"), unique_ids=True, quirks=_QUIRKS))
