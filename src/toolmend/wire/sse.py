"""Server-sent events, cut apart without losing a byte, so that they can be passed on as they came."""

import re
from typing import Any

from toolmend.core.values import Json
from toolmend.wire.codec import decode_exactly, decode_sound, encode

DONE: Json = {"done": "[DONE]"}
"""Stands for the line that ends a Chat Completions stream, which is not JSON."""
GARBLED: Json = {"data": "garbled"}
"""Stands for what opens like a JSON object and is none. A more lenient reader might find a call in it."""

_END = re.compile(rb"\r\n\r\n|\n\r?\n|\r\r")
_DATA = re.compile(rb"(?:\A|[\r\n])(?:\xef\xbb\xbf)?data: ?([^\r\n]*)")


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


def data_of(event: bytes) -> Any:
    """What an event carries, or None for a comment. Gemini writes its errors without a field name."""
    try:
        if event.startswith(b"data: {"):
            return decode_sound(event[6:])
        if event.startswith(b"event:") and (data := event.partition(b"\n")[2]).startswith(b"data: {"):
            return decode_sound(data[6:])
    except (ValueError, RecursionError):
        pass
    lines = _DATA.findall(event)
    if not lines:
        return decode_exactly(event) if event.lstrip().startswith(b"{") else None
    if lines[0].startswith(b"[DONE]"):
        return DONE
    value = decode_exactly(data := b"\n".join(lines))
    return GARBLED if value is None and data.lstrip().startswith(b"{") else value


def events_in(content: bytes) -> list[Json]:
    """Those of a stream that has all arrived."""
    return [event for event in map(data_of, Splitter().feed(content + b"\n\n")) if isinstance(event, dict)]


def frame(event: Json) -> bytes:
    if event is DONE:
        return b"data: [DONE]\n\n"
    kind = event.get("type")
    named = b"event: %b\n" % kind.encode() if isinstance(kind, str) else b""
    return b"%bdata: %b\n\n" % (named, encode(event))
