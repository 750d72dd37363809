"""A framework's messages as a Chat Completions request, and back.

Each message and tool on the wire carries the number of the framework's own object. What the turn did not change
comes back as that very object, and what it changed as an edit of it, so images, reasoning and signatures survive.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any, Generic, TypeVar

from msgspec import structs

from toolmend.core.call import SentCall
from toolmend.core.conversation import Message
from toolmend.core.values import Json, text_of
from toolmend.turn import Outcome, Send
from toolmend.wire import WIRES, Reply
from toolmend.wire.chat.quirks import MALFORMED_CALL

CHAT = WIRES["openai"]
_ORIGIN = "origin"

Own = TypeVar("Own")


def listed(tools: Iterable[Json]) -> list[Json]:
    return [tool | {_ORIGIN: at} for at, tool in enumerate(tools)]


def advertised(send: Send) -> list[tuple[int, Json]]:
    """The number of each `listed` tool that goes to the model, and the name and parameters that it goes with."""
    return [(tool[_ORIGIN], tool.get("function") or tool) for tool in send.body["tools"]]


def opinion(text: str, usage: Json) -> Reply:
    """The reviewing model's answer. Its usage stays in the framework's own terms."""
    choice = {"index": 0, "message": {"role": "assistant", "content": text}, "finish_reason": "stop"}
    return CHAT.read({"choices": [choice], "usage": usage}, {})


def name_of(described: Json) -> str:
    return (described.get("function") or described).get("name", "")  # type: ignore[no-any-return]


def sent_call(call_id: str | None, name: str | None, arguments: Any) -> SentCall:
    return SentCall(call_id or "", name or "", text_of({} if arguments is None else arguments))


class FrameworkMessages(ABC, Generic[Own]):
    def __init__(self, messages: Iterable[Own]) -> None:
        self._known: list[tuple[Own, Message]] = []
        self._items = [self._item(message) for message in messages]
        self.replies: list[Own] = []
        """The model's, one for each round of the choice at hand."""

    @abstractmethod
    def read(self, message: Own) -> Message: ...

    @abstractmethod
    def write(self, said: Message, like: Own | None, tool: str = "") -> Own:
        """`like`, changed to hold `said`. A result belongs to `tool`."""

    def body(self, model: str, tools: Iterable[Json], allowed: Sequence[str] | None, is_structured: bool) -> Json:
        """`allowed` is what the tool choice leaves, or None for all."""
        body: Json = {"model": model, "messages": self._items, "tools": listed(tools)}
        if allowed is not None:
            chosen = [{"function": {"name": name}} for name in allowed]
            body["tool_choice"] = {"allowed_tools": {"tools": chosen}} if chosen else "none"
        return body | {"response_format": {"type": "json_object"}} if is_structured else body

    def messages(self, send: Send) -> list[Own]:
        messages: list[Own] = []
        names: dict[str, str] = {}
        for item in send.body["messages"]:
            like, before = self._known[item[_ORIGIN]] if _ORIGIN in item else (None, None)
            said = _message(item)
            names |= {call.id: call.name for call in said.calls}
            if like is None or before is None:
                messages.append(self.write(said, None, names.get(said.answers, "")))
            elif said.role == "tool":
                result = structs.replace(before, answers=said.answers)
                messages.append(self.write(result, like, names.get(said.answers, "")))
            elif (said.text, said.calls) == (before.text, before.calls):
                messages.append(like)
            elif said.role == "user":
                # Only a note is ever added to the user's words.
                messages += [like, self.write(Message("user", said.text[len(before.text) :].strip()), None)]
            else:
                messages.append(self.write(said, like))
        return messages

    def received(self, message: Own, finish: str | None, native: object = None) -> Reply:
        """`native` is the provider's own word for `finish`, which may say that it could not read the model's call.

        Many connectors pass on no `finish` at all, so here only one that is given can hold a call back.
        """
        self.replies.append(message)
        choice = {"index": 0, "message": self._item(message), "finish_reason": finish or "stop"}
        reply = CHAT.read({"id": str(id(message)), "choices": [choice]}, {})
        self._latest = structs.replace(reply, malformed=True) if MALFORMED_CALL in str(native or finish) else reply
        return self._latest

    def delivered(self, outcome: Outcome) -> Own:
        """The reply for the framework. It has the first round's reasoning, the only one that fits its history."""
        if len(self.replies) == 1 and outcome.reply is self._latest:
            return self.replies[0]
        (item,) = CHAT.items(outcome.reply)
        return self.write(_message(item), self.replies[0] if self.replies else None)

    def _item(self, message: Own) -> Json:
        said = self.read(message)
        item: Json = {"role": said.role, "content": said.text, _ORIGIN: len(self._known)}
        self._known.append((message, said))
        if said.opaque:
            item["content"] = [{"type": "image_url", "image_url": {}}, {"type": "text", "text": said.text}]
        if said.calls:
            item["tool_calls"] = [
                {"id": call.id, "type": "function", "function": {"name": call.name, "arguments": call.arguments}}
                for call in said.calls
            ]
        return item | {"tool_call_id": said.answers} if said.role == "tool" else item


def _message(item: Json) -> Message:
    content = item.get("content") or ""
    text = content if isinstance(content, str) else "".join(part.get("text", "") for part in content)
    calls = [SentCall(one["id"], **one["function"]) for one in item.get("tool_calls") or ()]
    return Message(item["role"], text, tuple(calls), item.get("tool_call_id", ""))
