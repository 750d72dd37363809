"""Gemini generateContent, on the Gemini API and on Vertex AI."""

import re
from collections.abc import Sequence

from msgspec import structs

from toolmend.core.call import SentCall
from toolmend.core.values import Json
from toolmend.schema.toolset import Offer
from toolmend.wire.base import Wire
from toolmend.wire.endpoints import Endpoint, vertex_path
from toolmend.wire.gemini.fields import SIGNATURE, SKIP_SIGNATURE, field, spellings
from toolmend.wire.gemini.history import HISTORY
from toolmend.wire.gemini.stream import GeminiStream, candidate_of, part_of, parts_in
from toolmend.wire.reply import Part, Reply, Result, Sort, has_call, string, without
from toolmend.wire.requests import ToolChoice
from toolmend.wire.sse import ServerSentEvents

_PATH = vertex_path("generateContent", "streamGenerateContent")
_DECLARATIONS = spellings("functionDeclarations")
_BAD_CALL = frozenset({"MALFORMED_FUNCTION_CALL", "MALFORMED_RESPONSE", "UNEXPECTED_TOOL_CALL"})
_BAD_CALL_PREFIX = re.compile(r"\A\s*(?:Malformed function call|Unexpected tool call):?\s*", re.IGNORECASE)
_STATUSES = {401: "UNAUTHENTICATED", 422: "FAILED_PRECONDITION", 503: "UNAVAILABLE", 504: "DEADLINE_EXCEEDED"}


class GeminiWire(Wire):
    form = "gemini"
    replyless_endings = (":counttokens", "/cachedcontents")
    key_header = "x-goog-api-key"
    habit = "key"
    shape = HISTORY
    stream_type = GeminiStream
    # The SDK would read a comment as the start of an error.
    framing = ServerSentEvents(heartbeat=b"\n", has_comments=False)
    legal_name = re.compile(r"[A-Za-z_][A-Za-z0-9_.:-]{0,127}")
    history_key = "contents"
    system_keys = ("systemInstruction", "system_instruction")
    hidden_history_keys = ("cachedContent", "cached_content")
    tool_keys = ("tools", *spellings("toolConfig"))
    naming_keys = ("name", *_DECLARATIONS, *spellings("functionCallingConfig"), *spellings("allowedFunctionNames"))
    reply_keys = ("candidates", "promptFeedback", "usageMetadata")
    choices_key = "candidates"
    usage_key = "usageMetadata"
    needs_ids = False
    arguments_type = dict

    def endpoint(self, path: str, alt: str | None) -> Endpoint | None:
        if not (found := _PATH.search(path)):
            return super().endpoint(path, alt)
        chunked = found[2].lower().startswith("stream")
        return Endpoint(self, found[1], chunked and alt == "sse", chunked and alt != "sse")

    def path_for(self, path: str, model: str, streamed: bool = True) -> str:
        name = model.removeprefix("models/")
        return _PATH.sub(lambda found: f"/{name}:{found[2] if streamed else 'generateContent'}", path)

    # Requests

    def allowed(self, body: Json) -> list[str] | None:
        config = field(body, "toolConfig", "functionCallingConfig")
        return [] if string(field(config, "mode")).upper() == "NONE" else field(config, "allowedFunctionNames")

    def requires_call(self, body: Json) -> bool:
        return string(field(body, "toolConfig", "functionCallingConfig", "mode")).upper() == "ANY"

    def is_structured(self, body: Json) -> bool:
        return field(body, "generationConfig", "responseMimeType") not in (None, "text/plain")

    def choice_count(self, body: Json) -> int:
        return count if type(count := field(body, "generationConfig", "candidateCount")) is int else 1

    def has_unlisted_tools(self, body: Json) -> bool:
        built_in = any(key in tool for tool in body.get("tools") or () for key in spellings("computerUse"))
        return built_in or bool(field(body, "cachedContent"))

    def is_out_of_reach(self, body: Json) -> bool:
        return bool(field(body, "toolConfig", "functionCallingConfig", "streamFunctionCallArguments"))

    def said(self, role: str, text: str) -> Json:
        return {"role": "model" if role == "assistant" else role, "parts": [{"text": text}]}

    def results(self, results: Sequence[Result]) -> list[Json]:
        answers = (
            _named(one.id, one.name) | {"response": {"error" if one.is_error else "output": one.text}}
            for one in results
        )
        return [{"role": "user", "parts": [{"functionResponse": one} for one in answers]}] if results else []

    def with_one_choice(self, body: Json) -> Json:
        keys = [key for key in spellings("generationConfig") if body.get(key)]
        return body | {key: without(body[key], *spellings("candidateCount")) for key in keys}

    def with_system_line(self, body: Json, line: str) -> Json:
        key = next(filter(body.get, self.system_keys), self.system_keys[0])
        return body | {key: self.with_note(body.get(key) or {}, line)}

    def with_note(self, item: Json, note: str) -> Json:
        parts = item.get("parts") or []
        return item | {"parts": [*(parts if isinstance(parts, list) else [parts]), {"text": note}]}

    def _definition(self, offer: Offer) -> Json:
        return offer.definition("parametersJsonSchema")

    def _only(self, tools: list[Json], names: Sequence[str]) -> list[Json]:
        kept = []
        for tool in tools:
            if not (group := next(filter(tool.get, _DECLARATIONS), None)):
                kept.append(tool)
            elif functions := super()._only(tool[group], names):
                kept.append(tool | {group: functions})
        return kept

    def _unresumed(self, body: Json) -> Json:
        return without(body, *spellings("continuationToken"))

    def _opening(self, model: str, stream: bool, host: str) -> Json:
        return {}  # The path says both.

    def _tool_fields(self, tools: list[Json], choice: ToolChoice, parallel: bool | None, strict: bool) -> Json:
        mode = {"auto": "VALIDATED" if strict else "AUTO", "required": "ANY", "none": "NONE"}[choice]
        return {"tools": [{"functionDeclarations": tools}], "toolConfig": {"functionCallingConfig": {"mode": mode}}}

    def _plain_fields(self, body: Json, model: str, max_tokens: int) -> Json:
        return {"generationConfig": {"maxOutputTokens": max_tokens}}

    # Replies

    def items(self, reply: Reply) -> list[Json]:
        return [{"role": "model", "parts": [part.raw for part in reply.parts]}] if reply.parts else []

    def error(self, status: int, code: str, message: str, *, final: bool = False) -> Json:
        name = _STATUSES.get(status) or ("INVALID_ARGUMENT" if status < 500 else "INTERNAL")
        details = [{"@type": "type.googleapis.com/google.rpc.ErrorInfo", "reason": code, "domain": "toolmend"}]
        return {"error": {"code": status, "message": message, "status": name, "details": details}}

    def _parts(self, payload: Json) -> list[Part]:
        return [part_of(raw) for raw in parts_in(payload) if raw != {"text": ""}]

    def stated_finish(self, payload: Json) -> str | None:
        return string(candidate_of(payload).get("finishReason")) or None

    def _refused_call(self, reply: Reply) -> str | None:
        if reply.finish not in _BAD_CALL or reply.message.calls:
            return None
        return _BAD_CALL_PREFIX.sub("", string(candidate_of(reply.payload).get("finishMessage")))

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
        function = (field(raw, "functionCall") or {}) | _named(call.id, call.name)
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


def _named(call_id: str, name: str) -> Json:
    return {"id": call_id, "name": name} if call_id else {"name": name}
