"""SQLite, in a file or in memory.

What is deleted is overwritten with zeros, but the write-ahead log keeps the older pages until `purge` empties it.
"""

import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from sqlalchemy import Connection, Engine, StaticPool, create_engine
from sqlalchemy.exc import OperationalError, SQLAlchemyError

from toolmend.store.errors import StoreError

MEMORY_PAGES = 65_536
"""256 MiB."""

_PURGE_WAIT, _PURGE_AGAIN = 0.05, 0.5
"""Seconds. A purge that waits for a reader, such as a report, holds up every writer, so it soon gives way."""


class Sqlite:
    """One connection that threads take in turns, as SQLite has one writer anyway."""

    def __init__(self, path: Path | None, patience: float) -> None:
        self._path, self._patience = path, patience
        self._has_written = False
        self._next_purge: threading.Timer | None = None
        self._inode: int | None = None
        self._lock = threading.RLock()
        self._engine = self._new_engine()

    @contextmanager
    def connect(self, *, for_report: bool) -> Iterator[Connection]:
        if not self._lock.acquire(timeout=self._patience):
            raise StoreError("it is busy")
        try:
            if self._path:
                self._check_file(self._path, create=not for_report)
            with self._engine.connect() as connection:
                yield connection
        finally:
            self._lock.release()

    def begin(self, connection: Connection, *, write: bool) -> None:
        self._has_written |= write
        connection.exec_driver_sql("BEGIN IMMEDIATE" if write else "BEGIN")

    def lock_for_migration(self, connection: Connection) -> None:
        # When several processes open a new file at once, SQLite fails this statement instead of waiting.
        deadline = time.monotonic() + self._patience
        while True:
            try:
                connection.exec_driver_sql("PRAGMA journal_mode = WAL").all()
                break
            except OperationalError as error:
                if "locked" not in str(error) or time.monotonic() > deadline:
                    raise
                time.sleep(0.01)
        self.begin(connection, write=True)

    def purge(self) -> None:
        """Empty the log now, or as soon as no other process reads from it."""
        if self._path and not self._checkpoint(_PURGE_WAIT):
            if self._next_purge:
                self._next_purge.cancel()
            self._next_purge = timer = threading.Timer(_PURGE_AGAIN, self.purge)
            timer.daemon = True
            with suppress(RuntimeError):  # With no thread to spare, it is left to the next purge or to `close`.
                timer.start()

    def close(self) -> None:
        if self._path:
            with self._lock:
                if self._has_written:
                    self._checkpoint(self._patience)
                self._engine.dispose()
                self._has_written = False

    def _checkpoint(self, seconds: float) -> bool:
        """Move the log into the database file. False if it is worth another try."""
        try:
            with self.connect(for_report=True) as connection:
                connection.exec_driver_sql(f"PRAGMA busy_timeout = {seconds * 1000:.0f}")
                try:
                    return not connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar()
                finally:
                    connection.exec_driver_sql(f"PRAGMA busy_timeout = {self._patience * 1000:.0f}")
        except (SQLAlchemyError, sqlite3.Error, OSError, StoreError):
            return not (self._path and self._path.exists())

    def before_fork(self) -> None:
        # SQLite's locks belong to a process, so a connection that crosses a fork can corrupt the file.
        self._lock.acquire()
        if self._path:
            self._engine.dispose()

    def after_fork(self, *, child: bool) -> None:
        if not child:
            self._lock.release()
            return
        # In memory, a child that kept its copy of an approval could run it a second time.
        self._lock, self._engine, self._next_purge = threading.RLock(), self._new_engine(), None

    def _new_engine(self) -> Engine:
        return create_engine("sqlite://", creator=self._connect, poolclass=StaticPool, hide_parameters=True)

    def _connect(self) -> sqlite3.Connection:
        place = f"{self._path.as_uri()}?mode=rw" if self._path else ":memory:"
        connection = sqlite3.connect(
            place, timeout=self._patience, isolation_level=None, check_same_thread=False, uri=True
        )
        connection.execute("PRAGMA secure_delete = ON")
        connection.execute("PRAGMA synchronous = FULL")
        if not self._path:
            connection.execute(f"PRAGMA max_page_count = {MEMORY_PAGES}")
        return connection

    def _check_file(self, path: Path, *, create: bool) -> None:
        """SQLite would go on writing to a deleted file, where no other process can see a claim."""
        if self._inode is None and create and not path.exists():
            path.parent.mkdir(0o700, parents=True, exist_ok=True)
            path.touch(0o600)  # SQLite gives its journal files the same mode.
        try:
            inode = path.stat().st_ino
        except FileNotFoundError:
            self._engine.dispose()
            raise StoreError("there is no such file" if self._inode is None else "its file has vanished") from None
        if inode != self._inode:
            self._engine.dispose()
            self._inode = inode
