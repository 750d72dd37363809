"""Logged replies through the review, with no model: what would a policy have done to this traffic?

This process reads the logs. Once they turn out to be long, others review them, a batch of entries at a time.
"""

import multiprocessing
import os
import signal
import threading
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from itertools import chain, islice

from msgspec import structs

from toolmend.core.errors import InputError, ToolmendError
from toolmend.logs.entries import LogEntry
from toolmend.replay.results import Results
from toolmend.replay.reviewer import LogReviewer, ReplaySettings

__all__ = ["ReplaySettings", "Results", "replay"]

_BATCH = 16
_BATCHES_ALONE = 4
"""So few are done before other processes would have started."""
_MOST_JOBS = 8
"""Reading the logs keeps no more than these busy."""

_reviewer: LogReviewer


def replay(
    entries: Iterable[LogEntry], settings: ReplaySettings, complain: Callable[[str], None], jobs: int | None = None
) -> Results:
    """`complain` is told of each bad entry, in order. If none is good, that is an `InputError`."""
    total = Results()
    try:
        for results in _reviewed(iter(entries), settings, jobs or min(os.cpu_count() or 1, _MOST_JOBS)):
            for complaint in results.complaints:
                complain(complaint)
            total.add(results)
    except BrokenExecutor:
        raise ToolmendError("a reviewing process was killed, perhaps for want of memory; try --jobs 1") from None
    if not total.replies:
        raise InputError("no conversation with a reply of the model could be read from the logs")
    if total.sums.outcomes_at.total() < sum(n for group, n in total.sums.groups.items() if group.kind == "call"):
        # The period and the timeline would speak only of the entries that have a time.
        total.sums = structs.replace(total.sums, outcomes_at=Counter(), first=None, last=None)
    return total


def _reviewed(entries: Iterator[LogEntry], settings: ReplaySettings, jobs: int) -> Iterator[Results]:
    batches = iter(lambda: list(islice(entries, _BATCH)), [])
    yield from map(LogReviewer(settings).review, islice(batches, None if jobs == 1 else _BATCHES_ALONE))
    if (following := next(batches, None)) is None:
        return
    with ProcessPoolExecutor(jobs, initializer=_start, initargs=(settings,)) as pool:
        # `pool.map` would read the whole log first.
        running: deque[Future[Results]] = deque()
        for batch in chain([following], batches):
            running.append(pool.submit(_review, batch))
            if len(running) > 2 * jobs:
                yield running.popleft().result()
        yield from (one.result() for one in running)


def _start(settings: ReplaySettings) -> None:
    global _reviewer
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent ends the pool.
    threading.Thread(target=_end_with_parent, daemon=True).start()
    _reviewer = LogReviewer(settings)


def _end_with_parent() -> None:
    """One that was killed could not end the pool, which would wait for work for ever."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _review(batch: list[LogEntry]) -> Results:
    return _reviewer.review(batch)
