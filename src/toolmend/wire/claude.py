"""What Anthropic's format and Bedrock's share: messages of blocks, and the rules for Claude's signed thinking."""

from collections.abc import Iterable
from typing import ClassVar

from toolmend.core.values import Json
from toolmend.wire.base import Wire
from toolmend.wire.hiding import changed
from toolmend.wire.history_shape import BlockHistory, Quirk
from toolmend.wire.reply import Reply, Sort
from toolmend.wording.history import NO_REPLY

_SPOKEN = ("text", "tool_use", "server_tool_use", "mcp_tool_use", "thinking", "redacted_thinking")
"""The blocks that the model writes. The server may put its own, such as a summary, before them."""


class ClaudeWire(Wire):
    shape: ClassVar[BlockHistory]
    system_keys = ("system",)
    needs_tools_for_history = True
    arguments_type = dict
    call_finishes = ("tool_use",)

    def noted(self, body: Json, note: str) -> Json:
        history = self.history(body)
        results = self.shape.results(history[-1:])
        if not results or results[-1] is not history[-1]["content"][-1]:
            return super().noted(body, note)
        # Thinking since the user's words is bound to them as they are. A program, and some of Bedrock's models, take
        # nothing beside results.
        answer = self.shape.answer(results[-1])
        noted = answer | self.with_note({"content": answer.get("content") or []}, note)
        return body | {"messages": [*history[:-1], changed(history[-1], {id(answer): noted})]}

    def items(self, reply: Reply) -> list[Json]:
        blocks = [part.raw for part in reply.parts if part.sort is not Sort.TEXT or part.text.strip()]
        return [{"role": "assistant", "content": blocks}] if blocks else []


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


def blank_quirks(text_block: Json) -> tuple[tuple[str, Quirk], ...]:
    """Claude refuses blank text, an empty reply unless it is to go on with it, and a failure without words."""
    words = [text_block | {"text": NO_REPLY}]

    def with_replies(history: list[Json], body: Json) -> list[Json]:
        def filled(message: Json) -> Json:
            return message | {"content": words} if message["role"] == "assistant" and _is_empty(message) else message

        return [*map(filled, history[:-1]), *history[-1:]]

    def lean_block(block: Json) -> Json:
        if "toolResult" in block:
            result = block["toolResult"]
            is_mute = result.get("status") == "error" and _is_empty(result)
            return {"toolResult": result | {"content": words}} if is_mute else block
        if block.get("type") != "tool_result":
            return block
        if block.get("is_error") and _is_empty(block):
            return block | {"content": words}
        if type(inner := block.get("content")) is list and any(map(_is_blank, inner)):
            return block | {"content": [one for one in inner if not _is_blank(one)]}
        return block

    def lean(message: Json) -> Json:
        if type(blocks := message["content"]) is not list:
            return message
        kept = [lean_block(block) for block in blocks if not _is_blank(block)]
        return message | {"content": kept} if kept and kept != blocks else message

    return ("history_empty_reply", with_replies), ("history_empty_text", lambda history, _: list(map(lean, history)))


def _is_empty(holder: Json) -> bool:
    content = holder.get("content") or ""
    return not content.strip() if isinstance(content, str) else all(map(_is_blank, content))


def _is_blank(block: Json) -> bool:
    return isinstance(text := block.get("text"), str) and not text.strip()
