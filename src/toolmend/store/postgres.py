"""PostgreSQL, with a limit on every wait. libpq has none for a server that keeps its socket open and says nothing."""

import math
import time
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from typing import Any

import psycopg
from sqlalchemy import URL, Connection, create_engine, event, func, select

REPORT_TIME = 300
"""Seconds for one query of a report."""


class Postgres:
    def __init__(self, url: URL, patience: float) -> None:
        # Longer than the wait for a lock, which the server ends by itself and with a better message.
        self._patience, self._silence = patience, patience * 2
        defaults = {"connect_timeout": math.ceil(patience), "client_encoding": "utf8"}
        self._engine = create_engine(
            url.set(drivername="postgresql+psycopg"),
            connect_args={key: value for key, value in defaults.items() if key not in url.query},
            isolation_level="READ COMMITTED",
            hide_parameters=True,
            pool_pre_ping=True,
            pool_timeout=patience,
        )
        event.listen(self._engine, "do_connect", self._open)

    @contextmanager
    def connect(self, *, for_report: bool) -> Iterator[Connection]:
        with self._engine.connect() as connection:
            driver: Any = connection.connection.driver_connection
            driver.silence = REPORT_TIME if for_report else self._silence
            try:
                yield connection
            finally:
                driver.silence = self._silence

    def begin(self, connection: Connection, *, write: bool) -> None:
        # Local to the transaction, so that they hold behind a pooler. The second frees the rows of a frozen replica.
        connection.exec_driver_sql(
            f"SET LOCAL lock_timeout = '{self._patience}s'; SET LOCAL idle_in_transaction_session_timeout = '60s'"
        )

    def lock_for_migration(self, connection: Connection) -> None:
        self.begin(connection, write=True)
        connection.execute(select(func.pg_advisory_xact_lock(int.from_bytes(b"toolmend"))))

    def purge(self) -> None:
        """Dead rows and the log are the server's to remove, by its vacuum and checkpoints."""

    def close(self) -> None:
        self._engine.dispose()

    def before_fork(self) -> None:
        pass

    def after_fork(self, *, child: bool) -> None:
        if child:
            self._engine.dispose(close=False)

    def _open(self, dialect: Any, record: Any, arguments: Any, options: Any) -> "_Impatient":
        connection = _Impatient.connect(*arguments, **options)
        connection.silence = self._silence
        return connection


class _Impatient(psycopg.Connection[Any]):
    silence: float = REPORT_TIME
    """Seconds without a byte from the server, after which the connection is given up."""

    def wait(self, gen: Any, *arguments: Any, **options: Any) -> Any:
        return super().wait(self._timed(gen), *arguments, **options)

    def _timed(self, steps: Generator[Any, Any, Any]) -> Generator[Any, Any, Any]:
        """psycopg resumes `steps` several times a second, with nothing if the socket is not ready."""
        ready, heard = None, time.monotonic()
        try:
            while time.monotonic() - heard < self.silence:
                if ready := (yield steps.send(ready)):
                    heard = time.monotonic()
        except StopIteration as end:
            return end.value
        self.close()
        raise psycopg.OperationalError(f"it has not answered for {self.silence:g} s")
