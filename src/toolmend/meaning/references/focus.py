"""What "that one" or "there" is: whatever fits and was spoken of last, unless the talk has since moved on."""

import re
from collections.abc import Sequence
from itertools import islice
from typing import Any

from msgspec import Struct

from toolmend.core.conversation import Message
from toolmend.core.patterns import LazyPattern
from toolmend.meaning.references.cues import brings_more
from toolmend.meaning.references.history import Column, History
from toolmend.meaning.references.tables import LONGEST_TEXT, MOST_ROWS, mentioned

_NAME = LazyPattern(
    r"(?<=[a-z,] )[A-Z][a-z]+|(?<![A-Za-z0-9-])(?:[A-Za-z]+[-_]?\d[\w-]*|\d{4,})|[\"“「《][^\"”」》]+", re.ASCII
)
_CALENDAR = LazyPattern(r"(?:Jan|Feb|Mar|Apr|May|Ju[nl]|Aug|Sep|Oct|Nov|Dec)\w*|\w+day|20\d\d")
_MOST_COLUMNS, _MOST_CANDIDATES = 12, 50


class Candidate(Struct, frozen=True):
    value: Any
    column: Column

    @property
    def label(self) -> str:
        return self.column.table.label(self.column.values[self.value], self.column.key)


class Focus(Struct, frozen=True):
    candidates: Sequence[Candidate] = ()
    sure: bool = False
    """False if something else may have come up since."""


def focus(history: History, columns: Sequence[Column]) -> Focus:
    """The candidates among the values of `columns`."""
    columns = sorted(columns, key=lambda column: -column.at)[:_MOST_COLUMNS]
    marks = _marks(columns)
    sure = True
    for at in reversed(range(len(history.messages) if columns else 0)):
        message = history.messages[at]
        if here := [column for column in columns if _together(history, column.at, at)]:
            found = [Candidate(value, column) for column in here for value in islice(column.values, _MOST_CANDIDATES)]
        elif message.role in ("user", "assistant"):
            found = mentioned(marks, message.text)
            sure = sure and not _moves_on(message, history.messages[columns[0].at].text, marks)
        else:
            # A search that found nothing, or a result that we cannot read, may be what the user speaks of.
            sure = sure and (message.role == "system" or message.is_correction or _follows(history, at, columns))
            continue
        if found:
            distinct: dict[Any, Candidate] = {}
            for candidate in found:
                distinct.setdefault(str(candidate.value), candidate)
            return Focus([*distinct.values()], sure)
    return Focus()


def _marks(columns: Sequence[Column]) -> dict[str, Candidate]:
    marks: dict[str, Candidate] = {}
    for column in reversed(columns):
        table, key = column.table, column.key
        if len(table.rows) > 1:
            rows = ((mark, table.rows[index].get(key)) for mark, index in table.names.items())
            marks |= {mark: Candidate(value, column) for mark, value in rows if _is_in(value, column)}
        if len(column.values) <= MOST_ROWS:
            marks |= {str(value).lower(): Candidate(value, column) for value in column.values}
    return marks


def _is_in(value: Any, column: Column) -> bool:
    return not isinstance(value, (dict, list)) and value in column.values


def _together(history: History, earlier: int, at: int) -> bool:
    """Whether two messages are one, or results of the same reply."""
    return earlier == at or (earlier < at and all(one.role == "tool" for one in history.messages[earlier : at + 1]))


def _follows(history: History, at: int, columns: Sequence[Column]) -> bool:
    return any(column.at < at and _together(history, column.at + 1, at) for column in columns)


def _moves_on(message: Message, source: str, marks: dict[str, Candidate]) -> bool:
    """Whether a message may bring up something that is not among the known values."""
    text = message.text
    if message.opaque or len(text) > LONGEST_TEXT:
        return True
    for name in _NAME.findall(text):
        word = name.lstrip('"“「《')
        if not _CALENDAR.fullmatch(word) and word not in source and not any(word.lower() in mark for mark in marks):
            return True
    return message.role == "user" and brings_more(text, lambda words: bool(mentioned(marks, words)))
