"""Anthropic Messages histories."""

import re
from collections.abc import Iterable

from toolmend.core.values import Json
from toolmend.wire.reply import without
from toolmend.wire.shape import Blocks, Demands
from toolmend.wording.history import EARLIER_CALL, NO_RESULT

_SPOKEN = ("text", "tool_use", "server_tool_use", "mcp_tool_use", "thinking", "redacted_thinking")
"""The blocks that the model writes. The server may put its own, such as a summary, before them."""


def no_empty_text(history: list[Json], body: Json) -> list[Json]:
    def lean(message: Json) -> Json:
        if type(blocks := message["content"]) is not list or not any(map(_is_blank, blocks)):
            return message
        kept = [block for block in blocks if not _is_blank(block)]
        return message | {"content": kept} if kept else message

    return list(map(lean, history))


def _is_blank(block: Json) -> bool:
    return isinstance(text := block.get("text"), str) and not text.strip()


def began_without_thinking(messages: Iterable[tuple[str, list[str]]], *, is_claude: bool) -> bool:
    """Whether the turn in progress began without thinking, as one does whose call a yes released.

    Anthropic refuses to start thinking in the middle of a turn. A server that never signed any is not Anthropic's.
    Each of `messages` is a role and the types of its blocks.
    """
    opening, has_thought = None, is_claude
    for role, kinds in messages:
        if role == "assistant" and (first := next((kind for kind in kinds if kind in _SPOKEN), None)):
            opening, has_thought = opening or first, has_thought or "thinking" in first
        elif role == "user" and kinds[:1] != ["tool_result"]:
            opening = None
    return has_thought and opening is not None and "thinking" not in opening


_TARGETS = {
    "": Demands(re.compile(r"[A-Za-z0-9_-]+"), unique_ids=True, quirks=(("history_empty_text", no_empty_text),))
}


class AnthropicHistory(Blocks):
    targets = _TARGETS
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

    def no_result(self, call: Json) -> Json:
        return {"type": "tool_result", "tool_use_id": call["id"], "content": NO_RESULT, "is_error": True}

    def stand_in(self, call_id: str, arguments: Json) -> Json:
        use = {"type": "tool_use", "id": call_id, "name": EARLIER_CALL, "input": arguments}
        return {"role": "assistant", "content": [use]}
