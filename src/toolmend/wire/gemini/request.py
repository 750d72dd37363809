"""Gemini requests."""

import re
from collections.abc import Sequence

from toolmend.core.values import Json
from toolmend.wire.gemini.fields import field, named, spellings
from toolmend.wire.reply import Result, string, without
from toolmend.wire.requests import Requests, ToolChoice

_DECLARATIONS = spellings("functionDeclarations")


class GeminiRequests(Requests):
    definition_form = "gemini"
    legal_name = re.compile(r"[A-Za-z_][A-Za-z0-9_.:-]{0,127}")
    history_key = "contents"
    system_keys = ("systemInstruction", "system_instruction")
    hidden_history_keys = ("cachedContent", "cached_content")
    tool_keys = ("tools", *spellings("toolConfig"))
    naming_keys = ("name", *_DECLARATIONS, *spellings("functionCallingConfig"), *spellings("allowedFunctionNames"))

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
        parts = [
            {
                "functionResponse": named(one.id, one.name)
                | {"response": {"error" if one.is_error else "output": one.text}}
            }
            for one in results
        ]
        return [{"role": "user", "parts": parts}] if parts else []

    def extended(self, body: Json, items: Sequence[Json]) -> Json:
        # The token would resume the very reply that `items` answer.
        return super().extended(without(body, *spellings("continuationToken")), items)

    def with_one_choice(self, body: Json) -> Json:
        keys = [key for key in spellings("generationConfig") if body.get(key)]
        return body | {key: without(body[key], *spellings("candidateCount")) for key in keys}

    def with_system_line(self, body: Json, line: str) -> Json:
        key = next(filter(body.get, self.system_keys), self.system_keys[0])
        return body | {key: self.with_note(body.get(key) or {}, line)}

    def with_note(self, item: Json, note: str) -> Json:
        parts = item.get("parts") or []
        return item | {"parts": [*(parts if isinstance(parts, list) else [parts]), {"text": note}]}

    def with_only(self, tools: list[Json], names: Sequence[str]) -> list[Json]:
        kept = []
        for tool in tools:
            if not (group := next(filter(tool.get, _DECLARATIONS), None)):
                kept.append(tool)
            elif functions := super().with_only(tool[group], names):
                kept.append(tool | {group: functions})
        return kept

    def _opening(self, model: str, stream: bool, host: str) -> Json:
        return {}  # The path says both.

    def _tool_fields(self, tools: list[Json], choice: ToolChoice, parallel: bool | None, strict: bool) -> Json:
        mode = {"auto": "VALIDATED" if strict else "AUTO", "required": "ANY", "none": "NONE"}[choice]
        return {"tools": [{"functionDeclarations": tools}], "toolConfig": {"functionCallingConfig": {"mode": mode}}}

    def _plain_fields(self, body: Json, model: str, max_tokens: int) -> Json:
        return {"generationConfig": {"maxOutputTokens": max_tokens}}
