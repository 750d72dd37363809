"""A view of a model's reply. Each part keeps the provider's own object, so nothing that we do not know is lost."""

import hashlib
from enum import Enum, auto
from typing import Any

from msgspec import Struct

from toolmend.core.call import SentCall
from toolmend.core.conversation import Message
from toolmend.core.values import Json

_NO_CALL = SentCall("", "", None)


class Sort(Enum):
    TEXT = auto()
    REASONING = auto()
    CALL = auto()
    ACTION = auto()
    """For the application to carry out, like a call, but with no name or schema: a built-in shell, say."""
    OTHER = auto()


class Part(Struct, frozen=True):
    sort: Sort
    raw: Json
    text: str = ""
    call: SentCall = _NO_CALL


class Reply(Struct, frozen=True):
    """One choice of a response."""

    payload: Json
    parts: list[Part]
    message: Message
    finish: str | None
    malformed: bool = False
    """The provider refused the model's call itself. The text is then whatever it showed of the attempt."""


class Result(Struct, frozen=True):
    """What a call came to, for the model."""

    id: str
    name: str
    text: str
    is_error: bool = False


def message_of(parts: list[Part]) -> Message:
    text = reasoning = ""
    calls = []
    for part in parts:
        if part.sort is Sort.CALL:
            calls.append(part.call)
        elif part.sort is Sort.TEXT:
            text += part.text
        else:
            reasoning += part.text
    return Message("assistant", text, tuple(calls), "", reasoning)


def has_call(parts: list[Part]) -> bool:
    return any(part.sort is Sort.CALL for part in parts)


def string(value: Any) -> str:
    return value if type(value) is str else ""


def without(raw: Json, *keys: str) -> Json:
    return {key: value for key, value in raw.items() if key not in keys}


def derived_id(*seeds: object) -> str:
    """24 letters and digits that differ when the seeds do."""
    return hashlib.blake2b(ascii(seeds).encode(), digest_size=12).hexdigest()
