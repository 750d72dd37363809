"""OpenAI Chat Completions, and the servers that imitate it."""

from collections.abc import Collection, Sequence
from typing import Any

from msgspec import structs

from toolmend.core.call import SentCall
from toolmend.core.values import Json, text_of
from toolmend.schema.naming import legal_name
from toolmend.wire.base import Wire, reached_cap
from toolmend.wire.chat import quirks
from toolmend.wire.chat.history import HISTORY
from toolmend.wire.chat.stream import ChatStream, forces_one_tool, text_in
from toolmend.wire.chat.strict import OpenAISubset
from toolmend.wire.codec import decode
from toolmend.wire.reply import Part, Reply, Result, Sort, string, without


class ChatWire(Wire):
    form = "openai"
    path_endings = ("/chat/completions",)
    shape = HISTORY
    stream_type = ChatStream
    subset = OpenAISubset()
    choices_key = "choices"
    reply_keys = ("choices",)
    id_shape = quirks.ID_SHAPE
    call_finishes = ("tool_calls", "function_call")

    def for_request(self, body: Json) -> Wire:
        return _FUNCTIONS if body.get("functions") else self

    # Requests

    def allowed(self, body: Json) -> list[str] | None:
        choice = body.get("tool_choice")
        if not isinstance(choice, dict):
            return [] if choice == "none" else None
        chosen = (choice.get("allowed_tools") or {}).get("tools") or [choice]
        # Some servers take a bare name, or `{"type": "auto"}`, which names none.
        names = (string((one.get("function") or one.get("custom") or one).get("name")) for one in chosen)
        return list(filter(None, names)) or None

    def requires_call(self, body: Json) -> bool:
        choice = body.get("tool_choice")
        if isinstance(choice, dict) and choice.get("allowed_tools"):
            choice = choice["allowed_tools"].get("mode")
        return choice in ("required", "any") or forces_one_tool({"tool_choice": choice})

    def is_structured(self, body: Json) -> bool:
        kind = (body.get("response_format") or {}).get("type", "text")
        return kind != "text" or any(map(body.get, quirks.STRUCTURED_OUTPUT))

    def choice_count(self, body: Json) -> int:
        return count if type(count := body.get("n")) is int else 1

    def results(self, results: Sequence[Result]) -> list[Json]:
        return [{"role": "tool", "tool_call_id": result.id, "content": result.text} for result in results]

    def with_one_choice(self, body: Json) -> Json:
        return without(body, "n")

    def _opening(self, model: str, stream: bool, host: str) -> Json:
        # Mistral counts unasked, and refuses the field.
        counted = {"stream_options": {"include_usage": True}} if stream and "mistral" not in host else {}
        return super()._opening(model, stream, host) | counted

    def _plain_fields(self, body: Json, model: str, max_tokens: int) -> Json:
        is_new = quirks.NEW_CAP_ONLY.search(model) or ("max_completion_tokens" in body and "max_tokens" not in body)
        kept = {key: body[key] for key in quirks.ROUTING if key in body}
        return kept | {"max_completion_tokens" if is_new else "max_tokens": max_tokens}

    # Replies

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
        if is_cut or any(reached_cap(payload.get("usage"), "completion_tokens", cap) for cap in caps):
            return "length"
        return string(_choice(payload).get("finish_reason")) or None

    def _refused_call(self, reply: Reply) -> str | None:
        return "" if quirks.MALFORMED_CALL in (reply.finish or "") and not reply.message.calls else None

    def _call_in_error(self, error: Any) -> str | None:
        # Groq checks calls itself.
        is_refused = isinstance(error, dict) and error.get("code") == "tool_use_failed"
        return string(error.get("failed_generation")) if is_refused else None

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


class FunctionsWire(ChatWire):
    """With the old `functions` parameter. A reply holds one call at most, and it has no id."""

    needs_ids = False
    most_calls = 1

    def tools(self, body: Json) -> tuple[Any, Collection[str]]:
        return body["functions"], ()

    def is_out_of_reach(self, body: Json) -> bool:
        return bool(body.get("tools"))

    def allowed(self, body: Json) -> list[str] | None:
        return super().allowed({"tool_choice": body.get("function_call")})

    def requires_call(self, body: Json) -> bool:
        return bool(self.allowed(body))

    def corrected(self, body: Json, reply: Reply, replay: Reply, results: Sequence[Result]) -> Json:
        # Healing knows only calls with ids, so these are made acceptable here.
        (said,) = self.items(replay)
        items: list[Json] = []
        for call, result in zip(replay.message.calls, results, strict=True):
            name, arguments = legal_name(call.name), text_of(call.arguments)
            function = {"name": name, "arguments": arguments if isinstance(decode(arguments), dict) else "{}"}
            items += [said | {"function_call": function}, {"role": "function", "name": name, "content": result.text}]
            said = said | {"content": None}
        return self.extended(body, items)

    def _with_parts(self, payload: Json, parts: list[Part]) -> Json:
        payload = super()._with_parts(payload, parts)
        (choice,) = payload["choices"]
        if not (calls := choice["message"].get("tool_calls")):
            return payload
        message = without(choice["message"], "tool_calls") | {"function_call": calls[0]["function"]}
        finish = "function_call" if choice["finish_reason"] == "tool_calls" else choice["finish_reason"]
        return payload | {"choices": [choice | {"message": message, "finish_reason": finish}]}


_FUNCTIONS = FunctionsWire()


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
