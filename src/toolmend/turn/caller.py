"""Who a turn is for."""

from collections.abc import Callable, Mapping
from typing import Any

from msgspec import Struct

from toolmend.core.conversation import Now


class ApprovalAnswer(Struct, frozen=True):
    """An application's answer to a confirmation in the user's place, as from a button."""

    approval: str
    approved: bool


class Caller(Struct, frozen=True):
    """Who is asking, and when."""

    principal: str = ""
    conversation: str = ""
    context: Mapping[str, Any] | None = None
    now: Now | None = None
    request: str = ""
    """The id that this request's events carry."""
    decision: ApprovalAnswer | None = None
    has_left: Callable[[], bool] | None = None
    """Whether the client has given up. It is asked just before an approval is spent, and from any thread."""

    def __repr__(self) -> str:
        return "Caller(...)"
