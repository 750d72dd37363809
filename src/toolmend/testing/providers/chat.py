"""OpenAI Chat Completions. A model named after Mistral, DeepSeek, Kimi or Gemini adds that provider's rules."""

from collections.abc import Iterator
from itertools import pairwise, takewhile
from typing import Any

from toolmend.testing.providers import rules
from toolmend.testing.providers.base import INPUT_TOKENS, OUTPUT_TOKENS, ScriptedProvider, pieces, seal, text_of
from toolmend.testing.providers.rules import require
from toolmend.testing.request import Entry, Json, Request
from toolmend.testing.script import ScriptedReply, ToolCall

NAME = r"[a-zA-Z0-9_-]{1,64}"
ROLES: dict[str, Any] = {"developer": "system"} | {role: role for role in ("system", "user", "assistant", "tool")}
_USAGE = {
    "prompt_tokens": INPUT_TOKENS,
    "completion_tokens": OUTPUT_TOKENS,
    "total_tokens": INPUT_TOKENS + OUTPUT_TOKENS,
}


class Chat(ScriptedProvider):
    form = "openai"
    path = "(?:/deployments/([^/]+))?/chat/completions"
    last_event = b"data: [DONE]\n\n"

    def read(self, request: Request) -> None:
        body, messages = request.body, request.body["messages"]
        functions = [tool["function"] for tool in body.get("tools") or () if "function" in tool]
        request.tools = [function["name"] for function in functions]
        choice = body.get("tool_choice") or "auto"
        request.tool_choice = choice if choice in ("auto", "none") else "required"
        request.transcript = [_entry(message) for message in messages]
        require(body.get("tools") != [], "tools cannot be empty")
        for key in ("tool_choice", "parallel_tool_calls"):
            require(body.get(key) is None or body.get("tools"), f"{key} is only allowed with tools")
        rules.require_tools(request.tools, NAME, 128)
        for function in functions:
            if function.get("strict"):
                rules.require_strict_openai(function["parameters"])
        is_mistral = _is_mistral(request)
        rules.require_calls(request.transcript, NAME, r"[a-zA-Z0-9]{9}" if is_mistral else r".{1,64}")
        if is_mistral:
            roles = [message["role"] for message in messages]
            require(("tool", "user") not in pairwise(roles), "the role user cannot follow the role tool")
            replies = (entry for entry in request.transcript if entry.role == "assistant")
            require(all(entry.text or entry.calls for entry in replies), "a reply needs content or tool_calls")
        for message in messages:
            require(message.get("tool_calls") != [], "tool_calls cannot be empty")
            require(len(message.get("tool_calls") or ()) <= 128, "more than 128 calls in one message")
            require(message.get("content") is not None or message.get("tool_calls"), "content cannot be null")
            if request.model.startswith("deepseek") and request.tools and message["role"] == "assistant":
                require(message.get("reasoning_content") is not None, "reasoning_content must be sent back")
            if request.model.startswith("kimi") and message.get("tool_calls"):
                require(message.get("reasoning_content"), "reasoning_content is missing in a message with calls")
        if "gemini-3" in request.model:
            _require_signatures(messages, through_openrouter=request.model.startswith("google/"))

    def whole(self, reply: ScriptedReply, request: Request) -> Json:
        message: Json = {"role": "assistant", "content": reply.text or (None if reply.calls else "")}
        if thinking := _thinking(reply, request):
            message["reasoning_content"] = thinking
        if reply.calls:
            message["tool_calls"] = _calls(reply, request)
        message |= _lists(reply, request)
        choice = {"index": 0, "message": message, "finish_reason": _finish(reply)}
        return _head(request, "chat.completion") | {"choices": [choice], "usage": _USAGE}

    def events(self, reply: ScriptedReply, request: Request) -> Iterator[Json]:
        head = _head(request, "chat.completion.chunk")
        deltas: list[Json] = [{"role": "assistant"}]
        deltas += ({"reasoning_content": piece} for piece in pieces(_thinking(reply, request)))
        deltas += ({"content": piece} for piece in pieces(reply.text))
        deltas += filter(None, [_lists(reply, request)])
        for index, call in enumerate(_calls(reply, request)):
            parts = [call | {"function": call["function"] | {"arguments": ""}}]
            parts += ({"function": {"arguments": piece}} for piece in pieces(call["function"]["arguments"]))
            deltas += ({"tool_calls": [{"index": index, **part}]} for part in parts)
        for delta in deltas:
            yield head | {"choices": [{"index": 0, "delta": delta, "finish_reason": None}]}
        yield head | {"choices": [{"index": 0, "delta": {}, "finish_reason": _finish(reply)}]}
        if (request.body.get("stream_options") or {}).get("include_usage"):
            yield head | {"choices": [], "usage": _USAGE}


def citation(reply: ScriptedReply) -> Json:
    return {"url": reply.source, "title": "", "start_index": 0, "end_index": len(reply.text)}


def _entry(message: Json) -> Entry:
    role = ROLES[message["role"]]
    calls = tuple(_sent(call) for call in message.get("tool_calls") or ())
    return Entry(role, text_of(message.get("content")), calls, message.get("tool_call_id"))


def _sent(call: Json) -> ToolCall:
    if call.get("type") == "custom":
        return ToolCall(call["custom"]["name"], "{}", call.get("id"))
    require(isinstance(call["function"]["arguments"], str), "arguments must be a string")
    return ToolCall(call["function"]["name"], call["function"]["arguments"], call.get("id"))


def _calls(reply: ScriptedReply, request: Request) -> list[Json]:
    calls = []
    for index, call in enumerate(reply.calls):
        made = f"c{request.number:05}{index:03}" if _is_mistral(request) else f"call_{request.number}_{index}"
        function = {"name": call.name, "arguments": call.arguments}
        calls.append({"id": made if call.id is None else call.id, "type": "function", "function": function})
    if calls and request.model.startswith("gemini-3"):
        calls[0]["extra_content"] = {"google": {"thought_signature": seal(request.number)}}
    return calls


def _lists(reply: ScriptedReply, request: Request) -> Json:
    lists: Json = {}
    if reply.source:
        lists["annotations"] = [{"type": "url_citation", "url_citation": citation(reply)}]
    if reply.calls and request.model.startswith("google/"):
        signature = {"type": "reasoning.encrypted", "data": seal(request.number), "index": 0}
        lists["reasoning_details"] = [signature | {"id": _calls(reply, request)[0]["id"]}]
    return lists


def _require_signatures(messages: list[Json], *, through_openrouter: bool) -> None:
    """For the first call of each reply since the user last spoke. OpenRouter passes on either form."""
    for message in takewhile(lambda message: message["role"] != "user", reversed(messages)):
        for call in (message.get("tool_calls") or ())[:1]:
            details = message.get("reasoning_details") or () if through_openrouter else ()
            beside = call.get("extra_content", {}).get("google", {}).get("thought_signature")
            is_signed = any(one.get("id") == call["id"] for one in details) if details else beside
            require(is_signed, f"the call {call['id']!r} has no thought signature")


def _is_mistral(request: Request) -> bool:
    return request.model.startswith("mistral")


def _thinking(reply: ScriptedReply, request: Request) -> str:
    return reply.thinking or ("Thinking." if request.model.startswith(("deepseek", "kimi")) else "")


def _finish(reply: ScriptedReply) -> str:
    return reply.reason or ("length" if reply.is_cut else "tool_calls" if reply.calls else "stop")


def _head(request: Request, kind: str) -> Json:
    return {"id": f"chatcmpl-{request.number}", "object": kind, "created": 1, "model": request.model}
