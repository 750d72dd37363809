"""Anthropic Messages replies."""

from collections.abc import Sequence

from toolmend.core.call import SentCall
from toolmend.core.values import Json
from toolmend.wire.base import Wire
from toolmend.wire.reply import Part, Reply, Result, Sort, has_call, string

_ERROR_TYPES = {401: "authentication_error", 413: "request_too_large", 503: "overloaded_error"}


class AnthropicReplies(Wire):
    reply_keys = ("content",)
    arguments_type = dict
    id_shape = ("toolu_", 24)
    call_finishes = ("tool_use",)

    def read(self, payload: Json, body: Json) -> Reply:
        reply = super().read(payload, body)
        return (
            self._attempt(reply, "") if reply.finish == "schema_enforcement_failed" and reply.message.calls else reply
        )

    def is_paused(self, reply: Reply) -> bool:
        return reply.finish == "pause_turn"

    def corrected(self, body: Json, reply: Reply, replay: Reply, results: Sequence[Result]) -> Json:
        if ran_in := (reply.payload.get("container") or {}).get("id"):
            # The model's own code may have made the calls, and waits there for their results.
            own = body.get("container")
            body = body | {"container": own | {"id": ran_in} if isinstance(own, dict) else ran_in}
        return super().corrected(body, reply, replay, results)

    def redrafted(self, body: Json, reply: Reply, note: str) -> Json:
        return super().redrafted(self.extended(body, ()), reply, note)

    def items(self, reply: Reply) -> list[Json]:
        blocks = [part.raw for part in reply.parts if part.sort is not Sort.TEXT or part.text.strip()]
        return [{"role": "assistant", "content": blocks}] if blocks else []

    def error(self, status: int, code: str, message: str, *, final: bool = False) -> Json:
        kind = _ERROR_TYPES.get(status) or ("invalid_request_error" if status < 500 else "api_error")
        return {"type": "error", "error": {"type": kind, "code": code, "message": message}}

    def _parts(self, payload: Json) -> list[Part]:
        return [_part(block) for block in payload.get("content") or ()]

    def _finish(self, payload: Json, body: Json) -> str | None:
        return string(payload.get("stop_reason")) or None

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
