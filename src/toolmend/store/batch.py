"""Audit records on their way to the store, written by a thread that lives only while some are waiting."""

import atexit
import logging
import threading
import time
from collections import Counter
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from toolmend.core.policy.audit import AuditPolicy
from toolmend.store.errors import StoreError
from toolmend.store.forks import reset_in_child

if TYPE_CHECKING:
    from toolmend.store.ledger import Ledger

MAX_WAITING = 50_000
"""Distinct records. Past that they are only counted, as the limit `audit_dropped`."""

Record = tuple[float, str, str, str, str, str, bool, str | None]
"""The columns of `tables.events` but for the count."""

_log = logging.getLogger("toolmend")


class Batch:
    def __init__(self, ledger: "Ledger", window: float) -> None:
        self._ledger, self._window = ledger, window
        self._start_empty()
        reset_in_child(self._start_empty)
        atexit.register(self.flush)

    def _start_empty(self) -> None:
        self._lock, self._writing = threading.Lock(), threading.Lock()
        self._waiting: Counter[Record] = Counter()
        self._dropped = 0
        self._has_writer = False
        self._failure = ""

    def add(self, record: Record) -> None:
        with self._lock:
            self._put(record, 1)
            if self._has_writer:
                return
            self._has_writer = True
        # No thread can start once the interpreter is exiting; `atexit` then does the writing.
        with suppress(RuntimeError):
            threading.Thread(target=self._write_while_needed, name="toolmend-audit", daemon=False).start()

    def flush(self) -> None:
        """Write what is waiting. If the store is down, it waits on."""
        with self._writing:
            with self._lock:
                taken, self._waiting = self._waiting, Counter()
                if self._dropped:
                    taken[time.time(), "limit", "audit_dropped", "", "", "", False, None] = self._dropped
                    self._dropped = 0
            if not taken:
                return
            try:
                with self._ledger.transaction() as transaction:
                    transaction.add_events((*record[:-1], count, record[-1]) for record, count in taken.items())
                self._failure = ""
            except StoreError as error:
                if str(error) != self._failure:
                    _log.error("audit records are waiting in memory: %s", error)
                self._failure = str(error)
                with self._lock:
                    for record, count in taken.items():
                        self._put(record, count)

    def _put(self, record: Record, count: int) -> None:
        if len(self._waiting) < MAX_WAITING or record in self._waiting:
            self._waiting[record] += count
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
                    self._has_writer = False
                    return


_batches: dict[Any, Batch] = {}


def batch_for(ledger: "Ledger", policy: AuditPolicy) -> Batch:
    """One for each store and window, as a server may wrap a new client for every request."""
    key = ledger.database, policy.flush_after, policy.retention_days
    return _batches.get(key) or _batches.setdefault(key, Batch(ledger, policy.flush_after))
