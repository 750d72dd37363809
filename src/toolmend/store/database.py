"""Transactions on memory, SQLite or PostgreSQL. Every way in which one can fail is a `StoreError`, within seconds."""

import os
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from sqlalchemy import URL, Connection, Engine, StaticPool, create_engine, make_url
from sqlalchemy.exc import ArgumentError, OperationalError, SQLAlchemyError

from toolmend.core.errors import DefinitionError, MissingExtra
from toolmend.store import tables
from toolmend.store.errors import StoreError

if TYPE_CHECKING:
    from toolmend.store.postgres import Postgres

PATIENCE = 5
"""Seconds to wait for a connection or a lock."""

MEMORY_PAGES = 65_536
"""256 MiB."""


class Database:
    """It connects on first use and again after a failure, so a store that comes back is used again."""

    def __init__(self, url: URL) -> None:
        self._url = url
        self.name = url.set(query={}).render_as_string(hide_password=True)
        self.in_memory = False
        self.prune_at = 0.0
        self._backend: _Sqlite | Postgres
        if url.get_backend_name() == "sqlite":
            self.in_memory = url.database in (None, "", ":memory:")
            self._backend = _Sqlite(None if self.in_memory else Path(str(url.database)))
        else:
            self._backend = _postgres(url)

    @contextmanager
    def transaction(self, *, write: bool) -> Iterator[Connection]:
        """Durable once it ends. The format is read in each, since a newer replica may have moved it on."""
        with self._failures(), self._backend.connect(for_report=False) as connection:
            if not connection.info.get("migrated"):
                self._migrate(connection)
            self._backend.begin(connection, write=write)
            tables.readable_format(connection)
            yield connection
            connection.commit()

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """For a report: it creates and changes nothing."""
        with self._failures(), self._backend.connect(for_report=True) as connection:
            if not tables.format_of(connection):
                raise StoreError("it holds no toolmend records")
            yield connection

    def _migrate(self, connection: Connection) -> None:
        if tables.format_of(connection) < len(tables.MIGRATIONS):
            connection.rollback()
            self._backend.lock_for_migration(connection)
            tables.migrate(connection)
        connection.commit()
        connection.info["migrated"] = True

    @contextmanager
    def _failures(self) -> Iterator[None]:
        try:
            yield
        except (SQLAlchemyError, sqlite3.Error, OSError, StoreError) as error:
            # Past its first line, a driver's message quotes the row.
            reason = str(getattr(error, "orig", None) or error).partition("\n")[0]
            if self._url.password:
                reason = reason.replace(self._url.password, "***")
            raise StoreError(f"the store {self.name} cannot be used: {reason}") from None


class _Sqlite:
    """One connection that threads take in turns, as SQLite has one writer anyway."""

    def __init__(self, path: Path | None) -> None:
        self._path = path
        self._inode: int | None = None
        self._lock = threading.RLock()
        self._engine = self._new_engine()

    @contextmanager
    def connect(self, *, for_report: bool) -> Iterator[Connection]:
        if not self._lock.acquire(timeout=PATIENCE):
            raise StoreError("it is busy")
        try:
            if self._path:
                self._check_file(self._path, create=not for_report)
            with self._engine.connect() as connection:
                yield connection
        finally:
            self._lock.release()

    def begin(self, connection: Connection, *, write: bool) -> None:
        connection.exec_driver_sql("BEGIN IMMEDIATE" if write else "BEGIN")

    def lock_for_migration(self, connection: Connection) -> None:
        # When several processes open a new file at once, SQLite fails this statement instead of waiting.
        deadline = time.monotonic() + PATIENCE
        while True:
            try:
                connection.exec_driver_sql("PRAGMA journal_mode = WAL").all()
                break
            except OperationalError as error:
                if "locked" not in str(error) or time.monotonic() > deadline:
                    raise
                time.sleep(0.01)
        self.begin(connection, write=True)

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
        self._lock, self._engine = threading.RLock(), self._new_engine()

    def _new_engine(self) -> Engine:
        return create_engine("sqlite://", creator=self._connect, poolclass=StaticPool, hide_parameters=True)

    def _connect(self) -> sqlite3.Connection:
        place = f"{self._path.as_uri()}?mode=rw" if self._path else ":memory:"
        connection = sqlite3.connect(place, timeout=PATIENCE, isolation_level=None, check_same_thread=False, uri=True)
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


def _postgres(url: URL) -> "Postgres":
    try:
        from toolmend.store.postgres import Postgres
    except ImportError:
        raise MissingExtra("A PostgreSQL store", "postgres") from None
    return Postgres(url, PATIENCE)


def open_database(url: str | None) -> Database:
    """The process has one `Database` for each URL."""
    try:
        parsed = make_url(url or "sqlite://")
    except (ArgumentError, ValueError):
        parsed = URL.create("unknown")
    backend = parsed.get_backend_name()
    # With a slash too few, the file's name is read as a host, and the store would be in memory or elsewhere.
    has_bad_host = bool(parsed.host or parsed.username) if backend == "sqlite" else "@" in (parsed.host or "")
    if backend not in ("sqlite", "postgresql", "postgres") or has_bad_host:
        raise DefinitionError("store: expected sqlite:///FILE or postgresql://USER:PASSWORD@HOST/NAME, percent-encoded")
    if backend == "sqlite" and parsed.database not in (None, "", ":memory:"):
        parsed = parsed.set(database=str(Path(str(parsed.database)).expanduser().absolute()))
    with _opening:
        if parsed not in _open:
            _open[parsed] = Database(parsed)
        return _open[parsed]


_open: dict[URL, Database] = {}
_opening = threading.Lock()


def _before_fork() -> None:
    _opening.acquire()
    for database in _open.values():
        database._backend.before_fork()


def _after_fork(*, child: bool) -> None:
    for database in _open.values():
        database._backend.after_fork(child=child)
    _opening.release()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_before_fork,
        after_in_parent=lambda: _after_fork(child=False),
        after_in_child=lambda: _after_fork(child=True),
    )
