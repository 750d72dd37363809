"""A thread that does jobs in the order that they came. An executor's futures would add a tenth to a call's cost."""

import logging
import threading
from collections import deque
from collections.abc import Callable
from queue import SimpleQueue

_log = logging.getLogger("toolmend")


class Lane:
    def __init__(self, name: str) -> None:
        self._jobs: SimpleQueue[Callable[[], None] | None] = SimpleQueue()
        self._unfinished: deque[None] = deque()
        self._is_abandoned = False
        self._thread = threading.Thread(target=self._work, name=name, daemon=True)
        self._thread.start()

    @property
    def is_busy(self) -> bool:
        return bool(self._unfinished)

    def add(self, job: Callable[[], None]) -> None:
        self._unfinished.append(None)
        self._jobs.put(job)

    def finish(self) -> None:
        """Wait for the jobs so far. No later one is done."""
        self._jobs.put(None)
        self._thread.join()

    def abandon(self) -> None:
        """Drop the jobs that have not begun."""
        self._is_abandoned = True
        self._jobs.put(None)

    def _work(self) -> None:
        while (job := self._jobs.get()) and not self._is_abandoned:
            try:
                job()
            except Exception as error:
                _log.error("%s failed with %s", self._thread.name, type(error).__name__)
            self._unfinished.pop()
