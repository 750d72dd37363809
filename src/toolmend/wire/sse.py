"""Server-sent events."""

import re
from collections.abc import Mapping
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


class Splitter:
    def __init__(self) -> None:
        self._rest = bytearray()

    def feed(self, chunk: bytes) -> list[bytes]:
        """The events that `chunk` completes, each with its blank line. An empty chunk ends the stream."""
        rest = self._rest
        if not chunk:
            return [bytes(rest)] if rest else []
        if not rest and chunk.endswith(b"\n\n") and b"\r" not in chunk:
            return [event + b"\n\n" for event in chunk[:-2].split(b"\n\n")]
        searched = max(0, len(rest) - 3)
        rest += chunk
        events, start = [], 0
        for end in _END.finditer(rest, searched):
            events.append(bytes(rest[start : end.end()]))
            start = end.end()
        self._rest = rest[start:] if start else rest
        return events


class ServerSentEvents(Framing):
    media_type = "text/event-stream"
    heartbeat = b": keep-alive\n" + _COMMENT_END

    def splitter(self) -> Splitter:
        return Splitter()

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
        return "".join(f": {name}: {value}\n" for name, value in fields.items()).encode() + _COMMENT_END
