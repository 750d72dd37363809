"""Anthropic Messages, at Anthropic and on Vertex AI.

A request that continues a thread, as the SDK's tool runner does by default, shows neither the tools nor the history,
and the server holds the model's calls and not the mended ones. So no thread is made with tools that we check. A server
may lose a thread at any time, and a client that is told so sends the whole conversation instead.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import Any

from toolmend.core.call import SentCall
from toolmend.core.values import Json, leaves
from toolmend.schema.toolset import Offer
from toolmend.wire.anthropic.history import HISTORY
from toolmend.wire.anthropic.stream import AnthropicStream
from toolmend.wire.anthropic.strict import AnthropicSubset
from toolmend.wire.claude import ClaudeWire
from toolmend.wire.endpoints import Endpoint, vertex_path
from toolmend.wire.reply import Part, Reply, Result, Sort, has_call, string, without
from toolmend.wire.requests import ToolChoice, redefined
from toolmend.wire.sse import ServerSentEvents

_ON_VERTEX = vertex_path("rawPredict", "streamRawPredict")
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
_ERROR_TYPES = {401: "authentication_error", 413: "request_too_large", 503: "overloaded_error"}


class AnthropicWire(ClaudeWire):
    form = "anthropic"
    path_endings = ("/messages",)
    replyless_endings = ("/messages/count_tokens", "/count-tokens:rawpredict")
    key_header = "x-api-key"
    habit = "anthropic-version"
    shape = HISTORY
    stream_type = AnthropicStream
    framing = ServerSentEvents(heartbeat=b'event: ping\ndata: {"type": "ping"}\n\n')
    subset = AnthropicSubset()
    legal_name = re.compile(r"[A-Za-z0-9_-]{1,128}")
    reply_keys = ("content",)
    id_shape = ("toolu_", 24)
    finish_key = "stop_reason"

    def endpoint(self, path: str, alt: str | None) -> Endpoint | None:
        found = "/anthropic/" in path and _ON_VERTEX.search(path)
        return super().endpoint(path, alt) or (Endpoint(self, found[1]) if found else None)

    def path_for(self, path: str, model: str, streamed: bool = True) -> str:
        return _ON_VERTEX.sub(lambda found: f"/{model}:{found[2] if streamed else 'rawPredict'}", path)

    # Requests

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

    def after_cut(self, history: list[Json]) -> list[Json]:
        return [message for message in map(_without_thinking, history) if message["content"]]

    def self_contained(self, body: Json) -> Json:
        return without(body, "thread") if "thread" in body else body

    def _unresumed(self, body: Json) -> Json:
        resumption = {"resumption": without(body["resumption"], "token")} if body.get("resumption") else {}
        return without(body, "fallback_credit_token") | resumption

    def _definition(self, offer: Offer) -> Json:
        return offer.definition("input_schema")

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

    # Replies

    def is_reply(self, payload: Json) -> bool:
        # A bare message of another format has `content` too, and calls that we would not see.
        return super().is_reply(payload) and self.finish_key in payload

    def stated_finish(self, payload: Json) -> str | None:
        return super().stated_finish(payload["delta"] if payload.get("type") == "message_delta" else payload)

    def is_paused(self, reply: Reply) -> bool:
        return reply.finish == "pause_turn"

    def corrected(self, body: Json, reply: Reply, replay: Reply, results: Sequence[Result]) -> Json:
        if ran_in := (reply.payload.get("container") or {}).get("id"):
            # The model's own code may have made the calls, and waits there for their results.
            own = body.get("container")
            body = body | {"container": own | {"id": ran_in} if isinstance(own, dict) else ran_in}
        return super().corrected(body, reply, replay, results)

    def error(self, status: int, code: str, message: str, *, final: bool = False) -> Json:
        kind = _ERROR_TYPES.get(status) or ("invalid_request_error" if status < 500 else "api_error")
        return {"type": "error", "error": {"type": kind, "code": code, "message": message}}

    def _parts(self, payload: Json) -> list[Part]:
        return [_part(block) for block in payload.get("content") or ()]

    def _finish(self, payload: Json, body: Json) -> str | None:
        # vLLM says "tool_use" of a cut call too. A count past the cap is that of a server's own loop of tools.
        reason, cap = super()._finish(payload, body), body.get("max_tokens")
        is_cut = cap and reason == "tool_use" and (payload.get("usage") or {}).get("output_tokens") == cap
        return "max_tokens" if is_cut else reason

    def _refused_call(self, reply: Reply) -> str | None:
        return "" if reply.finish == "schema_enforcement_failed" and reply.message.calls else None

    def _with_parts(self, payload: Json, parts: list[Part]) -> Json:
        old = self._parts(payload)
        has_lost = has_call(old) or any(part.sort is Sort.TEXT and part not in parts for part in old)
        stop = self._finish_for(payload.get("stop_reason"), parts, has_lost, "end_turn")
        # The details of another stop would have the SDK resume a reply that we have ended.
        details = {"stop_details": None} if payload.get("stop_details") and stop != payload["stop_reason"] else {}
        return payload | {"content": [part.raw for part in parts], "stop_reason": stop} | details

    def _text(self, text: str, like: Json | None, payload: Json) -> Json:
        return (like or {"type": "text"}) | {"text": text}

    def _call(self, call: SentCall, like: Json | None) -> Json:
        return (like or {"type": "tool_use"}) | {"id": call.id, "name": call.name, "input": call.arguments}

    def _program_of(self, raw: Json) -> str | None:
        return raw.get("tool_use_id") or (raw.get("caller") or {}).get("tool_id")

    def _program_failure(self, program: str) -> Json:
        failure = {"type": "code_execution_tool_result_error", "error_code": "unavailable"}
        return {"type": "code_execution_tool_result", "tool_use_id": program, "content": failure}

    def _blank(self, body: Json, model: str, unique: str, created: int) -> Json:
        head = {"id": f"msg_{unique}", "type": "message", "role": "assistant", "model": model, "content": []}
        return head | {
            "stop_reason": "end_turn",
            "stop_sequence": None,
            "usage": {"input_tokens": 0, "output_tokens": 0},
        }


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


def _part(block: Json) -> Part:
    kind = block.get("type")
    if kind == "text":
        return Part(Sort.TEXT, block, string(block.get("text")))
    if kind == "tool_use" and block.get("toolset_name"):
        return Part(Sort.ACTION, block)
    if kind == "tool_use":
        call = SentCall(string(block.get("id")), string(block.get("name")), block.get("input", ""))
        return Part(Sort.CALL, block, "", call)
    if kind in ("thinking", "redacted_thinking"):
        return Part(Sort.REASONING, block, string(block.get("thinking")))
    return Part(Sort.OTHER, block)
