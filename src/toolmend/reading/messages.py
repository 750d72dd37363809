"""Messages as `Message`s, from dicts or SDK objects: those of OpenAI Chat and Responses, Anthropic, Gemini, Bedrock,
Ollama, Vercel's AI SDK, OpenTelemetry's GenAI conventions and LangChain.

What is in none of these forms raises `InputError`, since a call in it would pass for text.
"""

import re
from collections.abc import Iterable
from typing import Any

from msgspec import structs

from toolmend.core.conversation import Message, Role
from toolmend.core.errors import InputError
from toolmend.core.values import Json
from toolmend.languages.marks import NOTE
from toolmend.reading.blocks import Content, first, plain, result, sent_call

__all__ = ["plain", "read_assistant", "read_messages"]

_ROLES: dict[Any, Role] = {
    "system": "system",
    "developer": "system",
    "user": "user",
    "human": "user",
    "assistant": "assistant",
    "model": "assistant",
    "ai": "assistant",
    "tool": "tool",
    "function": "tool",
}
_RESPONSE_KEYS = frozenset(
    {"choices", "candidates", "output", "message", "stop_reason", "promptFeedback", "prompt_feedback"}
)
_FINISH_KEYS = ("finish_reason", "finishReason", "stop_reason", "stopReason", "done_reason", "status")
_CALL_KEYS = ("tool_calls", "toolCalls", "invalid_tool_calls", "function_call")
_COMMON_KEYS = frozenset({"role", "content", "tool_calls", "tool_call_id", "name", "refusal", "annotations"})
_MAY_HOLD_CALLS = re.compile(r"(?i)(?:tool|function)_?(?:call|use|invocation|request)s?")
_LANGCHAIN_TYPE = re.compile(r"(?i)(human|ai|system|tool|function|chat)(?:Message(?:Chunk)?)?")


def read_messages(items: Iterable[Any]) -> list[Message]:
    """One provider message can become several, since results and notes are split from the user's words."""
    messages: list[Message] = []
    try:
        for item in [items] if type(items) is str else items:
            if type(item) is dict and (common := _read_common(item)):
                messages.append(common)
            elif isinstance(item, (Message, str)):
                messages.append(Message("user", item) if isinstance(item, str) else item)
            else:
                _read(plain(item), messages)
    except (AttributeError, LookupError, TypeError) as error:
        raise InputError(f"a message is in no provider's format ({type(error).__name__}: {error})") from None
    return messages


def read_assistant(reply: Any) -> Message:
    """A model's reply as one message. It may be text, a message, a list of blocks or items, or a whole response."""
    if type(reply) is Message:
        return reply
    if type(reply) is not dict:
        reply = _as_message(reply)
    if type(reply) is dict:
        if not _RESPONSE_KEYS.isdisjoint(reply):
            return _read_response(reply)
        if "parts" in reply and not reply.get("role"):
            reply = reply | {"role": "model"}
    for message in reversed(read_messages([reply])):
        if message.role == "assistant":
            return message
    return Message("assistant")


def _as_message(reply: Any) -> Any:
    if isinstance(reply, list) and len(reply) == 1 and isinstance(reply[0], dict) and "role" in reply[0]:
        return reply[0]
    if isinstance(reply, (str, list)):
        return {"role": "assistant", "content": reply}
    return plain(reply) if hasattr(reply, "model_dump") else reply


def _read_response(response: Json) -> Message:
    try:
        (choice,) = response.get("choices") or response.get("candidates") or [response]
        body = choice.get("message") or choice.get("output") or choice.get("delta") or choice.get("content")
    except (AttributeError, TypeError, ValueError):
        raise InputError("a response must hold exactly one choice; review each choice by itself") from None
    if "role" in choice:
        body = {key: value for key, value in choice.items() if key not in _RESPONSE_KEYS}
    message = read_assistant(body or choice.get("text") or "")
    return structs.replace(message, finish_reason=message.finish_reason or _finish_reason(choice))


def _finish_reason(holder: Json) -> str | None:
    if holder.get("done") is False:
        return "incomplete"
    reason = first(holder, *_FINISH_KEYS)
    reason = reason.get("unified") if isinstance(reason, dict) else getattr(reason, "value", reason)
    return reason if isinstance(reason, str) and reason else None


def _read_common(item: Json) -> Message | None:
    """The plain messages of Chat Completions. Every request repeats them, so they take a short way."""
    role, text = _ROLES.get(item.get("role")), item.get("content") or ""
    if role is None or type(text) is not str or NOTE in text or not _COMMON_KEYS.issuperset(item):
        return None
    if role == "tool":
        return Message(role, text, (), str(answers)) if (answers := item.get("tool_call_id")) else None
    calls = item.get("tool_calls")
    return Message(role, text, tuple(map(sent_call, calls))) if calls else Message(role, text)


def _read(item: Json, messages: list[Message]) -> None:
    if "role" not in item:
        item = _with_role(item)
    role, body = _ROLES[item["role"] or "user"], item.get("parts") or item.get("content") or ""
    if role == "tool" and (item.get("tool_call_id") or not _holds_results(body)):
        answers = first(item, "tool_call_id", "toolCallId") or _unanswered(messages, first(item, "tool_name", "name"))
        messages.append(result(answers, body, is_error=item.get("status") == "error" or bool(item.get("is_error"))))
    elif role == "assistant":
        for step in _steps(body):
            messages += _assistant(item, Content(step))
    else:
        messages += _others(role, Content(body), has_images=bool(item.get("images")))


def _with_role(item: Json) -> Json:
    """A message of LangChain, as any of its three ways dumps it, or an item of Responses, or one of Gemini."""
    if "lc" in item:
        item = item["kwargs"] | {"type": item["id"][-1]}
    if kind := _LANGCHAIN_TYPE.fullmatch(str(item.get("type"))):
        fields = item.get("data") or item
        if "content" not in fields:
            raise KeyError("content")
        extra = {key: value for key, value in fields.get("additional_kwargs", {}).items() if not fields.get(key)}
        if fields.get("tool_calls") or fields.get("invalid_tool_calls"):
            extra = {key: value for key, value in extra.items() if key not in _CALL_KEYS}
        ending = _finish_reason(fields.get("response_metadata") or {})
        return {"role": kind[1].lower(), **fields, **extra, "finish_reason": ending}
    if "type" in item:
        return {"role": "assistant", "content": [item]}
    if "parts" not in item and "content" not in item and item.keys().isdisjoint(_CALL_KEYS):
        raise KeyError("role")
    return {"role": "user" if "parts" in item else "assistant", "content": item.get("text"), **item}


def _assistant(item: Json, content: Content) -> list[Message]:
    listed = []
    for key, value in item.items():
        if value and key in _CALL_KEYS:
            listed += [sent_call(call) for call in (value if isinstance(value, (list, tuple)) else [value])]
        elif value and not content.calls and _MAY_HOLD_CALLS.fullmatch(key):
            raise InputError(f"a message has calls in no known format, under {key!r}")
    # LangChain lists a call, and keeps the provider's block for it too.
    known = {call.id for call in listed}
    calls = (*listed, *(call for call in content.calls if call.id not in known))
    thought = first(item, "reasoning_content", "reasoning", "thinking")
    reasoning = (thought if type(thought) is str else "") + content.reasoning
    text, ending = "\n".join(content.texts), content.ending or _finish_reason(item)
    if content.results and not (text.strip() or calls or content.opaque):
        return content.results
    known = {call.id for call in calls if call.id}
    earlier = [one for one in content.results if one.answers not in known]
    later = [one for one in content.results if one.answers in known]
    return [*earlier, Message("assistant", text, calls, "", reasoning, content.opaque, ending), *later]


def _others(role: Role, content: Content, *, has_images: bool) -> list[Message]:
    text, opaque, messages = "\n".join(content.texts), content.opaque or has_images, content.results
    text, mark, note = text.partition(NOTE) if role == "user" else (text, "", "")
    if text.strip() or opaque or not (messages or note):
        blocks = tuple(one.partition(NOTE)[0] for one in content.texts if not one.startswith(NOTE))
        messages.append(Message(role, text, opaque=opaque, blocks=blocks if len(blocks) > 1 else ()))
    return [*messages, Message("system", mark + note)] if note else messages


def _steps(body: Any) -> list[Any]:
    """Vercel's UI messages hold a whole turn, with a part at the start of each reply."""
    if not isinstance(body, list):
        return [body]
    steps: list[list[Any]] = [[]]
    for part in body:
        if steps[-1] and type(part) is dict and part.get("type") == "step-start":
            steps.append([])
        steps[-1].append(part)
    return steps


def _holds_results(body: Any) -> bool:
    """Whether a tool's message is a list of results with their own ids, and not the content of one."""
    kinds = ("tool-result", "tool_result", "tool_call_response", "tool-approval-response")
    return isinstance(body, list) and any(
        isinstance(part, dict)
        and (part.get("type") in kinds or part.keys() & {"functionResponse", "function_response", "toolResult"})
        for part in body
    )


def _unanswered(messages: list[Message], name: Any) -> str:
    """For a result with no id, as Ollama's are: the id of the first call to its tool that still waits."""
    answered = set()
    for message in reversed(messages):
        if message.role != "tool":
            waiting = (call.id for call in message.calls if call.id not in answered and name in (None, call.name))
            return next(waiting, "")
        if not message.answers:
            break  # The calls have no ids either, and pair up in order.
        answered.add(message.answers)
    return ""
