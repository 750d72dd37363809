"""Ollama's own chat API, which streams unless it is told not to, and refuses little."""

import json
from collections.abc import Iterator

from toolmend.testing.providers.base import INPUT_TOKENS, OUTPUT_TOKENS, ScriptedProvider, pieces
from toolmend.testing.providers.chat import ROLES
from toolmend.testing.providers.rules import require
from toolmend.testing.request import Entry, Json, Request
from toolmend.testing.script import ScriptedReply, ToolCall


class Ollama(ScriptedProvider):
    form = "ollama"
    path = "()/api/chat"
    media_type = "application/x-ndjson"

    def is_streamed(self, body: Json, path: str) -> bool:
        return body.get("stream") is not False

    def frame(self, event: Json) -> bytes:
        return f"{json.dumps(event)}\n".encode()

    def read(self, request: Request) -> None:
        request.tools = [tool["function"]["name"] for tool in request.body.get("tools") or ()]
        request.transcript = [_entry(message) for message in request.body["messages"]]

    def whole(self, reply: ScriptedReply, request: Request) -> Json:
        # What the server cannot read as a call stays text.
        read = [call for call in reply.calls if isinstance(call.value, dict)]
        unread = (
            f'{{"name": "{call.name}", "arguments": {call.arguments}}}' for call in reply.calls if call not in read
        )
        text = reply.text + "".join(f"<tool_call>{call}</tool_call>" for call in unread)
        calls = [
            {
                "id": call.id or f"call_{request.number}_{at}",
                "function": {"index": at, "name": call.name, "arguments": call.value},
            }
            for at, call in enumerate(read)
        ]
        more = {key: value for key, value in (("thinking", reply.thinking), ("tool_calls", calls)) if value}
        return _chunk(request, {"content": text, **more}) | {
            "done": True,
            "done_reason": reply.reason or ("length" if reply.is_cut else "stop"),
            "prompt_eval_count": INPUT_TOKENS,
            "eval_count": OUTPUT_TOKENS,
        }

    def events(self, reply: ScriptedReply, request: Request) -> Iterator[Json]:
        message = (whole := self.whole(reply, request))["message"]
        for key in ("thinking", "content"):
            yield from (_chunk(request, {key: piece}) for piece in pieces(message.get(key, "")))
        yield from (_chunk(request, {"tool_calls": [call]}) for call in message.get("tool_calls", ()))
        yield whole | {"message": {"role": "assistant", "content": ""}}

    def error(self, status: int, message: str) -> Json:
        return {"error": message}


def _entry(message: Json) -> Entry:
    content, calls = message.get("content") or "", []
    require(isinstance(content, str), "content must be a string")
    for call in message.get("tool_calls") or ():
        arguments = call["function"].get("arguments") or {}
        require(isinstance(arguments, dict), "arguments must be an object")
        calls.append(ToolCall(call["function"]["name"], json.dumps(arguments), call.get("id")))
    return Entry(ROLES[message["role"]], content, tuple(calls), message.get("tool_call_id"))


def _chunk(request: Request, fields: Json) -> Json:
    message = {"role": "assistant", "content": ""} | fields
    return {"model": request.model, "created_at": "1970-01-01T00:00:01Z", "message": message, "done": False}
