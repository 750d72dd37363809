"""What the providers have in common."""

import hashlib
import json
import re
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Sequence
from typing import Any, ClassVar

from toolmend.testing.request import Entry, Form, Json, Request
from toolmend.testing.script import Reply

INPUT_TOKENS, OUTPUT_TOKENS = 10, 5
"""The usage of every reply, so that sums are easy to assert."""

_PIECE = 6


class Refused(Exception):
    """The provider answers this request with a 400."""


class ScriptedProvider(ABC):
    form: ClassVar[Form]
    path: ClassVar[str]
    """A pattern for the end of its paths. Its group is the model, where the path names one."""
    media_type = "text/event-stream"
    names_events = False
    """Whether each server-sent event has an `event:` line."""
    last_event = b""

    def is_streamed(self, body: Json, path: str) -> bool:
        return bool(body.get("stream")) or ":stream" in path

    def frame(self, event: Json) -> bytes:
        name = f"event: {event['type']}\n" if self.names_events else ""
        return f"{name}data: {json.dumps(event)}\n\n".encode()

    @abstractmethod
    def read(self, request: Request) -> None:
        """Fill in the request's tools, tool choice and transcript. Raises `Refused`."""

    @abstractmethod
    def whole(self, reply: Reply, request: Request) -> Json: ...

    @abstractmethod
    def events(self, reply: Reply, request: Request) -> Iterator[Json]: ...

    def error(self, status: int, message: str) -> Json:
        kind = "server_error" if status >= 500 else "invalid_request_error"
        return {"error": {"message": message, "type": kind, "param": None, "code": None}}


def require(condition: object, otherwise: str) -> None:
    if not condition:
        raise Refused(otherwise)


def require_match(pattern: str, text: Any, what: str) -> None:
    require(isinstance(text, str) and re.fullmatch(pattern, text), f"{what} {text!r} does not match {pattern}")


def require_tools(names: Sequence[str], pattern: str, limit: int | None = None) -> None:
    require(limit is None or len(names) <= limit, f"{len(names)} tools are more than {limit}")
    require(len(set(names)) == len(names), "tool names must be unique")
    for name in names:
        require_match(pattern, name, "the tool name")


def require_calls(transcript: Sequence[Entry], name: str, call_id: str, *, unique_ids: bool = False) -> None:
    """Every call is well formed and has one result straight after it, and every result has a call."""
    waiting: set[str | None] = set()
    seen: set[str | None] = set()
    for entry in transcript:
        if entry.role == "tool":
            require(entry.answers in waiting, f"the result for {entry.answers!r} answers no call")
            waiting.remove(entry.answers)
            continue
        require(not waiting, f"the calls {waiting} have no result")
        for call in entry.calls:
            require_match(name, call.name, "the called name")
            require_match(call_id, call.id, "the call id")
            require(isinstance(call.value, dict), f"the arguments of {call.id!r} are not a JSON object")
            require(call.id not in (seen if unique_ids else waiting), f"the call id {call.id!r} is repeated")
            waiting.add(call.id)
            seen.add(call.id)
    require(not waiting, f"the calls {waiting} have no result")


def require_programs(begun: Collection[str], ended: Collection[str], waiting: Collection[str]) -> None:
    """Each program of the model's has ended, or waits for a call of its last reply."""
    require(set(ended) | set(waiting) <= set(begun), "a result or a call has no program")
    require(set(begun) <= set(ended) | set(waiting), "a program has neither a result nor a call")
    require(len(set(ended)) == len(ended), "a program has two results")


def prefix_of(request: Request) -> str:
    """Of the transcript so far, so that cache markers and the SDK's ways of writing a message do not count."""
    return seal([repr(entry) for entry in request.transcript if entry.role != "system"])


def text_of(content: Any) -> str:
    """Of a string, or of a list of parts."""
    if isinstance(content, str):
        return content
    return "\n".join(part["text"] for part in content or () if part.get("text"))


def pieces(text: str) -> list[str]:
    """Short enough that tags and JSON tokens are split, as a model's tokens split them."""
    return [text[start : start + _PIECE] for start in range(0, len(text), _PIECE)]


def seal(*facts: object) -> str:
    """A signature that changes with any of `facts`."""
    return hashlib.sha256(json.dumps(facts, sort_keys=True).encode()).hexdigest()[:24]
