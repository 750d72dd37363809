"""Gemini replies."""

import re

from msgspec import structs

from toolmend.core.call import SentCall
from toolmend.core.values import Json
from toolmend.wire.base import Wire
from toolmend.wire.gemini.fields import SIGNATURE, SKIP_SIGNATURE, field, named
from toolmend.wire.gemini.stream import candidate_of, part_of, parts_in
from toolmend.wire.reply import Part, Reply, Sort, has_call, string, without

_BAD_CALL = frozenset({"MALFORMED_FUNCTION_CALL", "UNEXPECTED_TOOL_CALL"})
_BAD_CALL_PREFIX = re.compile(r"\A\s*(?:Malformed function call|Unexpected tool call):?\s*", re.IGNORECASE)
_STATUSES = {401: "UNAUTHENTICATED", 422: "FAILED_PRECONDITION", 503: "UNAVAILABLE", 504: "DEADLINE_EXCEEDED"}


class GeminiReplies(Wire):
    reply_keys = ("candidates", "promptFeedback", "usageMetadata")
    choices_key = "candidates"
    usage_key = "usageMetadata"
    needs_ids = False
    arguments_type = dict

    def read(self, payload: Json, body: Json) -> Reply:
        reply = super().read(payload, body)
        if reply.finish not in _BAD_CALL or reply.message.calls:
            return reply
        return self._attempt(reply, _BAD_CALL_PREFIX.sub("", string(candidate_of(payload).get("finishMessage"))))

    def redrafted(self, body: Json, reply: Reply, note: str) -> Json:
        return super().redrafted(self.extended(body, ()), reply, note)

    def items(self, reply: Reply) -> list[Json]:
        return [{"role": "model", "parts": [part.raw for part in reply.parts]}] if reply.parts else []

    def error(self, status: int, code: str, message: str, *, final: bool = False) -> Json:
        name = _STATUSES.get(status) or ("INVALID_ARGUMENT" if status < 500 else "INTERNAL")
        details = [{"@type": "type.googleapis.com/google.rpc.ErrorInfo", "reason": code, "domain": "toolmend"}]
        return {"error": {"code": status, "message": message, "status": name, "details": details}}

    def _parts(self, payload: Json) -> list[Part]:
        return [part_of(raw) for raw in parts_in(payload) if raw != {"text": ""}]

    def _finish(self, payload: Json, body: Json) -> str | None:
        return string(candidate_of(payload).get("finishReason")) or None

    def _with_parts(self, payload: Json, parts: list[Part]) -> Json:
        candidate, had_call = candidate_of(payload), has_call(self._parts(payload))
        if not has_call(parts) if had_call else candidate.get("finishReason") in _BAD_CALL:
            candidate = without(candidate, "finishMessage", "continuationToken") | {"finishReason": "STOP"}
        content = {"role": "model"} | (candidate.get("content") or {}) | {"parts": [part.raw for part in parts]}
        return payload | {"candidates": [candidate | {"content": content}]}

    def _text(self, text: str, like: Json | None, payload: Json) -> Json:
        return (like or {}) | {"text": text}

    def _call(self, call: SentCall, like: Json | None) -> Json:
        raw = like or {SIGNATURE: SKIP_SIGNATURE}
        function = (field(raw, "functionCall") or {}) | named(call.id, call.name)
        return without(raw, "function_call") | {"functionCall": function | {"args": call.arguments}}

    def _blank(self, body: Json, model: str, unique: str, created: int) -> Json:
        return {
            "candidates": [{"content": {"role": "model", "parts": []}, "finishReason": "STOP", "index": 0}],
            "usageMetadata": {"promptTokenCount": 0, "candidatesTokenCount": 0, "totalTokenCount": 0},
            "modelVersion": model,
            "responseId": unique,
        }

    def _unbound(self, part: Part, origin: Part | None) -> Part:
        signature = origin and origin.raw.get(SIGNATURE)
        if not signature and part.sort is Sort.CALL and SIGNATURE in part.raw:
            signature = SKIP_SIGNATURE
        return structs.replace(part, raw=without(part.raw, SIGNATURE) | ({SIGNATURE: signature} if signature else {}))
