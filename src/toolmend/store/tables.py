"""The format of a store, and the steps that lead to it. JSON is kept as text, since JSONB refuses `\\u0000`."""

from collections.abc import Callable

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Connection,
    Double,
    FromClause,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    func,
    inspect,
    literal,
    select,
)
from sqlalchemy.schema import CreateColumn

from toolmend.store.errors import StoreError

_TRACE = ("request", "conversation")
_metadata = MetaData()


def _trace_columns() -> list[Column[str]]:
    return [Column(name, Text, nullable=False, server_default="") for name in _TRACE]


formats = Table("toolmend_format", _metadata, Column("version", Integer, primary_key=True, autoincrement=False))

approvals = Table(
    "toolmend_approvals",
    _metadata,
    Column("id", Text, primary_key=True),
    Column("owner", Text, nullable=False, index=True),
    Column("state", Text, nullable=False),
    Column("time", Double, nullable=False, index=True),
    Column("expires", Double, nullable=False),
    Column("model", Text, nullable=False),
    Column("tools", Text, nullable=False),
    # The calls while it is pending, their outcome when it is done, and otherwise empty.
    Column("body", LargeBinary, nullable=False),
    # Of the latest step, for a step that no request causes, such as an expiry.
    *_trace_columns(),
)

conversations = Table(
    "toolmend_conversations",
    _metadata,
    Column("owner", Text, primary_key=True),
    Column("version", Text, nullable=False),
    Column("time", Double, nullable=False, index=True),
    Column("body", LargeBinary, nullable=False),
)

# What was added to a conversation's body, so that a turn writes only its own messages.
additions = Table(
    "toolmend_additions",
    _metadata,
    Column("owner", Text, primary_key=True),
    # The number of characters before it.
    Column("start", BigInteger, primary_key=True, autoincrement=False),
    Column("body", LargeBinary, nullable=False),
)

events = Table(
    "toolmend_events",
    _metadata,
    Column("time", Double, nullable=False, index=True),
    Column("kind", Text, nullable=False),
    Column("code", Text, nullable=False),
    Column("model", Text, nullable=False),
    Column("tool", Text, nullable=False),
    Column("path", Text, nullable=False),
    Column("shadow", Boolean, nullable=False),
    Column("count", BigInteger, nullable=False),
    Column("detail", Text),
    *_trace_columns(),
)


def _to_format_2(connection: Connection) -> None:
    """A new store has it all already, since the first step creates today's tables."""
    additions.create(connection, checkfirst=True)
    for table in approvals, events:
        present = {column["name"] for column in inspect(connection).get_columns(table.name)}
        for column in (table.c[name] for name in _TRACE if name not in present):
            connection.exec_driver_sql(f"ALTER TABLE {table.name} ADD {CreateColumn(column).compile(connection)}")


def readable_events(connection: Connection) -> FromClause:
    """For a report, which migrates nothing: older processes may still be writing."""
    if readable_format(connection) > 1:
        return events
    return select(*(literal("").label(one.name) if one.name in _TRACE else one for one in events.c)).subquery()


MIGRATIONS: list[Callable[[Connection], None]] = [_metadata.create_all, _to_format_2]
"""Step n leads from format n to format n + 1."""


def format_of(connection: Connection) -> int:
    """The store's format, 0 if it has none. A newer one is refused."""
    return readable_format(connection) if inspect(connection).has_table(formats.name) else 0


def readable_format(connection: Connection) -> int:
    version: int = connection.scalar(_VERSION) or 0
    if version > len(MIGRATIONS):
        raise StoreError(f"its format is {version}, and this toolmend knows only {len(MIGRATIONS)}: upgrade toolmend")
    return version


def migrate(connection: Connection) -> None:
    """Bring the store up to date. The caller holds the lock for it, and commits."""
    version = format_of(connection)
    for number, step in enumerate(MIGRATIONS[version:], version + 1):
        step(connection)
        connection.execute(formats.insert().values(version=number))


_VERSION = select(func.max(formats.c.version))
