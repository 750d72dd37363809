"""What Anthropic's format and Bedrock's share: messages of blocks, and the rules for Claude's signed thinking."""

from collections.abc import Iterable
from typing import ClassVar

from toolmend.core.values import Json
from toolmend.wire.base import Wire
from toolmend.wire.hiding import changed
from toolmend.wire.history_shape import BlockHistory
from toolmend.wire.reply import Reply, Sort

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


def _no_empty_text(history: list[Json], body: Json) -> list[Json]:
    def lean(message: Json) -> Json:
        if type(blocks := message["content"]) is not list or not any(map(_is_blank, blocks)):
            return message
        kept = [block for block in blocks if not _is_blank(block)]
        return message | {"content": kept} if kept else message

    return list(map(lean, history))


def _is_blank(block: Json) -> bool:
    return isinstance(text := block.get("text"), str) and not text.strip()


EMPTY_TEXT = "history_empty_text", _no_empty_text
