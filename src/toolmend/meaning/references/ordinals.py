"""Which row "the second one" is. The user counts in the list that they saw, which is the assistant's."""

import re
from collections.abc import Sequence

from msgspec import Struct

from toolmend.core.conversation import Message
from toolmend.core.patterns import LazyPattern
from toolmend.meaning.numbers import numbers_in
from toolmend.meaning.references.cues import reorders
from toolmend.meaning.references.history import Column, History, Takes
from toolmend.meaning.references.tables import LONGEST_TEXT, TABLES, Table, mentioned

_ENTRY = LazyPattern(r"^([ \t]*)(?:[*#]*\s?[(（]?(\d{1,3})(?:\.(?!\d)|[)）、．])|[-*•·]\s|\|)(.*)", re.MULTILINE)
_TABLE_HEAD = LazyPattern(r"^\|.*\n\|[-:| ]+$", re.MULTILINE)
_INTERRUPTED = LazyPattern(r"^(?:[-*•·] |\|).*\n+(?![-*•·] |\|)\S.*\n+(?:[-*•·] |\|)", re.MULTILINE)
_OFFERS_CHOICE = LazyPattern(
    r"\bor\b|\b[1a][.)]\s|或|[还還]是|[1１][、）]|①|[:：].*[,，、;；]|,.*,|、", re.IGNORECASE | re.DOTALL
)
_SHORT_REPLY = 120


class Listing(Struct, frozen=True):
    column: Column
    order: Sequence[int]
    """The rows as the user saw them."""
    sure: bool

    def row(self, rank: int) -> int | None:
        return self.order[rank - 1 if rank > 0 else rank] if abs(rank) <= len(self.order) else None


def listing_before(history: History, takes: Takes) -> Listing | None:
    """The latest list of such values that the user can have seen, or None if its order cannot be told."""
    seen = [column for column in history.results(takes) if column.at < history.turn_start]
    lists = [one for one in seen if len(one.table.rows) > 1]
    latest = (one for one in lists if one.table is lists[0].table and len(one.values) == len(one.table.rows))
    if (column := next(latest, None)) is None or column.table.merged:
        return None
    table, later = column.table, history.messages[column.at + 1 : history.turn_start]
    rivals = any(one.table is not table and _same_round(history, one.at, column.at) for one in lists)
    for message in reversed(later):
        if message.role == "tool" and _has_list(message):
            return None
        if message.role == "assistant" and (shown := _shown(table, message.text)) is not None:
            return Listing(column, *shown) if shown[0] else None
    replies = [message.text for message in later if message.role == "assistant" and message.text]
    if rivals or any(reorders(message.text[:LONGEST_TEXT]) for message in later if message.role != "tool"):
        return None
    # With no list in the text, the application showed the result itself, or the model is offering rows one by one.
    is_silent = not replies or (len(replies[0]) <= _SHORT_REPLY and not _picks_rows(table, replies[0]))
    asked = [one.text for one in history.messages[: history.turn_start] if one.role == "user"]
    has_own_list = bool(asked) and len(set(mentioned(table.names, asked[-1]))) > 1
    return Listing(column, range(len(table.rows)), is_silent and not has_own_list)


def _picks_rows(table: Table, reply: str) -> bool:
    """Whether a reply is about some of the rows, by a detail or by a count such as "two are late"."""
    counts, size = numbers_in(reply.lower()), len(table.rows)
    return bool(mentioned(table.details, reply)) or (size not in counts and any(1 < one < size for one in counts))


def _shown(table: Table, text: str) -> tuple[Sequence[int], bool] | None:
    """The rows that `text` lists, and whether that is sure. No rows for a list of something else; None for no list."""
    if len(text) > LONGEST_TEXT:
        return (), False
    entries = _ENTRY.findall(_TABLE_HEAD.sub("", text))
    entries = [entry for entry in entries if entry[0] == entries[0][0]]
    if len(entries) > 1:
        rows = [_row_of(table, line) for _, _, line in entries]
        numbers = [int(number) for _, number, _ in entries if number]
        is_one_list = None not in rows and len(set(rows)) == len(rows) and numbers in ([], [*range(1, len(rows) + 1)])
        # Under a second heading, only numbers say whether the count goes on.
        is_sure = bool(numbers) or not _INTERRUPTED.search(text)
        return ([row for row in rows if row is not None], is_sure) if is_one_list else ((), False)
    for marks in (table.names, table.details):
        said = mentioned(marks, text)
        order = list(dict.fromkeys(said))
        if len(order) > 1:
            # A row that is mentioned again later may have been singled out before the list began.
            in_turn = order == list(dict.fromkeys(reversed(said)))[::-1]
            return (order, marks is table.names and len(order) == len(table.rows)) if in_turn else ((), False)
    return ((), False) if not said and _OFFERS_CHOICE.search(text[:1000]) else None


def _row_of(table: Table, line: str) -> int | None:
    line = re.sub(r"^\s*\d{1,2}\s*\|", "", line)
    for marks, short in ((table.names, False), (table.details, False), (table.names, True)):
        if rows := set(mentioned(marks, line, short=short)):
            return rows.pop() if len(rows) == 1 else None
    return None


def _has_list(message: Message) -> bool:
    if message.is_correction:
        return False
    tables = TABLES[message.text]
    is_json = bool(tables) and message.text.lstrip()[0] in "[{"
    return any(len(table.rows) > 1 for table in tables) or (not is_json and "\n" in message.text)


def _same_round(history: History, one: int, other: int) -> bool:
    return all(message.role != "user" for message in history.messages[min(one, other) : max(one, other)])
