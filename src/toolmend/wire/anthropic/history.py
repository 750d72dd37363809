"""Anthropic Messages histories."""

import re

from toolmend.core.values import Json
from toolmend.wire.claude import began_without_thinking, blank_quirks
from toolmend.wire.history_shape import BlockHistory, Demands
from toolmend.wire.reply import without


class AnthropicHistory(BlockHistory):
    parts = "content"
    result_id = "tool_use_id"
    arguments = "input"

    def fitted(self, body: Json, history: list[Json]) -> tuple[str, Json] | None:
        if (body.get("thinking") or {}).get("type") != "enabled":
            return None
        turns = ((one["role"], [block.get("type", "text") for block in self.blocks([one])]) for one in history)
        if not began_without_thinking(turns, is_claude="claude" in str(body.get("model"))):
            return None
        if edits := (managing := body.get("context_management") or {}).get("edits"):
            kept = [edit for edit in edits if not edit["type"].startswith("clear_thinking")]
            body = body | {"context_management": managing | {"edits": kept}}
        return "history_thinking", without(body, "thinking")

    def is_partial(self, body: Json) -> bool:
        # With this tool a call can stay open and be answered again, turns later.
        return any(str(tool.get("type")).startswith("wait_") for tool in body.get("tools") or ())

    def is_paused(self, body: Json) -> bool:
        return bool((body.get("resumption") or {}).get("token"))

    def calls(self, said: list[Json]) -> list[Json]:
        return [block for block in self.blocks(said) if block.get("type") == "tool_use"]

    def results(self, after: list[Json]) -> list[Json]:
        return [block for block in self.blocks(after) if block.get("type") == "tool_result"]


_QUIRKS = blank_quirks({"type": "text"})
HISTORY = AnthropicHistory(Demands(re.compile(r"[A-Za-z0-9_-]+"), unique_ids=True, quirks=_QUIRKS))
