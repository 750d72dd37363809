"""Audit records on their way to the store, written by a thread that lives only while some are waiting."""

import atexit
import json
import logging
import threading
import time
from collections import Counter
from typing import TYPE_CHECKING, Any, NamedTuple

from toolmend.core.event import Event
from toolmend.core.policy.audit import AuditPolicy
from toolmend.store.errors import StoreError
from toolmend.store.forks import reset_in_child

if TYPE_CHECKING:
    from toolmend.store.ledger import Ledger

MAX_WAITING = 50_000
"""Distinct records. Past that they are only counted, as the limit `audit_dropped`."""

_log = logging.getLogger("toolmend")


class EventRow(NamedTuple):
    """The columns of `tables.events` but for the count."""

    time: float
    kind: str
    code: str
    model: str = ""
    tool: str = ""
    path: str = ""
    shadow: bool = False
    detail: str | None = None
    request: str = ""
    conversation: str = ""

    @classmethod
    def of(cls, event: Event) -> "EventRow":
        detail = None if event.detail is None else json.dumps(event.detail, default=str)
        about = event.model, event.tool, event.path, event.shadow
        return cls(event.time, event.kind, event.code, *about, detail, event.request, event.conversation)


class AuditWriter:
    def __init__(self, ledger: "Ledger", window: float) -> None:
        self._ledger, self._window = ledger, window
        self._start_empty()
        reset_in_child(self._start_empty)
        atexit.register(self.flush)

    def _start_empty(self) -> None:
        self._lock, self._writing = threading.Lock(), threading.Lock()
        self._waiting: Counter[EventRow] = Counter()
        self._dropped = 0
        self._has_thread = False
        self._failure = ""

    def add(self, row: EventRow, count: int = 1) -> None:
        with self._lock:
            # Without a request to keep in order, a burst of the same record is one row a second.
            self._put(row if row.request else row._replace(time=row.time // 1), count)
            if self._has_thread:
                return
            self._has_thread = True
        try:
            threading.Thread(target=self._write_while_needed, name="toolmend-audit", daemon=False).start()
        except RuntimeError:
            # The process is out of threads, or exiting. The next record tries again, or else `atexit` writes.
            self._has_thread = False

    def flush(self) -> None:
        """Write what is waiting. If the store is down, it waits on."""
        with self._writing:
            with self._lock:
                taken, self._waiting = self._waiting, Counter()
                if self._dropped:
                    taken[EventRow(time.time(), "limit", "audit_dropped")] = self._dropped
                    self._dropped = 0
            if not taken:
                return
            try:
                with self._ledger.transaction() as transaction:
                    transaction.add_events(taken)
                self._failure = ""
            except StoreError as error:
                if str(error) != self._failure:
                    _log.error("audit records are waiting in memory: %s", error)
                self._failure = str(error)
                with self._lock:
                    for row, count in taken.items():
                        self._put(row, count)

    def _put(self, row: EventRow, count: int) -> None:
        if len(self._waiting) < MAX_WAITING or row in self._waiting:
            self._waiting[row] += count
        else:
            self._dropped += count

    def _write_while_needed(self) -> None:
        # Waiting on the main thread, and not being a daemon, gets the last records written even in
        # a `multiprocessing` child, which runs no `atexit` function.
        main = threading.main_thread()
        while True:
            main.join(self._window)
            self.flush()
            with self._lock:
                if not self._waiting or (self._failure and not main.is_alive()):
                    self._has_thread = False
                    return


_writers: dict[Any, AuditWriter] = {}


def writer_for(ledger: "Ledger", policy: AuditPolicy) -> AuditWriter:
    """One for each store and window, as a server may wrap a new client for every request."""
    key = ledger.database, policy.flush_after, policy.retention_days
    return _writers.get(key) or _writers.setdefault(key, AuditWriter(ledger, policy.flush_after))
