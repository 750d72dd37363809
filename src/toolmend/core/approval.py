"""Calls that wait for the user. An approval only moves forward, and leaves `pending` at most once:

pending -> claimed -> done        an Agent runs the calls, then says that they ended
pending -> released               the calls are handed to an application, which runs them
pending -> withdrawn | expired | altered | barred
"""

from enum import StrEnum
from typing import Any, Literal

from msgspec import Struct

Answer = Literal["yes", "no", "other"]


class Owner(Struct, frozen=True):
    """Whose approval or conversation it is. Only a digest of it is stored, so `principal` may hold a credential."""

    principal: str = ""
    conversation: str = ""

    def __repr__(self) -> str:
        return "Owner(...)"


class HeldCall(Struct, frozen=True, omit_defaults=True):
    id: str
    name: str
    """As in `Call`."""
    arguments: Any
    schema: str
    """A digest of the tool's schema when the user was asked."""
    from_context: tuple[str, ...] = ()
    """The arguments that were filled from keys of their own names. The user was not shown them."""


class Approval(Struct, frozen=True):
    id: str
    calls: tuple[HeldCall, ...]
    summary: str
    """The calls as the user sees them, for a front that has buttons of its own."""
    question: str
    """The summary, then how to answer and the id. It must end the assistant's message, unchanged."""
    expires: float
    """Seconds since the epoch."""
    carry: str = ""
    """Whatever the front needs back with the calls, such as the provider's signed reasoning."""

    def idempotency_key(self, index: int) -> str:
        return f"{self.id}-{index}"


class Standing(StrEnum):
    """What came of an attempt to claim an approval."""

    GRANTED = "granted"
    """The only one under which calls may run, and it is given once."""
    UNKNOWN = "unknown"
    """Claimed before, with no word of the end: the calls may have run, or may still be running."""
    DONE = "done"
    RELEASED = "released"
    WITHDRAWN = "withdrawn"
    EXPIRED = "expired"
    ALTERED = "altered"
    """The question, the stored calls or a tool's schema is not what the user was shown."""
    BARRED = "barred"
    """A rule, a check or the context no longer allows the calls."""
    REFUSED = "refused"
    """This owner has no such approval."""
    UNAVAILABLE = "unavailable"
    """The store cannot be reached."""


class Claim(Struct, frozen=True):
    standing: Standing
    approval: Approval | None = None
    """Only if it was granted."""
    outcome: str = ""
    """For `done`: what was given to `finish`."""


class Response(Struct, frozen=True):
    """The user's message straight after a confirmation question."""

    approval: str
    """The id that the question ends with."""
    answer: Answer
    shown: str
    """The assistant's message as the history has it."""
    anchor: str
    """Stands in for a conversation id where there is none."""
    verbs: frozenset[str] = frozenset()
    """Those that a yes repeats, as in "yes, cancel it". It is a yes only to a tool that does them."""
