"""The content of a message, block by block. The formats share no keys with different meanings, so they may be mixed."""

import re
from collections.abc import Mapping
from typing import Any, cast

from toolmend.core.call import SentCall
from toolmend.core.conversation import Message
from toolmend.core.errors import InputError
from toolmend.core.values import Json, text_of

_CALLS = {"tool_use", "function_call", "custom_tool_call", "tool_call", "invalid_tool_call", "tool-call"}
_RESULTS = {"tool_result", "function_call_output", "custom_tool_call_output", "tool_call_response", "tool-result"}
_TEXTS = {"text", "input_text", "output_text", "refusal", "reasoning_text", "summary_text"}
_MEDIA = {"image", "file", "audio", "document", "video", "screenshot", "blob", "uri", "media"}
_SERVER_SIDE = ("server", "mcp_", "search")
_NAME_KEYS = ("name", "toolName", "tool_name")
_ARGUMENT_KEYS = ("arguments", "args", "input", "parameters")
_ID_KEYS = ("call_id", "tool_call_id", "tool_use_id", "toolCallId", "toolUseId", "id")
# Gemini and Bedrock give a block no type, and name it by its key.
_KEYED = {
    **dict.fromkeys(("functionCall", "function_call"), "gemini_call"),
    **dict.fromkeys(("functionResponse", "function_response"), "gemini_result"),
    **dict.fromkeys(("inlineData", "inline_data", "fileData", "file_data", *_MEDIA), "media"),
    **dict.fromkeys(("executableCode", "codeExecutionResult", "toolCall", "toolResponse", "searchResult"), "server"),
    **dict.fromkeys(("executable_code", "code_execution_result", "tool_call", "tool_response"), "server"),
    **dict.fromkeys(("reasoningContent", "reasoning_content"), "reasoning"),
    **dict.fromkeys(("guardContent", "citationsContent"), "message"),
    "toolUse": "tool_use",
    "toolResult": "tool_result",
}
_IDLE_KEYS = {"thought", "thoughtSignature", "thought_signature", "cachePoint", "text"}


def plain(item: Any) -> Json:
    """An SDK object as the dict that it stands for."""
    return cast(Json, item if isinstance(item, Mapping) else item.model_dump(exclude_none=True))


def first(table: Json, *keys: str, default: Any = None) -> Any:
    """The value of the first of `keys` that has one."""
    for key in keys:
        if (value := table.get(key)) is not None:
            return value
    return default


def sent_call(call: Any) -> SentCall:
    if type(call) is not dict:
        call = plain(call)
    function = call.get("function") or call.get("custom") or call
    name = function.get("name") or function.get("toolName")
    arguments = function["arguments"] if "arguments" in function else function.get("input", function.get("args", ""))
    call_id = call.get("call_id") or call.get("id") or first(call, *_ID_KEYS)
    return SentCall(str(call_id or ""), name if type(name) is str else "", arguments)


def result(call_id: Any, content: Any, *, is_error: bool = False) -> Message:
    """Whatever a tool gave is data, even if it looks like a call."""
    texts, opaque = [], False
    for block in _listed(content):
        kind = str(block.get("type") or "") if isinstance(block, Mapping) else None
        if kind is None:
            texts.append(text_of(block))
        elif (kind in _TEXTS or (not kind and len(block) == 1)) and block.keys() & {"text", "json"}:
            texts.append(text_of(first(block, "text", "json")))
        else:
            kind = kind or (_KEYED.get(_telling_key(block), "") if len(block) == 1 else "")
            is_media = _is_media(kind)
            opaque |= is_media
            texts += [] if is_media else [text_of(block)]
    return Message("tool", "\n".join(texts), answers=str(call_id or ""), opaque=opaque, is_error=is_error)


class Content:
    """What a list of blocks, parts or Responses items holds."""

    def __init__(self, content: Any) -> None:
        self.texts: list[str] = []
        self.calls: list[SentCall] = []
        self.results: list[Message] = []
        self.reasoning = ""
        self.opaque = False
        self.ending: str | None = None
        self._add_all(content)

    def _add_all(self, content: Any) -> None:
        for block in _listed(content):
            if not isinstance(block, Mapping):
                self.texts.append(text_of(block))
            elif kind := block.get("type"):
                self._add(str(kind), cast(Json, block))
            else:
                self._add_untyped(cast(Json, block))

    def _add_untyped(self, block: Json) -> None:
        if key := _telling_key(block):
            self._add(_KEYED[key], block[key])
        elif block.get("text") is not None:
            self._add("reasoning" if block.get("thought") else "text", block)
        elif unknown := [key for key, value in block.items() if value is not None and key not in _IDLE_KEYS]:
            raise InputError(f"a message has a part in no known format, with the keys {unknown!r:.200}")

    def _add(self, kind: str, block: Json) -> None:
        if block.get("providerExecuted") or block.get("type") == "server_tool_use":
            self.results.append(Message("tool", text_of(block)))
        elif kind in _TEXTS:
            self.texts.append(text_of(first(block, "text", "refusal", "content", default="")))
        elif kind in _CALLS:
            self.calls.append(sent_call(block))
            self.ending = "incomplete" if block.get("status") == "incomplete" else self.ending
        elif kind == "gemini_call":
            self.calls.append(sent_call(block | {"id": _gemini_id(block), "args": block.get("args") or {}}))
        elif kind in _RESULTS or kind == "tool-error":
            self.results.append(_typed_result(block))
        elif kind == "gemini_result":
            self.results.append(_gemini_result(block))
        elif kind.startswith(("tool-", "dynamic-tool")) and block.keys() & {"state", "toolInvocation"}:
            self._add_invocation(block.get("toolInvocation") or {"toolName": kind.removeprefix("tool-"), **block})
        elif kind == "message":
            self._add_all(first(block, "content", "text"))
        elif "thinking" in kind or "reasoning" in kind:
            thought = first(block, "thinking", "text", "content", "reasoning", "reasoningText")
            self.reasoning += result("", thought.get("text") if isinstance(thought, Mapping) else thought).text
        elif _is_media(kind):
            self.opaque = True
        elif _is_like_a_call(block) and not any(word in kind for word in _SERVER_SIDE):
            raise InputError(f"a message has a call in no known format, of the type {kind!r:.60}")
        elif kind != "step-start":
            # A server-side tool's work: the model may take values from it, but it is nobody's words.
            self.results.append(Message("tool", text_of(block)))

    def _add_invocation(self, part: Json) -> None:
        """In Vercel's UI messages, one part is a call and its result."""
        self.calls.append(call := sent_call(part))
        if (output := first(part, "errorText", "output", "result")) is not None:
            self.results.append(result(call.id, text_of(output), is_error=bool(part.get("errorText"))))


def _listed(content: Any) -> list[Any]:
    blocks = content if isinstance(content, (list, tuple)) else [content]
    return [plain(block) if hasattr(block, "model_dump") else block for block in blocks if block is not None]


def _telling_key(block: Mapping[str, Any]) -> str:
    """The key that says what an untyped block is."""
    return next((key for key, value in block.items() if key in _KEYED and isinstance(value, Mapping)), "")


def _is_media(kind: str) -> bool:
    return not _MEDIA.isdisjoint(re.split("[-_]", kind)) and "search" not in kind


def _is_like_a_call(block: Json) -> bool:
    tables = [block, *(value for value in block.values() if isinstance(value, Mapping))]
    return any(table.keys() & _NAME_KEYS and table.keys() & _ARGUMENT_KEYS for table in tables)


def _typed_result(block: Json) -> Message:
    body = first(block, "content", "output", "response", "result", "error")
    is_error = bool(first(block, "is_error", "isError", "error")) or block.get("status") == "error"
    if block.get("type") == "tool-result" and isinstance(body, Mapping) and body.keys() >= {"type", "value"}:
        is_error |= body["type"] in ("error-text", "error-json")
        body = body["value"] if body["type"] == "content" else text_of(body["value"])
    elif "content" not in block and block.get("type") not in ("function_call_output", "custom_tool_call_output"):
        is_error |= isinstance(body, Mapping) and body.get("type") == "execution-denied"
        body = text_of(body)  # Any JSON value, and no list of blocks.
    return result(first(block, *_ID_KEYS), body, is_error=is_error)


def _gemini_id(block: Json) -> Any:
    return block.get("id") or block.get("name")


def _gemini_result(answer: Json) -> Message:
    body = answer.get("response") or {}
    is_error = len(body) == 1 and bool(body.get("error"))
    if len(body) == 1 and body.keys() <= {"output", "error", "result"}:
        (body,) = body.values()
    return result(_gemini_id(answer), text_of(body), is_error=is_error)
