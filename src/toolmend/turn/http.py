"""The effects of an HTTP exchange. Besides these it yields `Block`s, and `bytes` to write to the application."""

from enum import Enum, auto

from msgspec import Struct

from toolmend.core.errors import ToolmendError
from toolmend.core.values import Json
from toolmend.wire import Wire


class Request(Struct, frozen=True):
    """The application's."""

    wire: Wire
    content: bytes
    body: Json
    """`content`, decoded."""
    streamed: bool
    listed: bool = False
    """Whether it asks for Gemini's chunks as one JSON array."""


class Open(Struct, frozen=True):
    """Close the upstream response, if there is one, and send a request like the application's. Gives a `Head`."""

    content: bytes
    is_first: bool = True
    fallback: str | None = None
    """The model, if it is not the one that the application asked for."""
    seconds: float | None = None
    """The longest that is worth waiting."""


class Head(Struct, frozen=True):
    status: int
    content_type: str

    @property
    def is_success(self) -> bool:
        return 200 <= self.status < 300


class Read(Enum):
    """Gives bytes of the upstream response, and none at its end."""

    SOME = auto()


class Respond(Struct, frozen=True):
    """Answer the application, with the headers of the upstream response, if there is one, and then these."""

    status: int
    headers: dict[str, str]
    content: bytes | None = None
    """None if a stream follows."""


class Forward(Struct, frozen=True):
    """Send this, and give the application the response unread. Nothing follows."""

    content: bytes


class UpstreamError(ToolmendError):
    """The provider's answer broke off or cannot be read, so none of its calls is passed on."""
