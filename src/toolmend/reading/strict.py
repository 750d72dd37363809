"""JSON as the standard has it, less what parsers disagree on: repeated keys, infinities and lone surrogates."""

import re
from collections.abc import Iterable
from math import isfinite
from typing import Any

from jiter import from_json

from toolmend.core.limits import MAX_DEPTH, MAX_TEXT
from toolmend.core.values import ABSENT, encoded
from toolmend.reading.unreadable import Unreadable

_EXPONENT = re.compile("[0-9][eE]")


def strict_value(text: str) -> Any:
    """The value of `text`, or `ABSENT` if it is not strict JSON."""
    if len(text) > MAX_TEXT:
        raise Unreadable("too_large", evidence=str(MAX_TEXT))
    if text[:1] == "`":
        return ABSENT  # A fence is common, and a parse that fails is slow.
    try:
        value = from_json(text.encode(), allow_inf_nan=False, catch_duplicate_keys=True)
    except ValueError:
        return ABSENT
    # Most arguments are too short to be too deep, or to spell an infinity without an exponent.
    if len(text) > 2 * MAX_DEPTH or _EXPONENT.search(text):
        _check_items([value], 0)
    return value


def check_value(value: Any) -> None:
    """Hold a value that someone else decoded to the same rules."""
    try:
        written = encoded(value)
    except RecursionError:
        raise Unreadable("too_deep", evidence=str(MAX_DEPTH)) from None
    except UnicodeError:
        raise Unreadable("text_invalid") from None
    except (TypeError, ValueError):
        raise Unreadable("json_broken") from None
    if len(written) > MAX_TEXT and len(written.decode()) > MAX_TEXT:
        raise Unreadable("too_large", evidence=str(MAX_TEXT))
    # The encoder writes NaN and the infinities as null.
    if b"null" in written or written.count(b"[") + written.count(b"{") > MAX_DEPTH:
        _check_items([value], 0)


def _check_items(items: Iterable[Any], depth: int) -> None:
    if depth > MAX_DEPTH:
        raise Unreadable("too_deep", evidence=str(MAX_DEPTH))
    for item in items:
        kind = type(item)
        if kind is dict:
            _check_items(item.values(), depth + 1)
        elif kind is list:
            _check_items(item, depth + 1)
        elif kind is float and not isfinite(item):
            raise Unreadable("number_invalid")
