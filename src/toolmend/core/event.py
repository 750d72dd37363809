"""One entry of the audit."""

from typing import Any, Literal

from msgspec import Struct

EventKind = Literal[
    "repair", "correction", "question", "doubt", "observed", "approval", "fallback", "limit", "history", "opinion"
]


class Trace(Struct, frozen=True):
    """Which request, in which conversation, an event belongs to."""

    request: str = ""
    conversation: str = ""


NO_TRACE = Trace()


class Event(Struct, frozen=True, omit_defaults=True):
    """Nothing but `detail` may hold a value or a user's words."""

    kind: EventKind
    """`doubt` is one that the model stood by, `observed` a finding that changed nothing, and `history` a healing."""
    code: str
    """A finding's code, a step of an approval, or which limit was reached."""
    model: str = ""
    tool: str = ""
    """Empty if the model named no advertised tool."""
    path: str = ""
    """As in `items[].sku`, with `*` for a key that the schema does not declare."""
    shadow: bool = False
    """Whether it was only observed."""
    time: float = 0.0
    """Seconds since the epoch, set when it is recorded."""
    detail: dict[str, Any] | None = None
    """The finding's values and evidence, if the policy asks for them."""
    request: str = ""
    """The id of the application's request, which the response carries in a header."""
    conversation: str = ""
    """A digest that all requests of one conversation share."""
