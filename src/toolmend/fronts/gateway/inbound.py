"""One request of an application, as a front hands it to the gateway."""

import secrets
from collections.abc import Callable, Sequence

from toolmend.fronts.gateway.scope import Scope
from toolmend.turn import Outcome
from toolmend.wire.endpoints import Endpoint

REQUEST_HEADER = "x-toolmend-request"


class Inbound:
    def __init__(
        self,
        endpoint: Endpoint | None,
        content: bytes,
        scope: Callable[[], Scope],
        credential: str = "",
        host: str = "",
        *,
        fetches_replies: bool = False,
    ) -> None:
        """There is no `endpoint` for an API that we do not know. Such a request may still fetch stored replies."""
        self.endpoint, self.content, self.scope, self.credential, self.host = endpoint, content, scope, credential, host
        self.fetches_replies = fetches_replies
        self.id = secrets.token_hex(8)
        """The response and each event in the audit carry it."""
        self.has_left = False
        """Whether the application no longer waits for the response."""
        self.outcomes: Sequence[Outcome] = ()
