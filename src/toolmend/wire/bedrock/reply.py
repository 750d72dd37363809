"""Converse replies."""

from typing import Any

from toolmend.core.call import SentCall
from toolmend.core.values import Json
from toolmend.wire.base import Wire
from toolmend.wire.bedrock.blocks import citations_in, part_of, text_block
from toolmend.wire.reply import Part, Reply, Sort, has_call, string

_MALFORMED = ("malformed_tool_use", "malformed_model_output")
_ERRORS = {401: "AccessDenied", 403: "AccessDenied", 429: "Throttling", 503: "ServiceUnavailable", 504: "ModelTimeout"}


class BedrockReplies(Wire):
    reply_keys = ("stopReason",)
    arguments_type = dict
    id_shape = ("tooluse_", 22)
    call_finishes = ("tool_use",)

    def read(self, payload: Json, body: Json) -> Reply:
        reply = super().read(payload, body)
        return self._attempt(reply, "") if reply.finish in _MALFORMED and not reply.message.calls else reply

    def items(self, reply: Reply) -> list[Json]:
        blocks = [part.raw for part in reply.parts if part.sort is not Sort.TEXT or part.text.strip()]
        return [{"role": "assistant", "content": blocks}] if blocks else []

    def error(self, status: int, code: str, message: str, *, final: bool = False) -> Json:
        kind = _ERRORS.get(status) or ("Validation" if status < 500 else "InternalServer")
        return {"__type": f"{kind}Exception", "message": message}

    def error_event(self, status: int, payload: Any) -> Json:
        event = super().error_event(status, None)
        told = payload.get("message") if isinstance(payload, dict) else None
        return event | {"message": told} if told else event

    def _parts(self, payload: Json) -> list[Part]:
        return list(map(part_of, ((payload.get("output") or {}).get("message") or {}).get("content") or ()))

    def _finish(self, payload: Json, body: Json) -> str | None:
        return string(payload.get("stopReason")) or None

    def _with_parts(self, payload: Json, parts: list[Part]) -> Json:
        stop = payload.get("stopReason")
        has_lost = stop in _MALFORMED or has_call(self._parts(payload))
        message = {"role": "assistant", "content": [part.raw for part in parts]}
        return payload | {
            "output": {"message": message},
            "stopReason": self._finish_for(stop, parts, has_lost, "end_turn"),
        }

    def _text(self, text: str, like: Json | None, payload: Json) -> Json:
        return text_block(text, citations_in(like or {}))

    def _call(self, call: SentCall, like: Json | None) -> Json:
        use = {"toolUseId": call.id, "name": call.name, "input": call.arguments}
        return {"toolUse": (like["toolUse"] if like else {}) | use}

    def _blank(self, body: Json, model: str, unique: str, created: int) -> Json:
        return {
            "output": {"message": {"role": "assistant", "content": []}},
            "stopReason": "end_turn",
            "usage": {"inputTokens": 0, "outputTokens": 0, "totalTokens": 0},
            "metrics": {"latencyMs": 0},
        }
