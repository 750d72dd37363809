"""One request of an application, as a front hands it to the gateway."""

import secrets
from collections.abc import Callable, Sequence

from msgspec import Struct, field

from toolmend.fronts.gateway.scope import CallerScope
from toolmend.turn import Outcome
from toolmend.wire.endpoints import Endpoint

REQUEST_HEADER = "x-toolmend-request"


class Inbound(Struct):
    endpoint: Endpoint | None
    """None for an API that we do not know."""
    content: bytes
    scope: Callable[[], CallerScope]
    credential: str = ""
    host: str = ""
    path: str = ""
    id: str = field(default_factory=lambda: secrets.token_hex(8))
    """The response and each event in the audit carry it."""
    has_left: bool = False
    """Whether the application no longer waits for the response."""
    outcomes: Sequence[Outcome] = ()

    def __repr__(self) -> str:
        return f"Inbound({self.id})"
