"""Chat Completions replies."""

from typing import Any

from msgspec import structs

from toolmend.core.call import SentCall
from toolmend.core.values import Json, text_of
from toolmend.wire.base import Wire, reached
from toolmend.wire.chat import quirks
from toolmend.wire.chat.stream import text_in
from toolmend.wire.reply import Part, Reply, Sort, string, without


class ChatReplies(Wire):
    choices_key = "choices"
    reply_keys = ("choices",)
    id_shape = quirks.ID_SHAPE
    call_finishes = ("tool_calls", "function_call")

    def read(self, payload: Json, body: Json) -> Reply:
        reply = super().read(payload, body)
        is_malformed = quirks.MALFORMED_CALL in (reply.finish or "") and not reply.message.calls
        return self._attempt(reply, "") if is_malformed else reply

    def refused(self, error: Any, body: Json) -> Reply | None:
        inner = error.get("error") if isinstance(error, dict) else None
        if not isinstance(inner, dict) or (field := quirks.REFUSED_CALL.get(string(inner.get("code")))) is None:
            return None
        attempt = inner.get(field)
        seed = text_of([len(self.history(body)), attempt])
        return self._attempt(self.invented(body, string(body.get("model")), seed, 0), attempt)

    def refusal(self, reply: Reply) -> str:
        return string(_message(reply.payload).get("refusal"))

    def items(self, reply: Reply) -> list[Json]:
        message = {key: value for key, value in _message(reply.payload).items() if value is not None}
        empty = None if message.get("tool_calls") else ""
        return [{"role": "assistant", "content": empty} | without(message, *quirks.REPLY_ONLY)]

    def error(self, status: int, code: str, message: str, *, final: bool = False) -> Json:
        return {"error": {"message": message, "type": quirks.error_type(final), "param": None, "code": code}}

    def _parts(self, payload: Json) -> list[Part]:
        message = _message(payload)
        parts = []
        if reasoning := {key: message[key] for key in quirks.REASONING if message.get(key) is not None}:
            parts.append(Part(Sort.REASONING, reasoning, next(filter(None, map(string, reasoning.values())), "")))
        content = message.get("content")
        if type(content) is list and (thoughts := [one for one in content if one.get("type") == "thinking"]):
            parts.append(Part(Sort.REASONING, {"content": thoughts}))
            content = [one for one in content if one.get("type") != "thinking"]
        if content:
            parts.append(Part(Sort.TEXT, {"content": content}, text_in(content)))
        for raw in _calls_in(message):
            function = raw.get("function") or raw.get("custom") or {}
            arguments = function.get("arguments", function.get("input"))
            call = SentCall(string(raw.get("id")), string(function.get("name")), "" if arguments is None else arguments)
            parts.append(Part(Sort.CALL, raw, "", call))
        return parts

    def _finish(self, payload: Json, body: Json) -> str | None:
        caps = filter(None, map(body.get, quirks.TOKEN_CAPS)) if self.choice_count(body) == 1 else ()
        is_cut = string(_choice(payload).get("native_finish_reason")).lower() in quirks.NATIVE_CUTS
        if is_cut or any(reached(payload.get("usage"), "completion_tokens", cap) for cap in caps):
            return "length"
        return string(_choice(payload).get("finish_reason")) or None

    def _with_parts(self, payload: Json, parts: list[Part]) -> Json:
        choice, old = _choice(payload), _message(payload)
        message: Json = (
            {"role": "assistant"} | without(old, "tool_calls", "function_call", *quirks.REASONING) | {"content": None}
        )
        if "reasoning_content" in old:
            message["reasoning_content"] = ""
        calls = [part.raw for part in parts if part.sort is Sort.CALL]
        for part in parts:
            if part.sort is Sort.TEXT and (thoughts := message["content"]):
                message["content"] = [*thoughts, {"type": "text", "text": part.text}]
            elif part.sort is not Sort.CALL:
                message |= part.raw
        if calls:
            message["tool_calls"] = [call | {"index": at} if "index" in call else call for at, call in enumerate(calls)]
        finish, had_call = choice.get("finish_reason"), bool(_calls_in(old))
        if quirks.MALFORMED_CALL in string(finish) and not had_call:
            finish = "stop"
        # A forced call ends with "stop", and stays so.
        if not (calls and had_call and finish == "stop"):
            finish = self._finish_for(finish, parts, had_call or message["content"] != old.get("content"), "stop")
        return payload | {"choices": [choice | {"message": message, "finish_reason": finish}]}

    def _text(self, text: str, like: Json | None, payload: Json) -> Json:
        return {"content": text}

    def _call(self, call: SentCall, like: Json | None) -> Json:
        raw: Json = {"type": "function"} | (like or {}) | {"id": call.id}
        key, field = ("custom", "input") if raw.get("custom") else ("function", "arguments")
        return raw | {key: (raw.get(key) or {}) | {"name": call.name, field: text_of(call.arguments)}}

    def _blank(self, body: Json, model: str, unique: str, created: int) -> Json:
        message: Json = {"role": "assistant", "content": None}
        for family, fields in quirks.REQUIRED_FIELDS.items():
            message |= fields if family in model.lower() else {}
        return {
            "id": f"chatcmpl-{unique}",
            "object": "chat.completion",
            "created": created,
            "model": model,
            "choices": [{"index": 0, "message": message, "finish_reason": "stop"}],
            "usage": {"prompt_tokens": 0, "completion_tokens": 0, "total_tokens": 0},
        }

    def _unbound(self, part: Part, origin: Part | None) -> Part:
        if origin and quirks.SIGNATURE in origin.raw:
            return structs.replace(part, raw=part.raw | {quirks.SIGNATURE: origin.raw[quirks.SIGNATURE]})
        return structs.replace(part, raw=part.raw | quirks.UNSIGNED) if quirks.SIGNATURE in part.raw else part


def _calls_in(message: Json) -> list[Json]:
    """Some servers send the old `function_call`: by itself, empty, or as a loose copy of a call beside it."""
    calls, old = message.get("tool_calls") or [], message.get("function_call")
    name = old.get("name") if type(old) is dict else None
    if not name or any(name == (call.get("function") or {}).get("name") for call in calls):
        return calls
    return [*calls, {"type": "function", "function": old}]


def _choice(payload: Json) -> Json:
    choices = payload.get("choices")
    return choices[0] if choices else {}


def _message(payload: Json) -> Json:
    return _choice(payload).get("message") or {}
