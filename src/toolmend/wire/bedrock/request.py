"""Converse requests. The path names the model, and says whether the reply is streamed."""

from collections.abc import Collection, Sequence
from typing import Any

from toolmend.core.values import Json
from toolmend.schema.toolset import Offer
from toolmend.wire.bedrock.history import thinking_of
from toolmend.wire.reply import Result, string
from toolmend.wire.requests import Requests, ToolChoice


class BedrockRequests(Requests):
    system_keys = ("system",)
    hidden_history_keys = ("promptVariables",)
    tool_keys = ("toolConfig",)
    naming_keys = ("name", "tools", "toolSpec", "toolChoice", "tool")
    needs_tools_for_history = True

    def tools(self, body: Json) -> tuple[Any, Collection[str]]:
        return (body.get("toolConfig") or {}).get("tools"), ()

    def tool_sources(self, listed: Any) -> Any:
        specs = (tool["toolSpec"] for tool in listed or () if "toolSpec" in tool)
        return [spec | {"inputSchema": (spec.get("inputSchema") or {}).get("json")} for spec in specs]

    def allowed(self, body: Json) -> list[str] | None:
        forced = _choice(body).get("tool")
        return [string(forced.get("name"))] if forced else None

    def requires_call(self, body: Json) -> bool:
        return not _choice(body).keys().isdisjoint(("any", "tool"))

    def is_structured(self, body: Json) -> bool:
        return bool((body.get("outputConfig") or {}).get("textFormat"))

    def has_unlisted_tools(self, body: Json) -> bool:
        return "promptVariables" in body  # A managed prompt brings its own.

    def binds_reasoning(self, body: Json) -> bool:
        return thinking_of(body) != "disabled"

    def speaks_of_tools(self, body: Json) -> bool:
        return bool(body.get("toolConfig"))

    def definitions(self, offers: Sequence[Offer], *, strict: bool = False) -> list[Json]:
        plain = (offer.definition("mcp") for offer in offers)
        # An empty description is refused.
        specs = ({key: value for key, value in one.items() if value} for one in plain)
        return [{"toolSpec": spec | {"inputSchema": {"json": spec["inputSchema"]}}} for spec in specs]

    def said(self, role: str, text: str) -> Json:
        return {"role": role, "content": [{"text": text}]}

    def results(self, results: Sequence[Result]) -> list[Json]:
        # Most models refuse a result's `status`.
        blocks = [{"toolResult": {"toolUseId": one.id, "content": [{"text": one.text}]}} for one in results]
        return [{"role": "user", "content": blocks}] if blocks else []

    def with_system_line(self, body: Json, line: str) -> Json:
        return body | {"system": [*(body.get("system") or ()), {"text": line}]}

    def noted(self, body: Json, note: str) -> Json:
        *earlier, message = self.history(body)
        *blocks, last = message["content"]
        if "toolResult" not in last:
            return super().noted(body, note)
        # Reasoning since the user's words is bound to them as they are, and some models take no text beside results.
        noted = last | {"toolResult": self.with_note(last["toolResult"], note)}
        return body | {"messages": [*earlier, message | {"content": [*blocks, noted]}]}

    def shortlisted(self, body: Json, names: Sequence[str]) -> Json:
        listed = body["toolConfig"]["tools"]
        # A cache point covers what is before it, and a list without a tool is refused.
        kept = sorted(self.with_only(listed, names), key=lambda tool: "cachePoint" in tool)
        return body | {"toolConfig": body["toolConfig"] | {"tools": kept}} if self.tool_sources(kept) else body

    def _function_name(self, tool: Json) -> str | None:
        return (tool.get("toolSpec") or {}).get("name")

    def _opening(self, model: str, stream: bool, host: str) -> Json:
        return {}

    def _tool_fields(self, tools: list[Json], choice: ToolChoice, parallel: bool | None, strict: bool) -> Json:
        return {"toolConfig": {"tools": tools} | ({"toolChoice": {"any": {}}} if choice == "required" else {})}

    def _plain_fields(self, body: Json, model: str, max_tokens: int) -> Json:
        return {"inferenceConfig": {"maxTokens": max_tokens}}

    def _user_text(self, text: str) -> Json:
        return {"text": text}


def _choice(body: Json) -> Json:
    return (body.get("toolConfig") or {}).get("toolChoice") or {}
