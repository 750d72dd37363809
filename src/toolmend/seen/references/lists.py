"""A list as the user saw it. That is the assistant's, which may be sorted or narrowed, and seldom the tool's."""

from collections.abc import Sequence

from msgspec import Struct

from toolmend.core.conversation import Conversation, Message
from toolmend.core.patterns import LazyPattern
from toolmend.core.values import leaves
from toolmend.languages import patterns
from toolmend.reading import decoded
from toolmend.seen.tables import LONGEST_TEXT, Column, Table, tables_in
from toolmend.text.clauses import sentences
from toolmend.text.numbers import numbers_in
from toolmend.text.words import lowered

SORTING = LazyPattern(patterns(lambda one: one.references.SORTING))

_ENTRY = LazyPattern(r"(?m)^([ \t]*)(?:[*#]*\s?[(（]?(\d{1,3})(?:\.(?!\d)|[)）、．])|[-*•·]\s|\|(?: *\d\d? *\|)?)(.*)")
_TABLE_HEAD = LazyPattern(r"(?m)^\|.*\n\|[-:| ]+$")
_DATED = LazyPattern(r"\d{4}[-/]\d\d[-/]\d\d|1\d{9}(?:\d{3})?$")
_SHORT_REPLY = 120


class Listing(Struct, frozen=True):
    orders: Sequence[Sequence[int]] = ()
    """Each order in which the user may be counting the rows, the likeliest first. Empty if that cannot be told."""
    lines: Sequence[tuple[int, str]] = ()
    """The assistant's own words for each row, which may translate it."""


def listing_of(column: Column, conversation: Conversation) -> Listing:
    table, later = column.table, conversation.messages[column.at + 1 : conversation.turn_start]
    if table.merged or column.at > conversation.turn_start:
        return Listing()
    for at, message in reversed(list(enumerate(later))):
        if message.is_result and any(len(one.rows) > 1 for one in tables_in(message.text)):
            return Listing()
        if message.role == "assistant" and (shown := _shown(column, message.text[:LONGEST_TEXT], later[:at])):
            return shown
    # No rows were listed, so the application showed the result itself, unless the model is offering them one by one.
    replies = [message.text for message in later if message.role == "assistant" and message.text]
    is_silent = not replies or (len(replies[0]) <= _SHORT_REPLY and not _picks_rows(table, replies[0]))
    is_asked_again = len(replies) > 1 and asks(replies[-1])
    return Listing([range(len(table.rows))] if is_silent and not is_asked_again else ())


def rows_at(rank: int, column: Column, conversation: Conversation) -> list[int]:
    """The rows that an ordinal may mean, the likeliest first. "The last" is also the newest, "the first" the oldest."""
    orders = listing_of(column, conversation).orders
    rows = [order[rank - 1 if rank > 0 else rank] for order in orders if abs(rank) <= len(order)]
    for key in column.table.keys if rows and abs(rank) == 1 else ():
        cells = [str(column.table.rows[row].get(key)) for row in orders[0]]
        if all(map(_DATED.match, cells)) and cells.count(extreme := (min if rank == 1 else max)(cells)) == 1:
            rows.append(orders[0][cells.index(extreme)])
    return list(dict.fromkeys(rows))


def asks(reply: str) -> bool:
    return "?" in reply or "？" in reply


def _shown(column: Column, text: str, before: Sequence[Message]) -> Listing | None:
    """None if `text` lists nothing."""
    table, entries = column.table, _ENTRY.findall(_TABLE_HEAD.sub("", text))
    entries = [entry for entry in entries if entry[0] == entries[0][0]]
    if len(entries) > 1:
        numbers = [int(number) for _, number, _ in entries if number]
        is_one_list = len(entries) <= len(table.rows) and numbers in ([], [*range(1, len(entries) + 1)])
        return _line_by_line(table, [line for _, _, line in entries]) if is_one_list else Listing()
    named = table.rows_in(text)
    if len(set(named)) < 2:
        return None
    # In prose the list may be one sentence among others, and a row that was just dealt with is no longer part of it.
    parts = [table.rows_in(text[start:end]) for start, end in sentences(text)]
    sent = {str(value) for one in before for call in one.calls for _, value in leaves(decoded(call.arguments))}
    left = [row for row in named if str(column.value(row)) not in sent]
    readings = (list(dict.fromkeys(rows)) for rows in (*reversed(parts), named, left))
    return Listing([order for order in readings if len(order) > 1])


def _line_by_line(table: Table, lines: list[str]) -> Listing:
    """Each line must be about a row of its own."""
    rows: dict[int, str] = {}
    for line in lines:
        if (row := table.best_row(line)) is None or row in rows:
            return Listing()
        rows[row] = line
    return Listing([list(rows)], list(rows.items()))


def _picks_rows(table: Table, reply: str) -> bool:
    """Whether a reply names, sorts or counts only some of the rows, or lists them in words that are not theirs."""
    counts, size = [number.value for number in numbers_in(reply)], len(table.rows)
    is_fewer = size not in counts and any(1 < count < size for count in counts)
    is_list = "、" in reply or reply.count(",") > 1
    return is_fewer or is_list or bool(table.rows_in(reply) or SORTING.search(lowered(reply)))
