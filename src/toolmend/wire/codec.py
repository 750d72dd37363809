"""Payloads to and from bytes.

JavaScript clients that cut an emoji in half send lone surrogates, and some servers write `NaN`. msgspec refuses
both, but their peers do not, so the slower standard library reads those: they must not pass unchecked.
"""

import json
from typing import Any

import msgspec

_decode = msgspec.json.Decoder().decode
_encode = msgspec.json.Encoder().encode


def decode(data: bytes | str) -> Any:
    """The JSON value, or None if there is none."""
    try:
        try:
            return _decode(data)
        except ValueError:
            return json.loads(data if isinstance(data, str) else data.decode("utf-8-sig", "replace"), strict=False)
    except (ValueError, RecursionError):
        return None


def encode(value: Any) -> bytes:
    try:
        return _encode(value)
    except UnicodeEncodeError:
        return json.dumps(value).encode()
