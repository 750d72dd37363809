"""What a turn asks of its driver."""

from collections.abc import Callable, Generator
from enum import Enum, auto
from typing import Any, TypeVar

from msgspec import Struct

from toolmend.core.values import Json
from toolmend.wire import Reply

Value = TypeVar("Value")
Other = TypeVar("Other")


class Purpose(Enum):
    FIRST = auto()
    """The application's own request."""
    CORRECTION = auto()
    """An earlier request, then the calls that were not run, with the reasons as their results."""
    SECOND_DRAFT = auto()
    """An earlier request again, with a note of facts after the user's words."""
    OPINION = auto()
    """A question of ours to the reviewing model. It is not streamed, and none of its answer is shown or kept."""


class Send(Struct, frozen=True):
    """Ask a model. The result is its `Reply`, or None if `seconds` went by first or an optional request failed."""

    body: Json
    model: str
    purpose: Purpose = Purpose.FIRST
    fallback: bool = False
    """Whether `model` is one of `loop.fallback`."""
    seconds: float | None = None

    @property
    def is_optional(self) -> bool:
        """Whether its errors are about a model that the application knows nothing of, and so are not passed on."""
        return self.fallback or self.purpose is Purpose.OPINION


class Block(Struct, frozen=True):
    """Call `work`, in one of anyio's worker threads if there is an event loop. The result is what it returns."""

    work: Callable[[], Any]


TurnSteps = Generator[Send | Block, Any, Value]
"""Yields effects, and is sent the result of each."""


def answering(
    steps: TurnSteps[Value], ask: Callable[[Send], Generator[Other, Any, Reply | None]]
) -> Generator[Other | Block, Any, Value]:
    """`steps`, with the effects of `ask` in the place of each `Send`."""
    result = None
    while True:
        try:
            effect = steps.send(result)
        except StopIteration as stop:
            value: Value = stop.value
            return value
        result = (yield from ask(effect)) if isinstance(effect, Send) else (yield effect)
