"""What an HTTP exchange asks of the front that drives it."""

from collections.abc import Callable, Generator
from typing import Any, TypeVar

from msgspec import Struct

from toolmend.core.errors import ToolmendError
from toolmend.core.values import Json
from toolmend.turn.effects import Block, Purpose
from toolmend.wire import Wire

Value = TypeVar("Value")


class HttpRequest(Struct, frozen=True):
    """The application's request."""

    wire: Wire
    content: bytes
    body: Json
    """`content`, decoded."""
    streamed: bool
    listed: bool = False
    """Whether it asks for a stream's events as one JSON array."""


class Open(Struct, frozen=True):
    """Close the upstream response, if there is one, and send a request like the application's. Gives a `Head`."""

    content: bytes
    purpose: Purpose = Purpose.FIRST
    model: str | None = None
    """Where it may be another than the application's, for APIs that name it in the path."""
    is_fallback: bool = False
    seconds: float | None = None
    """The longest that is worth waiting."""

    @property
    def is_opinion(self) -> bool:
        """Such a request is not streamed, and the application gets nothing of its response, not even a header."""
        return self.purpose is Purpose.OPINION


class Head(Struct, frozen=True):
    status: int
    content_type: str

    @property
    def is_success(self) -> bool:
        return 200 <= self.status < 300


class Read(Struct, frozen=True):
    """Gives some bytes of the upstream response, and none at its end."""


class Respond(Struct, frozen=True):
    """Answer the application, with the headers of the upstream response, if there is one, and then these."""

    status: int
    headers: dict[str, str]
    content: bytes | None = None
    """None if a stream follows, as `bytes`."""


class Forward(Struct, frozen=True):
    """Send this, and give the application the response unread, with these headers added. Nothing follows."""

    content: bytes
    headers: dict[str, str] = {}


class Afterwards(Struct, frozen=True):
    """Call `work` as for a `Block`, once the response has ended or the application has left."""

    work: Callable[[], object]


Output = Respond | Forward | bytes
HttpEffect = Open | Read | Block | Afterwards | Output
HttpSteps = Generator[HttpEffect, Any, Value]

OFF_THE_LOOP = Block(lambda: None)
"""Yielded ahead of work that may take long. After a `Block`, a driver stays in its thread until the next I/O."""


class UpstreamError(ToolmendError):
    """The provider's answer broke off or cannot be read, so none of its calls is passed on."""
