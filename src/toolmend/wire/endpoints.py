"""The HTTP requests that ask a model for a reply."""

import re
from typing import TYPE_CHECKING
from urllib.parse import unquote

from msgspec import Struct

if TYPE_CHECKING:
    from toolmend.wire.base import Wire


class Endpoint(Struct, frozen=True):
    wire: "Wire"
    model: str = ""
    """Where the path names it."""
    streamed: bool = False
    """Whether the path asks for a stream. A body can too."""
    listed: bool = False
    """Whether it asks for a stream's events as one JSON array."""
    asks_no_reply: bool = False
    """Whether it takes tools and a history only to count, shorten or keep them."""


def plain_path(path: str) -> str:
    """A decoded path as the most forgiving server reads it, so that no spelling of it escapes the checks."""
    segments = (one.partition(";")[0].strip() for one in re.split(r"[/\\]", unquote(path)))
    return "".join(f"/{one}" for one in segments if one not in ("", "."))


def vertex_path(*actions: str) -> re.Pattern[str]:
    """Google's `.../MODEL:ACTION`, with a group for each."""
    return re.compile(rf"/([^/:]+)(?::|%3A)({'|'.join(actions)})/*\Z", re.IGNORECASE)
