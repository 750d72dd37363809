"""Transactions on memory, SQLite or PostgreSQL. Every way in which one can fail is a `StoreError`, within seconds."""

import atexit
import os
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from sqlalchemy import URL, Connection, make_url
from sqlalchemy.exc import ArgumentError, SQLAlchemyError

from toolmend.core.errors import DefinitionError, MissingExtra
from toolmend.store import tables
from toolmend.store.errors import StoreError
from toolmend.store.sqlite import Sqlite

if TYPE_CHECKING:
    from toolmend.store.postgres import Postgres

PATIENCE = 5
"""Seconds to wait for a connection or a lock."""


class Database:
    """It connects on first use and again after a failure, so a store that comes back is used again."""

    def __init__(self, url: URL) -> None:
        self._url = url
        self.name = url.set(query={}).render_as_string(hide_password=True)
        self.in_memory = False
        self.prune_at = 0.0
        self._backend: Sqlite | Postgres
        if url.get_backend_name() == "sqlite":
            self.in_memory = url.database in (None, "", ":memory:")
            self._backend = Sqlite(None if self.in_memory else Path(str(url.database)), PATIENCE)
        else:
            self._backend = _postgres(url)
        atexit.register(self.close)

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

    def purge(self) -> None:
        """After a transaction that erased values: remove the copies that the database keeps for itself."""
        self._backend.purge()

    def close(self) -> None:
        self._backend.close()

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
