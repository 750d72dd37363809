"""Side-by-side timing. Each topic's module has `measure()`, which yields a `Row` for each comparison."""

import time
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Row:
    case: str
    ours: float
    peer: str
    theirs: float
    target: float | None = 2.0
    """The least that `ratio` should be. None for a row that is only reported."""
    unit: str = "s"

    @property
    def ratio(self) -> float:
        return self.theirs / self.ours

    @property
    def missed(self) -> bool:
        return self.target is not None and self.ratio < self.target


def cpu_seconds(
    *actions: Callable[[], object], rounds: int = 7, clock: Callable[[], float] = time.process_time
) -> list[float]:
    """The CPU time of one call of each action: the best of `rounds`, taken in turns so that noise hits all alike."""
    counts = [_calls_in(0.05, action, clock) for action in actions]
    timed = [[_time(*pair, clock) for pair in zip(actions, counts, strict=True)] for _ in range(rounds)]
    return [min(times) for times in zip(*timed, strict=True)]


def cpu_of(pid: int) -> float:
    """Of all the threads of another process. This is the id that Linux's `clock_getcpuclockid` gives."""
    return time.clock_gettime((~pid << 3) | 2)


def compare(
    case: str, ours: Callable[[], object], peer: str, theirs: Callable[[], object], target: float | None = 2.0
) -> Row:
    our_time, their_time = cpu_seconds(ours, theirs)
    return Row(case, our_time, peer, their_time, target)


def _calls_in(seconds: float, action: Callable[[], object], clock: Callable[[], float]) -> int:
    action()
    return max(1, round(seconds / max(_time(action, 2, clock), 1e-7)))


def _time(action: Callable[[], object], count: int, clock: Callable[[], float]) -> float:
    start = clock()
    for _ in range(count):
        action()
    return (clock() - start) / count
