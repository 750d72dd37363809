"""Gemini generateContent. Its requests may spell keys in camelCase or snake_case."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Any

from msgspec import structs

from toolmend.core.call import SentCall
from toolmend.core.values import Json
from toolmend.wire.base import Wire
from toolmend.wire.quirks import SKIP_SIGNATURE
from toolmend.wire.reply import Part, Reply, Result, Sort, string, without
from toolmend.wire.streams.gemini import GeminiStream, candidate_of, part_of, parts_in

_BAD_CALL = frozenset({"MALFORMED_FUNCTION_CALL", "UNEXPECTED_TOOL_CALL"})
_BAD_CALL_PREFIX = re.compile(r"\A\s*(?:Malformed function call|Unexpected tool call):?\s*", re.IGNORECASE)
_STATUSES = {401: "UNAUTHENTICATED", 422: "FAILED_PRECONDITION", 503: "UNAVAILABLE", 504: "DEADLINE_EXCEEDED"}
_SIGNATURE = "thoughtSignature"


class Gemini(Wire):
    form = "gemini"
    legal_name = re.compile(r"[A-Za-z_][A-Za-z0-9_.:-]{0,127}")
    history_key = "contents"
    system_keys = ("systemInstruction", "system_instruction")
    hidden_history_keys = ("cachedContent", "cached_content")
    choices_key = "candidates"
    usage_key = "usageMetadata"
    needs_ids = False
    arguments_type = dict
    # The SDK would read a comment as the start of an error.
    heartbeat = b"\n"

    def said(self, role: str, text: str) -> Json:
        return {"role": "model" if role == "assistant" else role, "parts": [{"text": text}]}

    def extended(self, body: Json, items: Sequence[Json]) -> Json:
        # The token would resume the very reply that `items` answer.
        return super().extended(without(body, *_spellings("continuationToken")), items)

    def with_system_line(self, body: Json, line: str) -> Json:
        key = next(filter(body.get, self.system_keys), self.system_keys[0])
        return body | {key: self.with_note(body.get(key) or {}, line)}

    def with_note(self, item: Json, note: str) -> Json:
        parts = item.get("parts") or []
        return item | {"parts": [*(parts if isinstance(parts, list) else [parts]), {"text": note}]}

    def choice_count(self, body: Json) -> int:
        return count if type(count := _setting(body, "generationConfig", "candidateCount")) is int else 1

    def has_unlisted_tools(self, body: Json) -> bool:
        built_in = any(key in tool for tool in body.get("tools") or () for key in _spellings("computerUse"))
        return built_in or bool(_setting(body, "cachedContent"))

    def is_out_of_reach(self, body: Json) -> bool:
        return bool(_setting(body, "toolConfig", "functionCallingConfig", "streamFunctionCallArguments"))

    def with_one_choice(self, body: Json) -> Json:
        keys = [key for key in _spellings("generationConfig") if body.get(key)]
        return body | {key: without(body[key], *_spellings("candidateCount")) for key in keys}

    def allowed(self, body: Json) -> list[str] | None:
        config = _setting(body, "toolConfig", "functionCallingConfig")
        return [] if string(_setting(config, "mode")).upper() == "NONE" else _setting(config, "allowedFunctionNames")

    def is_structured(self, body: Json) -> bool:
        return _setting(body, "generationConfig", "responseMimeType") not in (None, "text/plain")

    def results(self, results: Sequence[Result]) -> list[Json]:
        parts = [
            {
                "functionResponse": _named(one.id, one.name)
                | {"response": {"error" if one.is_error else "output": one.text}}
            }
            for one in results
        ]
        return [{"role": "user", "parts": parts}] if parts else []

    def read(self, payload: Json, body: Json) -> Reply:
        reply = super().read(payload, body)
        if reply.finish not in _BAD_CALL or reply.message.calls:
            return reply
        return self._attempt(reply, _BAD_CALL_PREFIX.sub("", string(candidate_of(payload).get("finishMessage"))))

    def items(self, reply: Reply) -> list[Json]:
        return [{"role": "model", "parts": [part.raw for part in reply.parts]}] if reply.parts else []

    def stream(self, body: Json) -> GeminiStream:
        return GeminiStream(self, body)

    def error(self, status: int, code: str, message: str) -> Json:
        name = _STATUSES.get(status) or ("INVALID_ARGUMENT" if status < 500 else "INTERNAL")
        details = [{"@type": "type.googleapis.com/google.rpc.ErrorInfo", "reason": code, "domain": "toolmend"}]
        return {"error": {"code": status, "message": message, "status": name, "details": details}}

    def _parts(self, payload: Json) -> list[Part]:
        return [part_of(raw) for raw in parts_in(payload) if raw != {"text": ""}]

    def _finish(self, payload: Json, body: Json) -> str | None:
        return string(candidate_of(payload).get("finishReason")) or None

    def _with_parts(self, payload: Json, parts: list[Part]) -> Json:
        candidate = candidate_of(payload)
        finish = candidate.get("finishReason")
        goes_on = finish == "CONTINUATION" and _has_call(parts)
        if finish in _BAD_CALL or (_has_call(self._parts(payload)) and not goes_on):
            candidate = without(candidate, "finishMessage", "continuationToken") | {"finishReason": "STOP"}
        content = {"role": "model"} | (candidate.get("content") or {}) | {"parts": [part.raw for part in parts]}
        return payload | {"candidates": [candidate | {"content": content}]}

    def _text(self, text: str, like: Json | None, payload: Json) -> Json:
        return (like or {}) | {"text": text}

    def _call(self, call: SentCall, like: Json | None) -> Json:
        raw = like or {_SIGNATURE: SKIP_SIGNATURE}
        named = (_setting(raw, "functionCall") or {}) | _named(call.id, call.name)
        return without(raw, "function_call") | {"functionCall": named | {"args": call.arguments}}

    def _blank(self, body: Json, model: str, unique: str, created: int) -> Json:
        return {
            "candidates": [{"content": {"role": "model", "parts": []}, "finishReason": "STOP", "index": 0}],
            "usageMetadata": {"promptTokenCount": 0, "candidatesTokenCount": 0, "totalTokenCount": 0},
            "modelVersion": model,
            "responseId": unique,
        }

    def _unbound(self, part: Part, origin: Part | None) -> Part:
        signature = origin and origin.raw.get(_SIGNATURE)
        if not signature and part.sort is Sort.CALL and _SIGNATURE in part.raw:
            signature = SKIP_SIGNATURE
        return structs.replace(part, raw=without(part.raw, _SIGNATURE) | ({_SIGNATURE: signature} if signature else {}))


def _has_call(parts: list[Part]) -> bool:
    return any(part.sort is Sort.CALL for part in parts)


def _named(call_id: str, name: str) -> Json:
    return {"id": call_id, "name": name} if call_id else {"name": name}


@cache
def _spellings(key: str) -> tuple[str, str]:
    return key, re.sub(r"[A-Z]", lambda capital: f"_{capital[0].lower()}", key)


def _setting(value: Any, *keys: str) -> Any:
    for key in keys:
        value = next(filter(None, map(value.get, _spellings(key))), None) if isinstance(value, dict) else None
    return value
