"""What a scripted provider is, and what all of them use to write a reply."""

import hashlib
import json
from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any, ClassVar

from toolmend.testing.request import Form, Json, Request
from toolmend.testing.script import ScriptedReply

INPUT_TOKENS, OUTPUT_TOKENS = 10, 5
"""The usage of every reply, so that sums are easy to assert."""

_PIECE = 6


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
        """Fill in the request's tools, tool choice and transcript. Raises `BadRequest`."""

    @abstractmethod
    def whole(self, reply: ScriptedReply, request: Request) -> Json: ...

    @abstractmethod
    def events(self, reply: ScriptedReply, request: Request) -> Iterator[Json]: ...

    def error(self, status: int, message: str) -> Json:
        kind = "server_error" if status >= 500 else "invalid_request_error"
        return {"error": {"message": message, "type": kind, "param": None, "code": None}}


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
