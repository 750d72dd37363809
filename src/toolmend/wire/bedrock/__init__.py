"""Amazon Bedrock's Converse and ConverseStream. The path names the model, and says whether the reply is streamed."""

import re
from collections.abc import Collection, Sequence
from typing import Any
from urllib.parse import quote

from toolmend.core.call import SentCall
from toolmend.core.values import Json
from toolmend.schema.toolset import Offer
from toolmend.wire.bedrock.blocks import citations_in, part_of, text_block
from toolmend.wire.bedrock.event_stream import EventStream
from toolmend.wire.bedrock.history import HISTORY, thinking_of
from toolmend.wire.bedrock.stream import BedrockStream
from toolmend.wire.claude import ClaudeWire
from toolmend.wire.endpoints import Endpoint
from toolmend.wire.reply import Part, Reply, Result, has_call, string, without
from toolmend.wire.requests import ToolChoice

_PATH = re.compile(r"/model/(.+)/(converse|converse-stream|count-tokens)/*\Z", re.IGNORECASE)
"""A model's id may be an ARN, with slashes of its own."""
_MALFORMED = ("malformed_tool_use", "malformed_model_output")
_ERRORS = {401: "AccessDenied", 403: "AccessDenied", 429: "Throttling", 503: "ServiceUnavailable", 504: "ModelTimeout"}


class BedrockWire(ClaudeWire):
    form = "bedrock"
    shape = HISTORY
    stream_type = BedrockStream
    framing = EventStream()
    hidden_history_keys = ("promptVariables",)
    tool_keys = ("toolConfig",)
    naming_keys = ("name", "tools", "toolSpec", "toolChoice", "tool")
    reply_keys = ("stopReason",)
    id_shape = ("tooluse_", 22)
    finish_key = "stopReason"

    def endpoint(self, path: str, alt: str | None) -> Endpoint | None:
        if not (found := _PATH.search(path)):
            return None
        action = found[2].lower()
        return Endpoint(self, found[1], action == "converse-stream", asks_no_reply=action == "count-tokens")

    def path_for(self, path: str, model: str, streamed: bool = True) -> str:
        return _PATH.sub(lambda found: f"/model/{quote(model, safe='')}/{found[2] if streamed else 'converse'}", path)

    # Requests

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

    def said(self, role: str, text: str) -> Json:
        return {"role": role, "content": [{"text": text}]}

    def results(self, results: Sequence[Result]) -> list[Json]:
        # Most models refuse a result's `status`.
        blocks = [{"toolResult": {"toolUseId": one.id, "content": [{"text": one.text}]}} for one in results]
        return [{"role": "user", "content": blocks}] if blocks else []

    def with_system_line(self, body: Json, line: str) -> Json:
        return body | {"system": [*(body.get("system") or ()), {"text": line}]}

    def shortlisted(self, body: Json, names: Sequence[str]) -> Json:
        listed = body["toolConfig"]["tools"]
        # A cache point covers what is before it, and a list without a tool is refused.
        kept = sorted(self._only(listed, names), key=lambda tool: "cachePoint" in tool)
        return body | {"toolConfig": body["toolConfig"] | {"tools": kept}} if self.tool_sources(kept) else body

    def _definition(self, offer: Offer) -> Json:
        spec = offer.definition() | {"inputSchema": {"json": offer.advertised_schema}}
        return {"toolSpec": spec if offer.description else without(spec, "description")}  # An empty one is refused.

    def _function_name(self, tool: Json) -> str | None:
        return (tool.get("toolSpec") or {}).get("name")

    def _opening(self, model: str, stream: bool, host: str) -> Json:
        return {}

    def _tool_fields(self, tools: list[Json], choice: ToolChoice, parallel: bool | None, strict: bool) -> Json:
        return {"toolConfig": {"tools": tools} | ({"toolChoice": {"any": {}}} if choice == "required" else {})}

    def _plain_fields(self, body: Json, model: str, max_tokens: int) -> Json:
        return {"inferenceConfig": {"maxTokens": max_tokens}}

    def _text_block(self, text: str) -> Json:
        return {"text": text}

    # Replies

    def error(self, status: int, code: str, message: str, *, final: bool = False) -> Json:
        kind = _ERRORS.get(status) or ("Validation" if status < 500 else "InternalServer")
        return {"__type": f"{kind}Exception", "message": message}

    def error_event(self, status: int, payload: Any) -> Json:
        event = super().error_event(status, None)
        told = payload.get("message") if isinstance(payload, dict) else None
        return event | {"message": told} if told else event

    def _parts(self, payload: Json) -> list[Part]:
        return list(map(part_of, ((payload.get("output") or {}).get("message") or {}).get("content") or ()))

    def _refused_call(self, reply: Reply) -> str | None:
        return "" if reply.finish in _MALFORMED and not reply.message.calls else None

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


def _choice(body: Json) -> Json:
    return (body.get("toolConfig") or {}).get("toolChoice") or {}
