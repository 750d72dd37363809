"""A report from a store. The database does the adding, so time and memory here follow the number of groups."""

import json
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import BigInteger, ColumnElement, Connection, FromClause, cast, func, select

from toolmend.core.policy import Policy
from toolmend.core.values import text_of
from toolmend.store.database import open_database
from toolmend.store.summary import EXAMPLES, Example, Group, Report, Sums, TrailEvent, step_for, summarise
from toolmend.store.tables import readable_events

MAX_TRAIL = 1000


def make_report(
    url: str, since: float = 0, policy: Policy | None = None, request: str = "", conversations: Sequence[str] = ()
) -> Report:
    """With a `request` or `conversations`, it covers only their events, and lists them too."""
    with open_database(url).reading() as connection:
        events = readable_events(connection)
        chosen = [events.c.request == request] if request else []
        chosen += [events.c.conversation.in_(conversations)] if conversations else []
        ends = (select(end(events.c.time)).where(events.c.time >= since, *chosen) for end in (func.min, func.max))
        first, last = map(connection.scalar, ends)
        # Bounded above too, so that every query sees the same records while others are being written.
        within = [events.c.time.between(first or 0, last or -1), *chosen]
        keys = events.c["kind", "code", "model", "tool", "path", "shadow"]
        groups = connection.execute(select(*keys, _total(events)).where(*within).group_by(*keys))
        sums = Sums(first=first, last=last)
        sums.groups.update({Group(*key): count for *key, count in groups})
        sums.outcomes_at.update(_outcomes_at(connection, events, within, step_for(sums)))
        for example in _examples(connection, events, within):
            sums.add_example(example)
        trail = _trail(connection, events, within) if chosen else []
    return summarise(sums, policy or Policy(), trail)


def _total(events: FromClause) -> ColumnElement[int]:
    return cast(func.sum(events.c["count"]), BigInteger)


def _outcomes_at(connection: Connection, events: FromClause, within: list[Any], step: int) -> dict[Any, int]:
    # A cast to an integer truncates in SQLite, which may lack `floor`, and rounds in PostgreSQL.
    seconds = events.c.time if connection.dialect.name == "sqlite" else func.floor(events.c.time)
    bar = (cast(seconds, BigInteger) // step).label("bar")
    query = select(bar, events.c.code, _total(events)).where(*within, events.c.kind == "call")
    rows = connection.execute(query.group_by(bar, events.c.code))
    return {(number * step, outcome): count for number, outcome, count in rows}


def _examples(connection: Connection, events: FromClause, within: list[Any]) -> list[Example]:
    """The latest of each code and tool, among the records that hold values."""
    age = func.row_number().over(partition_by=[events.c.code, events.c.tool], order_by=events.c.time.desc())
    ranked = select(events, age.label("age")).where(*within, events.c.detail.is_not(None)).subquery()
    rows = connection.execute(select(ranked).where(ranked.c.age <= EXAMPLES).order_by(ranked.c.age, ranked.c.tool))
    return [_example(row, json.loads(row.detail)) for row in rows]


def _example(row: Any, detail: dict[str, Any]) -> Example:
    reason = detail.get("reason", "")
    values = {key: text_of(detail[key]) for key in ("evidence", "before", "after", "options") if key in detail}
    untold = ", ".join(f"{key}: {text}" for key, text in values.items() if text.strip("[]") not in reason)
    return Example(
        row.code,
        row.tool,
        "observed" if row.kind == "observed" else detail.get("fate", ""),
        row.shadow,
        source=row.request,
        conversation=row.conversation,
        model=row.model,
        words=detail.get("words", ""),
        call=f"{row.tool} {text_of(detail['arguments'])}" if "arguments" in detail else "",
        evidence=f"{reason} ({untold})".strip() if untold else reason,
    )


def _trail(connection: Connection, events: FromClause, within: list[Any]) -> list[TrailEvent]:
    columns = events.c[TrailEvent.__struct_fields__]
    rows = connection.execute(select(*columns).where(*within).order_by(events.c.time).limit(MAX_TRAIL))
    return [TrailEvent(datetime.fromtimestamp(time, UTC), *rest) for time, *rest in rows]
