"""Server-sent events."""

import re
from collections.abc import Mapping
from itertools import pairwise
from typing import Any

from toolmend.core.values import Json
from toolmend.wire.codec import decode_exactly, decode_sound, encode
from toolmend.wire.framing import GARBLED, Framing

DONE: Json = {"done": "[DONE]"}
"""Stands for the line that ends a Chat Completions stream, which is not JSON."""

_END = re.compile(rb"\r\n\r\n|\n\r?\n|\r\r")
_DATA = re.compile(rb"(?:\A|[\r\n])(?:\xef\xbb\xbf)?data: ?([^\r\n]*)")
_COMMENT_END = b"id:\n\n"
"""After an event with an id, OpenAI's SDK takes a comment for an empty event and raises. This clears the id."""


class ServerSentEvents(Framing):
    media_type = "text/event-stream"

    def __init__(self, heartbeat: bytes = b": keep-alive\n" + _COMMENT_END, *, has_comments: bool = True) -> None:
        self.heartbeat, self._has_comments = heartbeat, has_comments

    def whole_events(self, data: bytearray, searched: int) -> list[bytes]:
        if data.endswith(b"\n\n") and b"\r" not in data:
            return [event + b"\n\n" for event in bytes(data[:-2]).split(b"\n\n")]
        ends = (found.end() for found in _END.finditer(data, max(0, searched - 3)))
        return [bytes(data[start:end]) for start, end in pairwise([0, *ends])]

    def data_of(self, raw: bytes) -> Any:
        try:
            if raw.startswith(b"data: {"):
                return decode_sound(raw[6:])
            if raw.startswith(b"event:") and (data := raw.partition(b"\n")[2]).startswith(b"data: {"):
                return decode_sound(data[6:])
        except (ValueError, RecursionError):
            pass
        lines = _DATA.findall(raw)
        if not lines:
            # Gemini writes its errors without a field name.
            return decode_exactly(raw) if raw.lstrip().startswith(b"{") else None
        if lines[0].startswith(b"[DONE]"):
            return DONE
        value = decode_exactly(data := b"\n".join(lines))
        return GARBLED if value is None and data.lstrip().startswith(b"{") else value

    def frame(self, event: Json) -> bytes:
        if event is DONE:
            return b"data: [DONE]\n\n"
        kind = event.get("type")
        named = b"event: %b\n" % kind.encode() if isinstance(kind, str) else b""
        return b"%bdata: %b\n\n" % (named, encode(event))

    def comment(self, fields: Mapping[str, str]) -> bytes:
        lines = "".join(f": {name}: {value}\n" for name, value in fields.items())
        return lines.encode() + _COMMENT_END if self._has_comments else b""
