"""Bedrock's Converse, with the rules of its strictest models. Reasoning is signed as Anthropic signs it."""

import json
from collections.abc import Iterator
from itertools import pairwise
from zlib import crc32

from toolmend.testing.providers import rules
from toolmend.testing.providers.anthropic import stop_reason
from toolmend.testing.providers.base import (
    INPUT_TOKENS,
    OUTPUT_TOKENS,
    ScriptedProvider,
    pieces,
    prefix_of,
    seal,
    text_of,
)
from toolmend.testing.providers.rules import require
from toolmend.testing.request import Entry, Json, Request
from toolmend.testing.script import ScriptedReply, ToolCall

_NAME = r"[a-zA-Z0-9_-]{1,64}"
_ERRORS = {400: "Validation", 403: "AccessDenied", 404: "ResourceNotFound", 429: "Throttling"}
_COUNTS = {
    "usage": {"inputTokens": INPUT_TOKENS, "outputTokens": OUTPUT_TOKENS, "totalTokens": INPUT_TOKENS + OUTPUT_TOKENS},
    "metrics": {"latencyMs": 1},
}


class Bedrock(ScriptedProvider):
    form = "bedrock"
    path = "/model/([^/]+)/converse(?:-stream)?"
    media_type = "application/vnd.amazon.eventstream"

    def is_streamed(self, body: Json, path: str) -> bool:
        return path.endswith("-stream")

    def frame(self, event: Json) -> bytes:
        ((kind, data),) = event.items()
        fields = {b":event-type": kind.encode(), b":content-type": b"application/json", b":message-type": b"event"}
        headers = b"".join(b"%c%b\7%b%b" % (len(key), key, len(one).to_bytes(2), one) for key, one in fields.items())
        rest = headers + json.dumps(data | {"p": "abcd"}).encode()
        lengths = (len(rest) + 16).to_bytes(4) + len(headers).to_bytes(4)
        frame = lengths + crc32(lengths).to_bytes(4) + rest
        return frame + crc32(frame).to_bytes(4)

    def read(self, request: Request) -> None:
        body, config = request.body, request.body.get("toolConfig") or {}
        request.tools = [tool["toolSpec"]["name"] for tool in config.get("tools", ()) if "toolSpec" in tool]
        request.tool_choice = "auto" if "auto" in config.get("toolChoice", ["auto"]) else "required"
        request.transcript = [Entry("system", text_of(body["system"]))] if body.get("system") else []
        opening = None
        for message in body["messages"]:
            blocks = message["content"]
            require(blocks and all(one["text"].strip() for one in blocks if "text" in one), "content cannot be blank")
            for thought in filter(None, (one.get("reasoningContent", {}).get("reasoningText") for one in blocks)):
                require(thought.get("signature") == _signature(thought["text"], request), "a signature is invalid")
            request.transcript += _entries(message["role"], blocks)
            if message["role"] == "assistant":
                opening = opening or blocks[0]
            elif "toolResult" not in blocks[0]:
                opening = None
        roles = ["assistant", *(message["role"] for message in body["messages"])]
        require(all(one != other for one, other in pairwise(roles)), "roles must alternate, starting with user")
        require(not (_thinks(request) and opening) or "reasoningContent" in opening, "a turn must start with thinking")
        require(config or not any(entry.calls for entry in request.transcript), "tool blocks need toolConfig")
        require(config.get("tools") != [], "tools cannot be empty")
        rules.require_tools(request.tools, _NAME)
        rules.require_calls(request.transcript, _NAME, r"[a-zA-Z0-9_.:-]{1,64}", unique_ids=True)

    def whole(self, reply: ScriptedReply, request: Request) -> Json:
        content: list[Json] = []
        if thinking := reply.thinking or ("Thinking." if _thinks(request) else ""):
            signed = {"text": thinking, "signature": _signature(thinking, request)}
            content.append({"reasoningContent": {"reasoningText": signed}})
        if reply.source:
            content.append(
                {"citationsContent": {"content": [{"text": reply.text}], "citations": [{"source": reply.source}]}}
            )
        elif reply.text:
            content.append({"text": reply.text})
        for index, call in enumerate(reply.calls):
            call_id = f"tooluse_{request.number}_{index}" if call.id is None else call.id
            value = {} if reply.is_cut and isinstance(call.value, str) else call.value
            content.append({"toolUse": {"toolUseId": call_id, "name": call.name, "input": value}})
        message = {"role": "assistant", "content": content}
        return {"output": {"message": message}, "stopReason": stop_reason(reply), **_COUNTS}

    def events(self, reply: ScriptedReply, request: Request) -> Iterator[Json]:
        calls = iter(reply.calls)
        yield {"messageStart": {"role": "assistant"}}
        for index, block in enumerate(self.whole(reply, request)["output"]["message"]["content"]):
            place = {"contentBlockIndex": index}
            deltas: list[Json]
            if use := block.get("toolUse"):
                start = {"toolUse": {key: use[key] for key in ("toolUseId", "name")}}
                yield {"contentBlockStart": {"start": start, **place}}
                deltas = [{"toolUse": {"input": piece}} for piece in pieces(next(calls).arguments)]
            elif "reasoningContent" in block:
                deltas = [
                    {"reasoningContent": dict([one])} for one in block["reasoningContent"]["reasoningText"].items()
                ]
            else:
                deltas = [{"text": piece} for piece in pieces(reply.text)]
                deltas += [{"citation": {"source": reply.source}}] if reply.source else []
            yield from ({"contentBlockDelta": {"delta": delta, **place}} for delta in deltas)
            yield {"contentBlockStop": place}
        yield {"messageStop": {"stopReason": stop_reason(reply)}}
        yield {"metadata": _COUNTS}

    def error(self, status: int, message: str) -> Json:
        return {"__type": f"{_ERRORS.get(status, 'InternalServer')}Exception", "message": message}


def _thinks(request: Request) -> bool:
    return bool(request.body.get("additionalModelRequestFields", {}).get("thinking", {}).get("type") == "enabled")


def _signature(thinking: str, request: Request) -> str:
    return seal(thinking, prefix_of(request))


def _entries(role: str, blocks: list[Json]) -> Iterator[Entry]:
    if role == "assistant":
        uses = (block["toolUse"] for block in blocks if "toolUse" in block)
        calls = tuple(ToolCall(use["name"], json.dumps(use["input"], sort_keys=True), use["toolUseId"]) for use in uses)
        yield Entry("assistant", text_of(blocks), calls)
        return
    for block in blocks:
        if result := block.get("toolResult"):
            yield Entry("tool", text_of(result["content"]), answers=result["toolUseId"])
    if text := text_of(blocks):
        yield Entry("user", text)
