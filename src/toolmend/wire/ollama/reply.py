"""Ollama's chat replies."""

import re
from datetime import UTC, datetime
from typing import Any

from msgspec import structs

from toolmend.core.call import SentCall
from toolmend.core.values import Json
from toolmend.wire.base import Wire
from toolmend.wire.ollama.stream import parts_of
from toolmend.wire.reply import Part, Reply, Sort, has_call, string, without

_USAGE = ("prompt_eval_count", "eval_count", "total_duration", "load_duration", "prompt_eval_duration", "eval_duration")
_UNPARSED = re.compile(r"error parsing tool call: raw='(.*)', err=", re.DOTALL)


class OllamaReplies(Wire):
    reply_keys = ("message",)
    needs_ids = False
    arguments_type = dict

    def refused(self, error: Any, body: Json) -> Reply | None:
        told = string(error.get("error")) if isinstance(error, dict) else ""
        if not (found := _UNPARSED.match(told)):
            return None
        return self._attempt(self.invented(body, string(body.get("model")), told, 0), found[1])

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

    def _finish(self, payload: Json, body: Json) -> str | None:
        return string(payload.get("done_reason")) or None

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
