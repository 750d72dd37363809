"""The format of a store, and the steps that lead to it. JSON is kept as text, since JSONB refuses `\\u0000`."""

from collections.abc import Callable

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Connection,
    Double,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    func,
    inspect,
    select,
)

from toolmend.store.errors import StoreError

_metadata = MetaData()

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
)


def _to_format_2(connection: Connection) -> None:
    additions.create(connection, checkfirst=True)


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
