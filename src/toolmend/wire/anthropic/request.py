"""Anthropic Messages requests.

One that continues a thread, as the SDK's tool runner does by default, shows neither the tools nor the history, and
the server holds the model's calls and not the mended ones. So no thread is made with tools that we check. A server
may lose a thread at any time, and a client that is told so sends the whole conversation instead.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import Any

from toolmend.core.values import Json, leaves
from toolmend.wire.anthropic.strict import AnthropicSubset
from toolmend.wire.reply import Result, string, without
from toolmend.wire.requests import Requests, ToolChoice, redefined

_MAX_TOKENS = 4096
"""The API has no default."""
_TOOL_BLOCKS = frozenset({"tool_use", "tool_result", "tool_addition", "tool_removal"})
_LOST: Json = {
    "type": "error",
    "error": {
        "type": "not_found_error",
        "message": "toolmend: calls on a thread cannot be checked; send the tools and the whole history again",
        "details": {"error_code": "thread_not_found"},
    },
}


class AnthropicRequests(Requests):
    definition_form = "anthropic"
    subset = AnthropicSubset()
    legal_name = re.compile(r"[A-Za-z0-9_-]{1,128}")
    system_keys = ("system",)
    needs_tools_for_history = True

    def tools(self, body: Json) -> tuple[Any, Collection[str]]:
        if not (changes := list(_tool_changes(self.history(body)))):
            return body.get("tools"), ()
        named = [(change["tool"].get("definition") or change["tool"], change["type"]) for change in changes]
        latest = {tool.get("name"): kind for tool, kind in named if "server_name" not in tool}
        later = [tool for change in changes if (tool := change["tool"].get("definition"))]
        return redefined(body.get("tools"), later), {name for name, kind in latest.items() if kind == "tool_removal"}

    def tool_sources(self, listed: Any) -> Any:
        # The provider calls an MCP server's tools itself, under the server's names.
        return [tool for tool in listed or () if tool.get("type") != "mcp_toolset"]

    def allowed(self, body: Json) -> list[str] | None:
        if body.get("compaction") or body.get("max_tokens") == 0:
            return []  # It asks for a summary or a warm cache, and a yes must wait for the request after it.
        choice = given if isinstance(given := body.get("tool_choice"), dict) else {"type": given}
        if choice.get("type") == "tool":
            return [string(choice.get("name"))]
        return [] if choice.get("type") == "none" else None

    def requires_call(self, body: Json) -> bool:
        return isinstance(choice := body.get("tool_choice"), dict) and choice.get("type") in ("any", "tool")

    def is_structured(self, body: Json) -> bool:
        return bool(body.get("output_format") or (body.get("output_config") or {}).get("format"))

    def binds_reasoning(self, body: Json) -> bool:
        return bool((body.get("thinking") or {}).get("type", "disabled") != "disabled")

    def start_over(self, body: Json) -> Json | None:
        return _LOST if isinstance(thread := body.get("thread"), dict) and thread.get("type") != "create" else None

    def speaks_of_tools(self, body: Json) -> bool:
        return bool(body.get("tools")) or any(value in _TOOL_BLOCKS for _, value in leaves(body.get("messages")))

    def results(self, results: Sequence[Result]) -> list[Json]:
        blocks = [
            {"type": "tool_result", "tool_use_id": one.id, "content": one.text}
            | ({"is_error": True} if one.is_error else {})
            for one in results
        ]
        return [{"role": "user", "content": blocks}] if blocks else []

    def extended(self, body: Json, items: Sequence[Json]) -> Json:
        # These tokens belong to the very reply that `items` answer.
        resumption = {"resumption": without(body["resumption"], "token")} if body.get("resumption") else {}
        return super().extended(without(body, "fallback_credit_token") | resumption, items)

    def noted(self, body: Json, note: str) -> Json:
        history = self.history(body)
        last = history[-1]["content"] if history else ""
        if isinstance(last, str) or not last or last[-1].get("type") != "tool_result":
            return super().noted(body, note)
        # Thinking since the user's words is bound to them as they are, and a program takes nothing but results.
        noted = self.with_note({"content": last[-1].get("content") or []}, note)
        return body | {"messages": [*history[:-1], history[-1] | {"content": [*last[:-1], last[-1] | noted]}]}

    def after_cut(self, history: list[Json]) -> list[Json]:
        return [message for message in map(_without_thinking, history) if message["content"]]

    def self_contained(self, body: Json) -> Json:
        return without(body, "thread") if "thread" in body else body

    def _opening(self, model: str, stream: bool, host: str) -> Json:
        return super()._opening(model, stream, host) | {"max_tokens": _MAX_TOKENS}

    def _tool_fields(self, tools: list[Json], choice: ToolChoice, parallel: bool | None, strict: bool) -> Json:
        single = {} if parallel is None or choice == "none" else {"disable_parallel_tool_use": not parallel}
        return {"tools": tools, "tool_choice": {"type": "any" if choice == "required" else choice, **single}}

    def plain_request(self, body: Json, model: str, instructions: str, text: str, max_tokens: int) -> Json:
        asked = super().plain_request(body, model, instructions, text, max_tokens)
        # On Vertex AI the body names the API's version, and the path the model.
        version = body.get("anthropic_version")
        return without(asked, "model") | {"anthropic_version": version} if version and "model" not in body else asked

    def _plain_fields(self, body: Json, model: str, max_tokens: int) -> Json:
        return {"max_tokens": max_tokens}


def _without_thinking(message: Json) -> Json:
    """Its signature covers the messages before it."""
    if isinstance(message["content"], str):
        return message
    return message | {"content": [block for block in message["content"] if "thinking" not in block["type"]]}


def _tool_changes(messages: list[Any]) -> Iterator[Json]:
    """They stand in system messages, and in the block that sums up earlier messages."""
    for message in messages:
        if type(message) is dict and message.get("role") != "user" and type(blocks := message.get("content")) is list:
            for block in blocks:
                if (kind := type(block) is dict and block.get("type")) == "compaction":
                    yield from block.get("tool_changes") or ()
                elif kind in ("tool_addition", "tool_removal"):
                    yield block
