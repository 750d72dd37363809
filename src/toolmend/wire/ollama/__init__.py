"""Ollama's own chat API. Tools are as in Chat Completions, but its clients drop ids, and arguments are an object."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

from msgspec import structs

from toolmend.core.call import SentCall
from toolmend.core.values import Json
from toolmend.wire.base import Wire
from toolmend.wire.ollama.history import HISTORY
from toolmend.wire.ollama.stream import JsonLines, OllamaStream, parts_of
from toolmend.wire.reply import Part, Reply, Result, Sort, has_call, string, without
from toolmend.wire.requests import ToolChoice

_USAGE = ("prompt_eval_count", "eval_count", "total_duration", "load_duration", "prompt_eval_duration", "eval_duration")
_UNPARSED = re.compile(r"error parsing tool call: raw='(.*)', err=", re.DOTALL)


class OllamaWire(Wire):
    form = "ollama"
    path_endings = ("/api/chat",)
    shape = HISTORY
    stream_type = OllamaStream
    framing = JsonLines()
    legal_name = re.compile(r"(?s).+")
    reply_keys = ("message",)
    finish_key = "done_reason"
    needs_ids = False
    arguments_type = dict

    # Requests

    def allowed(self, body: Json) -> list[str] | None:
        return None if body.get("messages") else []  # With no messages, it only loads the model.

    def requires_call(self, body: Json) -> bool:
        return False

    def is_structured(self, body: Json) -> bool:
        return bool(body.get("format"))

    def is_streamed(self, body: Json) -> bool:
        return body.get("stream") is not False

    def results(self, results: Sequence[Result]) -> list[Json]:
        return [
            {"role": "tool", "tool_name": one.name, "content": one.text} | ({"tool_call_id": one.id} if one.id else {})
            for one in results
        ]

    def with_note(self, item: Json, note: str) -> Json:
        return super().with_note(item | {"content": item.get("content") or ""}, note)

    def _opening(self, model: str, stream: bool, host: str) -> Json:
        return {"model": model, "stream": stream}

    def _tool_fields(self, tools: list[Json], choice: ToolChoice, parallel: bool | None, strict: bool) -> Json:
        return {} if choice == "none" else {"tools": tools}

    def _plain_fields(self, body: Json, model: str, max_tokens: int) -> Json:
        # With another context size the server would load the model anew, and thinking would use up the cap.
        size = {key: value for key, value in (body.get("options") or {}).items() if key == "num_ctx"}
        return {"think": False, "options": size | {"num_predict": max_tokens}}

    # Replies

    def usage(self, reply: Reply) -> Json | None:
        return {key: reply.payload[key] for key in _USAGE if key in reply.payload} or None

    def with_usage(self, reply: Reply, usage: Json | None) -> Reply:
        return structs.replace(reply, payload=reply.payload | usage) if usage and usage != self.usage(reply) else reply

    def items(self, reply: Reply) -> list[Json]:
        return [reply.payload["message"]]

    def error(self, status: int, code: str, message: str, *, final: bool = False) -> Json:
        return {"error": message, "code": code}

    def _parts(self, payload: Json) -> list[Part]:
        return parts_of(payload.get("message") or {})

    def _call_in_error(self, error: Any) -> str | None:
        return found[1] if (found := _UNPARSED.match(string(error))) else None

    def _with_parts(self, payload: Json, parts: list[Part]) -> Json:
        message: Json = without(payload["message"], "thinking", "tool_calls") | {"content": ""}
        for part in parts:
            message |= {} if part.sort is Sort.CALL else part.raw
        if calls := [part.raw for part in parts if part.sort is Sort.CALL]:
            message["tool_calls"] = [
                call | {"function": call["function"] | {"index": at}} if "index" in call["function"] else call
                for at, call in enumerate(calls)
            ]
        ending = {"done_reason": "stop"} if has_call(self._parts(payload)) and not calls else {}
        return payload | {"message": message} | ending

    def _text(self, text: str, like: Json | None, payload: Json) -> Json:
        return {"content": text}

    def _call(self, call: SentCall, like: Json | None) -> Json:
        raw: Json = (like or {}) | ({"id": call.id} if call.id else {})
        return raw | {"function": (raw.get("function") or {}) | {"name": call.name, "arguments": call.arguments}}

    def _blank(self, body: Json, model: str, unique: str, created: int) -> Json:
        return {
            "model": model,
            "created_at": datetime.fromtimestamp(created, UTC).isoformat(),
            "message": {"role": "assistant", "content": ""},
            "done": True,
            "done_reason": "stop",
            "prompt_eval_count": 0,
            "eval_count": 0,
        }
