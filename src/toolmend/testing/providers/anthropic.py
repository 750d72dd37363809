"""Anthropic Messages, where thinking is signed together with the messages before it."""

import json
from collections.abc import Iterator
from itertools import groupby

from toolmend.testing.providers import rules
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

_NAME = r"[a-zA-Z0-9_-]{1,128}"
_THREAD_KEYS = ("system", "tools")
_LEADING = ("compaction", "mcp_tool_listing")
_NO_THREAD = "thread_not_found"
_ERRORS = {400: "invalid_request_error", 401: "authentication_error", 429: "rate_limit_error", 529: "overloaded_error"}


class Anthropic(ScriptedProvider):
    form = "anthropic"
    path = "()/messages"
    names_events = True

    def __init__(self) -> None:
        self._threads: dict[str, Json] = {}

    def read(self, request: Request) -> None:
        body = self._with_thread(request.body)
        tools = body.get("tools") or []
        request.tools = [tool["name"] for tool in tools if "name" in tool]
        choice = (body.get("tool_choice") or {"type": "auto"})["type"]
        request.tool_choice = choice if choice in ("auto", "none") else "required"
        request.transcript = [Entry("system", text_of(body["system"]))] if body.get("system") else []
        thinking = body.get("thinking") or {}
        drops = (thinking.get("block_binding") or {}).get("prefix_mismatch_behavior") == "drop_block"
        opening: list[Json] | None = None
        for role, blocks in _turns(body["messages"]):
            for block in blocks:
                if block["type"] == "thinking":
                    own, _, before = block["signature"].partition("-")
                    require(own == seal(block["thinking"]), "a thinking block has an invalid signature")
                    require(drops or before == prefix_of(request), "the messages before a thinking block have changed")
            request.transcript += _entries(role, blocks)
            if role == "assistant":
                opening = opening or [block for block in blocks if block["type"] not in _LEADING]
            elif blocks[0]["type"] != "tool_result":
                opening = None
        if thinking.get("type") == "enabled":
            require(not opening or "thinking" in opening[0]["type"], "the current turn must start with its thinking")
            require(request.tool_choice != "required", "thinking cannot be enabled when a tool is forced")
        if thinking.get("type", "disabled") == "disabled":
            require("clear_thinking" not in json.dumps(body.get("context_management")), "clear_thinking needs thinking")
        rules.require_programs(*_programs(body["messages"]))
        require("max_tokens" in body, "max_tokens is required")
        require(tools or "tool_choice" not in body, "tool_choice is only allowed with tools")
        rules.require_tools(request.tools, _NAME)
        for schema in (tool["input_schema"] for tool in tools if "input_schema" in tool):
            require(schema.get("type") == "object", "input_schema must be an object")
            require(schema.keys().isdisjoint(("oneOf", "allOf", "anyOf")), "input_schema cannot combine at the top")
        rules.require_strict_anthropic([tool["input_schema"] for tool in tools if tool.get("strict")])
        rules.require_calls(request.transcript, _NAME, r"[a-zA-Z0-9_-]+", unique_ids=True)

    def whole(self, reply: ScriptedReply, request: Request) -> Json:
        content: list[Json] = []
        thinks = (request.body.get("thinking") or {}).get("type") == "enabled"
        if thinking := reply.thinking or ("Thinking." if thinks else ""):
            signature = f"{seal(thinking)}-{prefix_of(request)}"
            content.append({"type": "thinking", "thinking": thinking, "signature": signature})
        for program in dict.fromkeys(_programs(self._with_thread(request.body)["messages"])[2]):
            result = {"type": "code_execution_result", "stdout": "", "stderr": "", "return_code": 0, "content": []}
            content.append({"type": "code_execution_tool_result", "tool_use_id": program, "content": result})
        if reply.text:
            cited = {"type": "web_search_result_location", "url": reply.source, "cited_text": "", "encrypted_index": ""}
            content.append({"type": "text", "text": reply.text} | ({"citations": [cited]} if reply.source else {}))
        program = f"srvtoolu_{request.number}"
        caller = {"caller": {"type": "code_execution_20260120", "tool_id": program}} if reply.is_programmed else {}
        if caller:
            content.append({"type": "server_tool_use", "id": program, "name": "code_execution", "input": {}})
        for index, call in enumerate(reply.calls):
            call_id = f"toolu_{request.number}_{index}" if call.id is None else call.id
            value = {} if reply.is_cut and isinstance(call.value, str) else call.value
            content.append({"type": "tool_use", "id": call_id, "name": call.name, "input": value} | caller)
        if request.body.get("thread"):
            body = self._with_thread(request.body)
            held = {key: body[key] for key in _THREAD_KEYS if key in body}
            said = {"role": "assistant", "content": content}
            self._threads[f"msg_{request.number}"] = held | {"messages": [*body["messages"], said]}
        return {
            "id": f"msg_{request.number}",
            "type": "message",
            "role": "assistant",
            "model": request.model,
            "content": content,
            "stop_reason": stop_reason(reply),
            "stop_sequence": None,
            "usage": {"input_tokens": INPUT_TOKENS, "output_tokens": OUTPUT_TOKENS},
        }

    def events(self, reply: ScriptedReply, request: Request) -> Iterator[Json]:
        message, calls = self.whole(reply, request), iter(reply.calls)
        begun: Json = {"content": [], "stop_reason": None, "usage": {"input_tokens": INPUT_TOKENS, "output_tokens": 1}}
        yield {"type": "message_start", "message": message | begun}
        for index, block in enumerate(message["content"]):
            kind = block["type"]
            if kind == "tool_use":
                start = block | {"input": {}}
                deltas = [{"type": "input_json_delta", "partial_json": one} for one in pieces(next(calls).arguments)]
            elif kind in ("text", "thinking"):
                start = {"type": kind, kind: ""} | ({"signature": ""} if kind == "thinking" else {})
                deltas = [{"type": f"{kind}_delta", kind: piece} for piece in pieces(block[kind])]
                deltas += ({"type": "citations_delta", "citation": one} for one in block.get("citations", ()))
            else:
                start, deltas = block, []
            if kind == "thinking":
                deltas.append({"type": "signature_delta", "signature": block["signature"]})
            yield {"type": "content_block_start", "index": index, "content_block": start}
            yield from ({"type": "content_block_delta", "index": index, "delta": delta} for delta in deltas)
            yield {"type": "content_block_stop", "index": index}
        delta = {"stop_reason": message["stop_reason"], "stop_sequence": None}
        yield {"type": "message_delta", "delta": delta, "usage": {"output_tokens": OUTPUT_TOKENS}}
        yield {"type": "message_stop"}

    def error(self, status: int, message: str) -> Json:
        details = {"details": {"error_code": _NO_THREAD}} if message == _NO_THREAD else {}
        return {"type": "error", "error": {"type": _ERRORS.get(status, "api_error"), "message": message, **details}}

    def _with_thread(self, body: Json) -> Json:
        """The request with what the server holds of it."""
        if (previous := (body.get("thread") or {}).get("previous_message_id")) is None:
            return body
        require(previous in self._threads, _NO_THREAD)
        require(
            body.keys().isdisjoint(_THREAD_KEYS), "a thread keeps the system prompt and tools that it was made with"
        )
        held = self._threads[previous]
        return body | held | {"messages": held["messages"] + body["messages"]}


def stop_reason(reply: ScriptedReply) -> str:
    return reply.reason or ("max_tokens" if reply.is_cut else "tool_use" if reply.calls else "end_turn")


def _turns(messages: list[Json]) -> Iterator[tuple[str, list[Json]]]:
    """Consecutive messages of one role are one turn."""
    for role, group in groupby(messages, lambda message: message["role"]):
        blocks: list[Json] = []
        for content in (message["content"] for message in group):
            require(content, "a message cannot be empty")
            blocks += [{"type": "text", "text": content}] if isinstance(content, str) else content
        require(
            all(block["text"].strip() for block in blocks if block["type"] == "text"), "text blocks cannot be empty"
        )
        yield role, blocks


def _entries(role: str, blocks: list[Json]) -> Iterator[Entry]:
    if role == "assistant":
        uses = (block for block in blocks if block["type"] == "tool_use")
        calls = tuple(ToolCall(use["name"], json.dumps(use["input"], sort_keys=True), use["id"]) for use in uses)
        yield Entry("assistant", text_of(blocks), calls)
        return
    for is_result, group in groupby(blocks, lambda block: block["type"] == "tool_result"):
        if is_result:
            yield from (Entry("tool", text_of(one.get("content")), answers=one["tool_use_id"]) for one in group)
        else:
            yield Entry("user" if role == "user" else "system", text_of(list(group)))


def _programs(messages: list[Json]) -> tuple[list[str], list[str], list[str]]:
    """Those that have begun, those that have ended, and those whose calls the request answers."""
    replies = [blocks for role, blocks in _turns(messages) if role == "assistant"]
    blocks = [block for reply in replies for block in reply]
    begun = [
        block["id"] for block in blocks if block["type"] == "server_tool_use" and block["name"] == "code_execution"
    ]
    ended = [block["tool_use_id"] for block in blocks if block["type"] == "code_execution_tool_result"]
    callers = (block.get("caller") or {} for reply in replies[-1:] for block in reply)
    return begun, ended, [caller["tool_id"] for caller in callers if "tool_id" in caller]
