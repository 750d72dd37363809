"""Every statement that changes a store. What must happen at most once is a conditional UPDATE."""

import secrets
import time
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from importlib import import_module
from typing import Any

from msgspec import structs
from sqlalchemy import Connection, Row, UpdateBase, bindparam, func, literal, select

from toolmend.core.event import Event, Trace
from toolmend.store.database import open_database
from toolmend.store.tables import additions, approvals, conversations, events
from toolmend.store.writer import EventRow

PENDING = "pending"

MEMORY_APPROVALS = 10_000
MEMORY_BYTES = 64 * 2**20
_PROBE_BYTES = 8192
_PRUNE_EVERY = 600
_PRUNE_ROWS = 100_000
_PRUNING = int.from_bytes(b"tm-prune")

# Building a statement costs more than running it, and these run while a lock is held.
_FIND = select(approvals).where(approvals.c.id == bindparam("id"), approvals.c.owner == bindparam("owner"))
_MOVE = approvals.update().where(approvals.c.id == bindparam("which"), approvals.c.state == bindparam("source"))
_ADD_APPROVAL = approvals.insert()
_EVENT_COLUMNS = (*EventRow._fields, "count")


def step_events(step: str, model: str, tools: str, trace: Trace) -> list[Event]:
    """One for each of an approval's tools."""
    about = {"time": time.time(), **structs.asdict(trace)}
    return [Event("approval", str(step), model, tool, **about) for tool in tools.split("\n")]


class Ledger:
    def __init__(self, url: str | None, retention_days: float) -> None:
        self.database = open_database(url)
        self._retention = retention_days * 86400

    def check(self) -> None:
        """Writes as much as an approval does and takes it back, which a store that is full or read-only refuses."""
        with self.transaction() as transaction:
            transaction.probe()

    @contextmanager
    def transaction(self, *, write: bool = True) -> Iterator["Transaction"]:
        database = self.database
        with database.transaction(write=write) as connection:
            transaction = Transaction(connection, in_memory=database.in_memory)
            if write and transaction.now >= database.prune_at:
                database.prune_at = transaction.now + _PRUNE_EVERY
                if transaction.prune(transaction.now - self._retention):
                    database.prune_at = 0
            yield transaction
        if transaction.has_erased:
            database.purge()


class Transaction:
    def __init__(self, connection: Connection, *, in_memory: bool) -> None:
        self._execute, self._execute_plain = connection.execute, connection.exec_driver_sql
        self._dialect = connection.dialect.name
        self._in_memory = in_memory
        self.now = time.time()
        self.has_erased = False
        """Whether values were removed that must not stay in the store's files."""

    def add_events(self, counts: Mapping[EventRow, int]) -> None:
        """In memory, no report could read them."""
        if counts and not self._in_memory:
            # Every call adds a few, and SQLAlchemy would take twice as long over a row as the database does.
            marks = ", ".join(["?" if self._dialect == "sqlite" else "%s"] * len(_EVENT_COLUMNS))
            insert = f"INSERT INTO {events.name} ({', '.join(_EVENT_COLUMNS)}) VALUES ({marks})"
            self._execute_plain(insert, [(*row, count) for row, count in counts.items()])

    def add_approval(self, **columns: Any) -> None:
        if self._in_memory:
            self._make_room()
        self._execute(_ADD_APPROVAL, columns | {"state": PENDING, "time": self.now})

    def probe(self) -> None:
        unused = secrets.token_hex(16)
        self.add_approval(id=unused, owner="", expires=0, model="", tools="", body=bytes(_PROBE_BYTES))
        self._execute(approvals.delete().where(approvals.c.id == unused))

    def approval(self, approval_id: str, owner: str) -> Row[Any] | None:
        return self._execute(_FIND, {"id": approval_id, "owner": owner}).first()

    def forget_approvals(self, owner: str) -> list[Event]:
        """Erase what the owner's approvals hold. Those that were pending are withdrawn."""
        waiting = self._execute(select(approvals).where(approvals.c.owner == owner, approvals.c.state == PENDING)).all()
        withdrawals = [event for row in waiting for event in self.move(row, "withdrawn")]
        self._erase(approvals.update().where(approvals.c.owner == owner).values(body=b""))
        return withdrawals

    def move(self, row: Row[Any], state: str, body: bytes = b"", trace: Trace | None = None) -> list[Event]:
        """Change an approval's state, and record that. Returns no event if it is no longer as `row` has it."""
        trace = trace or Trace(row.request, row.conversation)
        change = {"which": row.id, "source": row.state, "state": state, "body": body, "time": self.now}
        if not self._execute(_MOVE, change | structs.asdict(trace)).rowcount:
            return []
        self.has_erased |= row.state == PENDING
        return self.add_step(state, row.model, row.tools, trace)

    def add_step(self, step: str, model: str, tools: str, trace: Trace) -> list[Event]:
        recorded = step_events(step, model, tools, trace)
        self.add_events(Counter(map(EventRow.of, recorded)))
        return recorded

    def conversation_version(self, owner: str) -> str:
        return self._execute(select(conversations.c.version).where(conversations.c.owner == owner)).scalar() or ""

    def conversation(self, owner: str) -> tuple[str, bytes]:
        """Its version and its body. One statement reads both, so that no other writer can come between."""
        first = select(literal(-1).label("start"), conversations.c.body, conversations.c.version)
        later = select(additions.c.start, additions.c.body, literal("")).where(additions.c.owner == owner)
        rows = self._execute(first.where(conversations.c.owner == owner).union_all(later).order_by("start")).all()
        return rows[0].version if rows else "", b"".join(row.body for row in rows)

    def save_conversation(self, owner: str, body: bytes, version: str, after: str) -> bool:
        """False if the store has a version other than `after`."""
        values: Mapping[str, Any] = {"version": version, "time": self.now, "body": body}
        insert = import_module(f"sqlalchemy.dialects.{self._dialect}").insert(conversations)
        upsert = insert.values(owner=owner, **values).on_conflict_do_update(
            index_elements=[conversations.c.owner], set_=values, where=conversations.c.version == after
        )
        if is_saved := bool(self._execute(upsert, execution_options={"preserve_rowcount": True}).rowcount):
            self._execute(additions.delete().where(additions.c.owner == owner))
        return is_saved

    def extend_conversation(self, owner: str, start: int, body: bytes, version: str, after: str) -> bool:
        """False unless the store has the version `after`."""
        current = conversations.update().where(conversations.c.owner == owner, conversations.c.version == after)
        is_saved = bool(self._execute(current.values(version=version, time=self.now)).rowcount)
        if is_saved and body:
            self._execute(additions.insert().values(owner=owner, start=start, body=body))
        return is_saved

    def forget_conversation(self, owner: str) -> None:
        for table in conversations, additions:
            self._erase(table.delete().where(table.c.owner == owner))

    def prune(self, before: float) -> bool:
        """Delete what is past retention. True if there is more: a backlog goes in parts, so that none waits long."""
        if (
            self._dialect == "postgresql"
            and not self._execute(select(func.pg_try_advisory_xact_lock(_PRUNING))).scalar()
        ):
            return False
        lapsed = select(*approvals.c["id", "state", "model", "tools", "request", "conversation"]).where(
            approvals.c.state == PENDING, approvals.c.expires <= self.now
        )
        for row in self._execute(lapsed).all():
            self.move(row, "expired")
        self._erase(approvals.delete().where(approvals.c.time < before, approvals.c.state != PENDING))
        if self._erase(conversations.delete().where(conversations.c.time < before)):
            self._execute(additions.delete().where(additions.c.owner.not_in(select(conversations.c.owner))))
        oldest = select(events.c.time).where(events.c.time < before).order_by(events.c.time)
        edge = self._execute(oldest.offset(_PRUNE_ROWS).limit(1)).scalar()
        self._erase(events.delete().where(events.c.time < before if edge is None else events.c.time <= edge))
        return edge is not None

    def _erase(self, statement: UpdateBase) -> bool:
        is_done = bool(self._execute(statement).rowcount)
        self.has_erased |= is_done
        return is_done

    def _make_room(self) -> None:
        """Drop the oldest approvals, settled ones first. One that is gone is refused, so none can run twice."""
        usage = select(func.count(), func.total(func.length(approvals.c.body)))
        count, size = self._execute(usage).one()
        while count >= MEMORY_APPROVALS or size > MEMORY_BYTES:
            oldest = select(approvals.c.id).order_by(approvals.c.state == PENDING, approvals.c.time)
            self._execute(approvals.delete().where(approvals.c.id.in_(oldest.limit(count // 8 + 1))))
            count, size = self._execute(usage).one()
