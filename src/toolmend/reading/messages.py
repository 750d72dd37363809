"""Provider messages as `Message`s: OpenAI Chat and Responses, Anthropic and Gemini, as dicts or SDK objects.

The four shapes share no keys with different meanings, so they are told apart by shape and may be mixed.
"""

from collections.abc import Iterable, Mapping
from typing import Any, cast

import msgspec

from toolmend.core.call import SentCall
from toolmend.core.conversation import Message, Role
from toolmend.core.errors import InputError
from toolmend.core.values import Json, text_of
from toolmend.languages.marks import NOTE

_ROLES: dict[Any, Role] = {
    "system": "system",
    "developer": "system",
    "user": "user",
    "assistant": "assistant",
    "model": "assistant",
    "tool": "tool",
    "function": "tool",
}
_RESPONSE_KEYS = frozenset(
    {"choices", "candidates", "output", "message", "stop_reason", "promptFeedback", "prompt_feedback"}
)
_FINISH_KEYS = ("finish_reason", "finishReason", "stop_reason", "done_reason", "status")
_MEDIA = ("image", "file", "audio", "document", "video", "screenshot")
_GEMINI_MEDIA = ("inlineData", "inline_data", "fileData", "file_data")


def read_messages(items: Iterable[Any]) -> list[Message]:
    """One provider message can become several, since results and notes are split from the user's words."""
    messages: list[Message] = []
    try:
        for item in [items] if type(items) is str else items:
            if type(item) is dict and len(item) == 2 and type(text := item.get("content")) is str and NOTE not in text:
                messages.append(Message(_ROLES[item["role"]], text))
            else:
                _read(item, messages)
    except (AttributeError, LookupError, TypeError) as error:
        raise InputError(f"a message is in no provider's format ({type(error).__name__}: {error})") from None
    return messages


def read_assistant(reply: Any) -> Message:
    """A model's reply as one message. It may be text, a message, a list of blocks or items, or a whole response."""
    if type(reply) is Message:
        return reply
    if isinstance(reply, (str, list)):
        reply = {"role": "assistant", "content": reply}
    elif type(reply) is not dict and hasattr(reply, "model_dump"):
        reply = plain(reply)
    if type(reply) is dict and not _RESPONSE_KEYS.isdisjoint(reply):
        return _read_response(reply)
    if type(reply) is dict and "parts" in reply and not reply.get("role"):
        reply = reply | {"role": "model"}
    message = read_messages([reply])[-1]
    return message if message.role == "assistant" else Message("assistant")


def _read_response(response: Json) -> Message:
    try:
        (choice,) = response.get("choices") or response.get("candidates") or [response]
        body = choice.get("message") or choice.get("output") or choice.get("content") or ""
    except (AttributeError, TypeError, ValueError):
        raise InputError("a response must hold exactly one choice; review each choice by itself") from None
    reason = next((choice[key] for key in _FINISH_KEYS if choice.get(key)), None)
    message = read_assistant(body)
    return msgspec.structs.replace(message, finish_reason=message.finish_reason or getattr(reason, "value", reason))


def plain(item: Any) -> Json:
    """An SDK object as the dict that it stands for."""
    return cast(Json, item if isinstance(item, Mapping) else item.model_dump(exclude_none=True))


def _read(item: Any, messages: list[Message]) -> None:
    if type(item) is not dict:
        if isinstance(item, (Message, str)):
            messages.append(Message("user", item) if isinstance(item, str) else item)
            return
        item = plain(item)
    if "role" in item:
        role, content = _ROLES[item["role"] or "user"], item.get("content") or item.get("parts") or ""
    elif "parts" in item:
        role, content = "user", item["parts"]
    elif "type" in item:
        role, content = "assistant", [item]
    else:
        role, content = "assistant", item.get("content") or ""
        if "content" not in item and "tool_calls" not in item:
            raise KeyError("role")
    listed = item.get("tool_calls") or ((legacy := item.get("function_call")) and [legacy])
    calls = tuple([_chat_call(call) for call in listed]) if listed else ()
    thought = item.get("reasoning_content") or item.get("reasoning")
    reasoning = thought if type(thought) is str else ""
    answers = str(item.get("tool_call_id") or "")
    if type(content) is str and (role != "user" or NOTE not in content):
        messages.append(Message(role, content, calls, answers, reasoning))
        return
    blocks = _Blocks(content)
    messages += blocks.results
    text, _, note = "\n".join(blocks.texts).partition(NOTE) if role == "user" else ("\n".join(blocks.texts), "", "")
    calls += tuple(blocks.calls)
    if text.strip() or calls or blocks.opaque or not (blocks.results or note):
        messages.append(Message(role, text, calls, answers, reasoning + blocks.reasoning, blocks.opaque, blocks.ending))
    if note:
        messages.append(Message("system", NOTE + note))


def _chat_call(call: Any) -> SentCall:
    if type(call) is not dict:
        call = plain(call)
    function = call.get("function") or call.get("custom") or call
    arguments = function["arguments"] if "arguments" in function else function.get("input", "")
    return SentCall(str(call.get("id") or ""), _name(function), arguments)


def _name(call: Json) -> str:
    return name if type(name := call.get("name")) is str else ""


class _Blocks:
    """What a list of Anthropic blocks, Gemini parts, OpenAI content parts or Responses items holds."""

    def __init__(self, content: Any) -> None:
        self.texts: list[str] = []
        self.calls: list[SentCall] = []
        self.results: list[Message] = []
        self.reasoning = ""
        self.opaque = False
        self.ending: str | None = None
        self._add_all(content)

    def _add_all(self, content: Any) -> None:
        for block in content if isinstance(content, (list, tuple)) else [content]:
            if isinstance(block, (Mapping, str)) or hasattr(block, "model_dump"):
                self._add({"text": block} if isinstance(block, str) else plain(block))
            elif block is not None:
                self.texts.append(text_of(block))

    def _add(self, block: Json) -> None:
        kind = str(block.get("type") or "")
        if kind == "tool_use":
            self.calls.append(SentCall(str(block.get("id") or ""), _name(block), block.get("input", "")))
        elif kind == "function_call":
            self.calls.append(SentCall(str(block.get("call_id") or ""), _name(block), block.get("arguments", "")))
            self.ending = "incomplete" if block.get("status") == "incomplete" else self.ending
        elif call := block.get("functionCall") or block.get("function_call"):
            self.calls.append(SentCall(str(call.get("id") or _name(call)), _name(call), call.get("args") or {}))
        elif kind == "tool_result":
            self._add_result(block.get("tool_use_id"), block.get("content"))
        elif kind == "function_call_output":
            self._add_result(block.get("call_id"), block.get("output"))
        elif answer := block.get("functionResponse") or block.get("function_response"):
            body = answer.get("response") or {}
            if len(body) == 1 and body.keys() <= {"output", "error", "result"}:
                (body,) = body.values()
            self._add_result(answer.get("id") or answer.get("name"), text_of(body))
        elif kind == "message":
            self._add_all(block.get("content"))
        elif "thinking" in kind or kind == "reasoning" or block.get("thought"):
            thought = block.get("thinking") or block.get("text") or block.get("content")
            self.reasoning += "".join(_Blocks(thought).texts)
        elif isinstance(text := block.get("text", block.get("refusal")), str):
            self.texts.append(text)
        elif any(word in kind for word in _MEDIA) or any(key in block for key in _GEMINI_MEDIA):
            self.opaque = True
        elif kind:
            # A server-side tool's work: the model may take values from it, but it is nobody's words.
            self.results.append(Message("tool", text_of(block)))
        elif not block.keys() <= {"thoughtSignature", "thought_signature"}:
            self.texts.append(text_of(block))

    def _add_result(self, call_id: str | None, content: Any) -> None:
        inner = _Blocks(content)
        text = "\n".join([*inner.texts, *(result.text for result in inner.results)])
        self.results.append(Message("tool", text, answers=str(call_id or ""), opaque=inner.opaque))
