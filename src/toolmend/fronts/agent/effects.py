"""What the loop asks of its driver, besides the turn's `Block`."""

from collections.abc import Callable, Generator, Sequence
from typing import Any, TypeVar

from msgspec import Struct

from toolmend.turn import Block

Value = TypeVar("Value")


class Show(Struct, frozen=True):
    """Give this to the reader of the stream now."""

    text: str


class CallClient(Struct, frozen=True):
    """Call one of the client's methods. The result is what it comes to; past `seconds`, `OutOfTime` is raised."""

    start: Callable[[], Any]
    seconds: float | None = None


class ToolJob(Struct, frozen=True):
    """A tool's function, which may be of either kind whatever the driver's."""

    start: Callable[[], Any]
    is_async: bool
    seconds: float | None
    fresh_stack: bool
    """Whether it needs a thread or a task of its own even with no timeout."""


class RunJobs(Struct, frozen=True):
    """Run the jobs at the same time. As each ends, `ended` gets its index, and its value or its exception."""

    jobs: Sequence[ToolJob]
    ended: Callable[[int, Any, BaseException | None], None]

    @property
    def is_inline(self) -> bool:
        """Whether the driver can run it as a plain call."""
        return len(self.jobs) == 1 and self.jobs[0].seconds is None and not self.jobs[0].fresh_stack


class OutOfTime(TimeoutError):
    """The driver stopped waiting. A thread cannot be stopped, so what runs in one may still end."""


RunEffect = Show | Block | CallClient | RunJobs
RunSteps = Generator[RunEffect, Any, Value]
"""Yields effects, and is sent the result of each."""
