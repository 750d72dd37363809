"""Payloads to and from bytes.

JavaScript clients that cut an emoji in half send lone surrogates, and some servers write `NaN`. msgspec refuses
both, but their peers do not, so the slower standard library reads those: they must not pass unchecked.
"""

import json
from collections.abc import Callable
from typing import Any

import msgspec

_encode = msgspec.json.Encoder().encode


def significant(number: str) -> str:
    """Two spellings that give one float are the same number if these digits are the same."""
    return number.lower().partition("e")[0].replace(".", "").strip("-0")


def _exact(written: str) -> Any:
    shortest = repr(number := float(written))
    return number if shortest == written or significant(shortest) == significant(written) else msgspec.Raw(written)


def _decoder(parse_float: Callable[[str], Any] | None) -> Callable[[bytes | str], Any]:
    strict = msgspec.json.Decoder(float_hook=parse_float).decode

    def read(data: bytes | str) -> Any:
        try:
            try:
                return strict(data)
            except ValueError:
                text = data if isinstance(data, str) else data.decode("utf-8-sig", "replace")
                return json.loads(text, strict=False, parse_float=parse_float)
        except (ValueError, RecursionError):
            return None

    return read


decode = _decoder(None)
"""The JSON value, or None if there is none."""

decode_exactly = _decoder(_exact)
"""For replies: a decimal that a float would change stays a `Raw`, which is written again as it came."""


decode_sound = msgspec.json.Decoder(float_hook=_exact).decode
"""`decode_exactly` without the cost of its second chance. It raises."""


def encode(value: Any) -> bytes:
    try:
        return _encode(value)
    except UnicodeEncodeError:
        # Only the standard library writes half a surrogate pair, and only msgspec a `Raw`.
        if isinstance(value, dict):
            return b"{%b}" % b",".join([b"%b:%b" % (encode(key), encode(item)) for key, item in value.items()])
        return json.dumps(value).encode() if isinstance(value, str) else b"[%b]" % b",".join(map(encode, value))
