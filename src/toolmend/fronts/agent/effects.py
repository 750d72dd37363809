"""What the loop asks of its driver, besides the turn's `Block`. A plain string is text to show now."""

from collections.abc import Callable, Sequence
from typing import Any

from msgspec import Struct


class Wait(Struct, frozen=True):
    """Call one of the client's methods. The result is what it comes to; past `seconds`, `Late` is raised."""

    start: Callable[[], Any]
    seconds: float | None = None


class Job(Struct, frozen=True):
    """A tool's function, which may be of either kind whatever the driver's."""

    start: Callable[[], Any]
    is_async: bool
    seconds: float | None
    fresh_stack: bool
    """Whether it needs a thread or a task of its own even with no timeout."""


class Work(Struct, frozen=True):
    """Run the jobs at the same time. As each ends, `ended` gets its index, and its value or its exception."""

    jobs: Sequence[Job]
    ended: Callable[[int, Any, BaseException | None], None]

    @property
    def is_inline(self) -> bool:
        """Whether the driver can run it as a plain call."""
        return len(self.jobs) == 1 and self.jobs[0].seconds is None and not self.jobs[0].fresh_stack


class Late(TimeoutError):
    """The driver stopped waiting. A thread cannot be stopped, so what runs in one may still end."""
