"""Gemini's generateContent. Calls are signed, as from Gemini 3 on, unless the model's name says 1 or 2."""

import base64
import json
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from toolmend.testing.providers import rules
from toolmend.testing.providers.base import INPUT_TOKENS, OUTPUT_TOKENS, ScriptedProvider, pieces, seal, text_of
from toolmend.testing.providers.rules import require
from toolmend.testing.request import Entry, Json, Request
from toolmend.testing.script import ScriptedReply, ToolCall

_NAME = r"[A-Za-z_][A-Za-z0-9_.:-]{0,127}"
_STAND_IN = "skip_thought_signature_validator"
_STAND_INS = (_STAND_IN, base64.b64encode(_STAND_IN.encode()).decode())
_STATUSES = {400: "INVALID_ARGUMENT", 401: "UNAUTHENTICATED", 429: "RESOURCE_EXHAUSTED", 503: "UNAVAILABLE"}
_USAGE = {
    "promptTokenCount": INPUT_TOKENS,
    "candidatesTokenCount": OUTPUT_TOKENS,
    "totalTokenCount": INPUT_TOKENS + OUTPUT_TOKENS,
}


class Gemini(ScriptedProvider):
    form = "gemini"
    path = "/models/([^/]+):(?:generate|streamGenerate)Content"

    def read(self, request: Request) -> None:
        body = request.body
        declared = [one for tool in body.get("tools") or () for one in _get(tool, "function_declarations") or ()]
        request.tools = [one["name"] for one in declared]
        mode = (_get(_get(body, "tool_config") or {}, "function_calling_config") or {}).get("mode")
        request.tool_choice = {"ANY": "required", "NONE": "none"}.get(str(mode).upper(), "auto")
        system = _get(body, "system_instruction")
        request.transcript = [Entry("system", text_of(system["parts"]))] if system else []
        unsigned = False
        for content in _turns(body["contents"]):
            parts = content["parts"]
            require(parts, "parts cannot be empty")
            signatures = [_get(part, "thought_signature") for part in parts if _get(part, "function_call")]
            require(all(map(_is_intact, filter(None, signatures))), "a thought signature is corrupt")
            entries = _entries(content, request.transcript)
            unsigned = (unsigned and entries[0].role != "user") or bool(signatures and not signatures[0])
            request.transcript += entries
        require(not (unsigned and _signs(request)), "a function call of the current turn has no thought signature")
        rules.require_tools(request.tools, _NAME, 512)
        for one in declared:
            require(not (one.get("parameters") and _get(one, "parameters_json_schema")), "two schemas for one function")
            rules.require_openapi(one.get("parameters") or {})
        rules.require_calls(request.transcript, _NAME, ".+")

    def whole(self, reply: ScriptedReply, request: Request) -> Json:
        parts: list[Json] = [{"text": reply.thinking, "thought": True}] if reply.thinking else []
        parts += [{"text": reply.text}] if reply.text or not reply.calls else []
        ending: Json = {"finishReason": reply.reason or ("MAX_TOKENS" if reply.is_cut else "STOP")}
        if reply.source:
            ending["groundingMetadata"] = {"groundingChunks": [{"web": {"uri": reply.source}}]}
        # The API decodes arguments itself, and sends no call at all if it cannot.
        if broken := [call for call in reply.calls if not isinstance(call.value, dict)]:
            message = f"Malformed function call: {broken[0].name}({broken[0].arguments})"
            return _response(request, parts, {"finishReason": "MALFORMED_FUNCTION_CALL", "finishMessage": message})
        for index, call in enumerate(reply.calls):
            part: Json = {
                "functionCall": {"name": call.name, "args": call.value} | ({"id": call.id} if call.id else {})
            }
            if index == 0 and _signs(request):
                part["thoughtSignature"] = _signature(f"{request.number:08}")
            parts.append(part)
        return _response(request, parts, ending)

    def events(self, reply: ScriptedReply, request: Request) -> Iterator[Json]:
        (candidate,) = self.whole(reply, request)["candidates"]
        for part in candidate.pop("content").get("parts", ()):
            for piece in [part | {"text": piece} for piece in pieces(part["text"])] if "text" in part else [part]:
                yield _response(request, [piece], {})
        yield _response(request, [{"text": ""}], candidate)

    def error(self, status: int, message: str) -> Json:
        return {"error": {"code": status, "message": message, "status": _STATUSES.get(status, "INTERNAL")}}


def _turns(contents: list[Json]) -> Iterator[Json]:
    """The SDK keeps each chunk of a streamed reply as a content of its own."""
    for is_model, group in groupby(contents, lambda content: content.get("role") == "model"):
        if is_model:
            yield {"role": "model", "parts": [part for content in group for part in content["parts"]]}
        else:
            yield from group


def _entries(content: Json, earlier: list[Entry]) -> list[Entry]:
    """Calls need no id, so each is given one from its place, and results are paired by id or else by name."""
    parts = content["parts"]
    text = text_of([part for part in parts if not part.get("thought")])
    if content.get("role") == "model":
        sent = [call for part in parts if (call := _get(part, "function_call"))]
        require(not sent or (earlier and earlier[-1].role != "system"), "a function call cannot open a conversation")
        calls = [
            ToolCall(call["name"], json.dumps(call.get("args") or {}), call.get("id") or f"#{index}")
            for index, call in enumerate(sent)
        ]
        return [Entry("assistant", text, tuple(calls))]
    waiting = list(earlier[-1].calls) if earlier else []
    entries = []
    for answer in filter(None, (_get(part, "function_response") for part in parts)):
        named = [call for call in waiting if call.name == answer["name"]]
        fitting = [call for call in named if call.id == answer.get("id")] or named
        require(fitting, f"the function response {answer['name']!r} answers no call")
        waiting.remove(fitting[0])
        values = list(answer["response"].values())
        is_text = len(values) == 1 and isinstance(values[0], str)
        result = values[0] if is_text else json.dumps(answer["response"], ensure_ascii=False)
        entries.append(Entry("tool", result, answers=fitting[0].id))
    return [*entries, Entry("user", text)] if text or not entries else entries


def _response(request: Request, parts: list[Json], ending: Json) -> Json:
    candidate = {"content": {"role": "model"} | ({"parts": parts} if parts else {}), **ending, "index": 0}
    head = {"modelVersion": request.model, "responseId": f"response-{request.number}"}
    return {"candidates": [candidate], "usageMetadata": _USAGE, **head}


def _signs(request: Request) -> bool:
    return not request.model.startswith(("gemini-1", "gemini-2"))


def _signature(nonce: str) -> str:
    # 32 hexadecimal digits are valid base64 in both alphabets, so they survive the SDK's decoding.
    return nonce + seal(nonce)


def _is_intact(signature: str) -> bool:
    return signature in _STAND_INS or signature == _signature(signature[:8])


def _get(holder: Json, snake: str) -> Any:
    """The API takes each field in snake case or camel case."""
    first, *rest = snake.split("_")
    return holder.get(first + "".join(map(str.title, rest))) or holder.get(snake)
