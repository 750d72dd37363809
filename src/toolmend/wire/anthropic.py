"""Anthropic Messages."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import Any

from toolmend.core.call import SentCall
from toolmend.core.values import Json
from toolmend.wire.base import Wire
from toolmend.wire.reply import Part, Reply, Result, Sort, string, without
from toolmend.wire.requests import redefined
from toolmend.wire.streams.anthropic import AnthropicStream

_ERROR_TYPES = {401: "authentication_error", 413: "request_too_large", 503: "overloaded_error"}


class Anthropic(Wire):
    form = "anthropic"
    legal_name = re.compile(r"[A-Za-z0-9_-]{1,128}")
    system_keys = ("system",)
    arguments_type = dict
    id_shape = ("toolu_", 24)
    heartbeat = b'event: ping\ndata: {"type": "ping"}\n\n'

    def tools(self, body: Json) -> tuple[Any, Collection[str]]:
        if not (changes := list(_tool_changes(self.history(body)))):
            return body.get("tools"), ()
        named = [(change["tool"].get("definition") or change["tool"], change["type"]) for change in changes]
        latest = {tool.get("name"): kind for tool, kind in named if "server_name" not in tool}
        later = [tool for change in changes if (tool := change["tool"].get("definition"))]
        return redefined(body.get("tools"), later), {name for name, kind in latest.items() if kind == "tool_removal"}

    def extended(self, body: Json, items: Sequence[Json]) -> Json:
        # These tokens belong to the very reply that `items` answer.
        resumption = {"resumption": without(body["resumption"], "token")} if body.get("resumption") else {}
        return super().extended(without(body, "fallback_credit_token") | resumption, items)

    def corrected(self, body: Json, reply: Reply, replay: Reply, results: Sequence[Result]) -> Json:
        if ran_in := (reply.payload.get("container") or {}).get("id"):
            # The model's own code may have made the calls, and waits there for their results.
            own = body.get("container")
            body = body | {"container": own | {"id": ran_in} if isinstance(own, dict) else ran_in}
        return super().corrected(body, reply, replay, results)

    def allowed(self, body: Json) -> list[str] | None:
        if body.get("compaction") or body.get("max_tokens") == 0:
            return []  # It asks for a summary or a warm cache, and a yes must wait for the request after it.
        choice = given if isinstance(given := body.get("tool_choice"), dict) else {"type": given}
        if choice.get("type") == "tool":
            return [string(choice.get("name"))]
        return [] if choice.get("type") == "none" else None

    def is_structured(self, body: Json) -> bool:
        return bool(body.get("output_format") or (body.get("output_config") or {}).get("format"))

    def results(self, results: Sequence[Result]) -> list[Json]:
        blocks = [
            {"type": "tool_result", "tool_use_id": one.id, "content": one.text}
            | ({"is_error": True} if one.is_error else {})
            for one in results
        ]
        return [{"role": "user", "content": blocks}] if blocks else []

    def read(self, payload: Json, body: Json) -> Reply:
        reply = super().read(payload, body)
        return (
            self._attempt(reply, "") if reply.finish == "schema_enforcement_failed" and reply.message.calls else reply
        )

    def items(self, reply: Reply) -> list[Json]:
        blocks = [part.raw for part in reply.parts if part.sort is not Sort.TEXT or part.text.strip()]
        return [{"role": "assistant", "content": blocks}] if blocks else []

    def stream(self, body: Json) -> AnthropicStream:
        return AnthropicStream(self, body)

    def error(self, status: int, code: str, message: str) -> Json:
        kind = _ERROR_TYPES.get(status) or ("invalid_request_error" if status < 500 else "api_error")
        return {"type": "error", "error": {"type": kind, "code": code, "message": message}}

    def _parts(self, payload: Json) -> list[Part]:
        return [_part(block) for block in payload.get("content") or ()]

    def _finish(self, payload: Json, body: Json) -> str | None:
        stop = string(payload.get("stop_reason"))
        return "incomplete" if stop == "server_timeout" else stop or None

    def _with_parts(self, payload: Json, parts: list[Part]) -> Json:
        old, stop = self._parts(payload), payload.get("stop_reason")
        if any(part.sort in (Sort.CALL, Sort.ACTION) for part in parts):
            stop = "tool_use"
        elif any(part.sort is Sort.CALL or (part.sort is Sort.TEXT and part not in parts) for part in old):
            stop = "end_turn"
        # The details of another stop would have the SDK resume a reply that we have ended.
        details = {"stop_details": None} if payload.get("stop_details") and stop != payload["stop_reason"] else {}
        return payload | {"content": [part.raw for part in parts], "stop_reason": stop} | details

    def _text(self, text: str, like: Json | None, payload: Json) -> Json:
        return (like or {"type": "text"}) | {"text": text}

    def _call(self, call: SentCall, like: Json | None) -> Json:
        return (like or {"type": "tool_use"}) | {"id": call.id, "name": call.name, "input": call.arguments}

    def _blank(self, body: Json, model: str, unique: str, created: int) -> Json:
        head = {"id": f"msg_{unique}", "type": "message", "role": "assistant", "model": model, "content": []}
        return head | {
            "stop_reason": "end_turn",
            "stop_sequence": None,
            "usage": {"input_tokens": 0, "output_tokens": 0},
        }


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
