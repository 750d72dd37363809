"""Amazon's binary framing of a stream. An event is given as boto3 gives it: `{"messageStop": {...}}`.

A frame is its length, the length of its headers, a checksum of those two, the headers, JSON, and a checksum of all.
"""

import struct
from typing import Any
from zlib import crc32

from toolmend.core.values import Json
from toolmend.wire.codec import decode_exactly, encode
from toolmend.wire.framing import GARBLED, Framing

_PRELUDE, _CHECKSUM = 12, 4
_TEXT = 7
_VALUE_SIZES = {0: 0, 1: 0, 2: 1, 3: 2, 4: 4, 5: 8, 8: 8, 9: 16}
"""Of a header, by its type. Bytes and text begin with their own length."""


class EventStream(Framing):
    media_type = "application/vnd.amazon.eventstream"

    def whole_events(self, data: bytearray, searched: int) -> list[bytes]:
        frames, start = [], 0
        while len(data) - start >= _PRELUDE:
            size = int.from_bytes(data[start : start + 4])
            if size < _PRELUDE + _CHECKSUM or not _is_intact(data[start : start + _PRELUDE]):
                size = len(data) - start  # There is no telling where the next frame starts.
            if start + size > len(data):
                break
            frames.append(bytes(data[start : start + size]))
            start += size
        return frames

    def data_of(self, raw: bytes) -> Any:
        if len(raw) < _PRELUDE + _CHECKSUM or not _is_intact(raw):
            return GARBLED
        end = _PRELUDE + int.from_bytes(raw[4:8])
        headers = _headers_in(raw[_PRELUDE:end])
        if headers.get(":message-type") == "error":
            return {"internalServerException": {"message": headers.get(":error-message", "")}}
        kind, data = headers.get(":event-type") or headers.get(":exception-type"), decode_exactly(raw[end:-_CHECKSUM])
        return {kind: data} if kind and isinstance(data, dict) else GARBLED

    def frame(self, event: Json) -> bytes:
        if name := event.get("__type"):  # An error, in the form that it has as a body.
            event = {name[0].lower() + name[1:]: {"message": event["message"]}}
        ((kind, data),) = event.items()
        sort = "exception" if is_exception(event) else "event"
        fields = {f":{sort}-type": kind, ":content-type": "application/json", ":message-type": sort}
        headers, content = b"".join(_header(name, value) for name, value in fields.items()), encode(data)
        lengths = struct.pack(">II", _PRELUDE + len(headers) + len(content) + _CHECKSUM, len(headers))
        return _with_checksum(_with_checksum(lengths) + headers + content)


def is_exception(event: Json) -> bool:
    return any(kind.endswith("Exception") for kind in event)


def _with_checksum(data: bytes) -> bytes:
    return data + crc32(data).to_bytes(_CHECKSUM)


def _is_intact(data: bytes | bytearray) -> bool:
    return crc32(data[:-_CHECKSUM]) == int.from_bytes(data[-_CHECKSUM:])


def _header(name: str, value: str) -> bytes:
    text = value.encode()
    return bytes([len(name)]) + name.encode() + struct.pack(">BH", _TEXT, len(text)) + text


def _headers_in(data: bytes) -> dict[str, str]:
    headers, at = {}, 0
    while at < len(data):
        typed = at + 1 + data[at]
        name, kind, at = data[at + 1 : typed].decode(), data[typed], typed + 1
        if (size := _VALUE_SIZES.get(kind)) is None:
            size, at = int.from_bytes(data[at : at + 2]), at + 2
        if kind == _TEXT:
            headers[name] = data[at : at + size].decode()
        at += size
    return headers
