"""Threads for work that may never end, such as a write to a server that has hung. None keeps the process alive."""

import threading
from collections.abc import Callable
from queue import SimpleQueue


def aside(work: Callable[[], object]) -> threading.Thread:
    thread = threading.Thread(target=work, daemon=True)
    thread.start()
    return thread


class Lane:
    """Does its work in order. Work must not raise."""

    def __init__(self) -> None:
        self._queue: SimpleQueue[Callable[[], object] | None] = SimpleQueue()
        self._submitted = self._done = 0
        self._thread = aside(self._run)

    @property
    def is_idle(self) -> bool:
        """For a lane that threads do not submit to at the same time."""
        return self._done == self._submitted

    def submit(self, work: Callable[[], object]) -> None:
        self._submitted += 1
        self._queue.put(work)

    def close(self) -> threading.Thread:
        """The thread ends once it has done what was submitted."""
        self._queue.put(None)
        return self._thread

    def _run(self) -> None:
        while work := self._queue.get():
            work()
            self._done += 1
