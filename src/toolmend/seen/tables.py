"""Results as tables of rows, and the rows that a text names."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import islice
from typing import Any

from msgspec import Struct

from toolmend.core.memo import TextMemo, lazy
from toolmend.core.patterns import LazyPattern
from toolmend.core.values import Json
from toolmend.seen import Seen
from toolmend.seen.results import data_in
from toolmend.text.words import STOP_WORDS, UNSPACED, Word, lowered

MOST_ROWS, LONGEST_TEXT = 200, 20_000
"""Past these, nobody picks a row by eye."""
_DEPTH, _MOST_TABLES, _SAMPLE = 4, 32, 20
_LONGEST_CELL = 80
"""A longer one is prose, which shares words with any request."""

_MARK = LazyPattern(rf"(?=([{UNSPACED}]{{2}}))|([^\W_{UNSPACED}]+(?:(?:[-_.:/@](?=\w*\d)|,(?=\d\d\d))[a-z0-9]+)*)")
_PADDING = LazyPattern(r",|\A0(?=\d:)|\.0+\Z|(?<=\.\d)0\Z|(?<=[a-z]{2}[^s])s\Z")

Takes = Callable[[str, tuple[str, ...], str], bool]
"""Whether a field holds the values that are sought, given the tool, the field's parents and its key."""


class Table:
    """The objects at one place in a result. A lone object is one row, and a bare value has the key ""."""

    def __init__(self, parents: tuple[str, ...], rows: list[Json], *, merged: bool = False) -> None:
        self.parents, self.rows = parents, rows
        self.merged = merged
        """Whether the rows come from several lists, such as the items of each order, and so have no one order."""

    @lazy
    def keys(self) -> list[str]:
        """Those that hold plain values."""
        return list(dict.fromkeys(key for row in self.rows[:_SAMPLE] for key in row if is_cell(row[key])))

    @lazy
    def column(self) -> Mapping[str, dict[str, int]]:
        """For a key, each of its values as text, with the index of the first row that has it."""
        return TextMemo(self._column, budget=2**13)

    @lazy
    def marks(self) -> dict[str, set[int]]:
        """The words and figures that tell rows apart, each with the rows that have it."""
        found = defaultdict(set)
        for index, row in enumerate(self.rows if len(self.rows) <= MOST_ROWS else ()):
            for mark in marks_in("\n".join(_short(_values(row)))):
                found[mark].add(index)
        return {mark: rows for mark, rows in found.items() if len(rows) < len(self.rows)}

    def tells_apart(self, key: str) -> bool:
        """Whether there are several rows, and each has another value for `key`."""
        return 1 < len(self.rows) == len(self.column[key])

    def best_row(self, text: str) -> int | None:
        """The one row that has most in common with a line of text."""
        scores: dict[int, float] = defaultdict(float)
        for mark in self.marks.keys() & marks_in(text):
            for row in self.marks[mark]:
                scores[row] += 1 if is_telling(mark) else 0.1
        best = max(scores.values(), default=0)
        rows = [row for row, score in scores.items() if score == best]
        return rows[0] if len(rows) == 1 else None

    def rows_in(self, text: str) -> list[int]:
        """The rows that `text` names by something that no other has, in its order and with repeats."""
        having = (self.marks[mark] for mark in filter(self.marks.__contains__, marks_in(text)) if is_telling(mark))
        return [row for rows in having if len(rows) == 1 for row in rows]

    def _column(self, key: str) -> dict[str, int]:
        found: dict[str, int] = {}
        for index, row in enumerate(self.rows):
            if is_cell(value := row.get(key)):
                found.setdefault(str(value), index)
        return found


class Column(Struct, frozen=True):
    at: int
    """The index of the message that has it."""
    tool: str
    table: Table
    key: str

    @property
    def rows(self) -> dict[str, int]:
        """Each value as text, with the index of its row."""
        return self.table.column[self.key]

    @property
    def is_list(self) -> bool:
        return self.table.tells_apart(self.key)

    def value(self, row: int) -> Any:
        return self.table.rows[row][self.key]


def tables_in(result: str) -> tuple[Table, ...]:
    return _TABLES[result]


def result_columns(seen: Seen, takes: Takes) -> Iterator[Column]:
    """The matching columns of recent results, the latest first."""
    for call in seen.recent_calls:
        yield from _columns(call.answered_at, call.name, tables_in(call.result), takes)


def latest_list(seen: Seen, takes: Takes) -> Column | None:
    """The first of `result_columns` that is a list."""
    for call in seen.recent_calls:
        for table in _LISTS[call.result]:
            for key in table.keys:
                if takes(call.name, table.parents, key) and table.tells_apart(key):
                    return Column(call.answered_at, call.name, table, key)
    return None


def argument_columns(seen: Seen, takes: Takes) -> Iterator[Column]:
    """The matching arguments of recent calls, the latest first."""
    for call in seen.recent_calls:
        yield from _columns(call.at, call.name, islice(_tables([call.arguments], ()), _MOST_TABLES), takes)


def marks_in(text: str) -> tuple[str, ...]:
    """Words, whole codes and figures, and pairs of characters where there are no spaces.

    Only the plural is undone: "cancel it" says nothing of a row that is `cancelled`.
    """
    return _MARKS[text[:LONGEST_TEXT]]


def placed_marks(text: str) -> tuple[Word, ...]:
    """The same, each with its place."""
    return _PLACED[text[:LONGEST_TEXT]]


def is_telling(mark: str) -> bool:
    """The 3 in "3 orders" names no row."""
    return len(mark) > 2 or not mark.isascii()


def is_cell(value: Any) -> bool:
    return type(value) in (str, int, float) and value != ""


def whole_cells(row: Json, said: Iterable[Word]) -> dict[str, list[Word]]:
    """The values of a row that were said in full, each with its words."""
    places = {mark.text: mark for mark in said}
    marked = ((cell, marks_in(cell)) for cell in _short(row.values()))
    return {cell: [places[mark] for mark in marks] for cell, marks in marked if marks and places.keys() >= set(marks)}


def _marks(text: str) -> tuple[str, ...]:
    found = map("".join, _MARK.findall(lowered(text)))
    return tuple([_UNPADDED[mark] for mark in found if mark not in STOP_WORDS])


def _placed(text: str) -> tuple[Word, ...]:
    found = [(one[1] or one[2], one.start()) for one in _MARK.finditer(lowered(text))]
    return tuple([Word(_UNPADDED[mark], at, at + len(mark)) for mark, at in found if mark not in STOP_WORDS])


def _values(row: Json) -> Iterator[Any]:
    """Those of a row, and of the objects in it, such as its options."""
    return (one for value in row.values() for one in (value.values() if type(value) is dict else [value]))


def _short(values: Iterable[Any]) -> list[str]:
    return [text for value in values if is_cell(value) and len(text := str(value)) <= _LONGEST_CELL]


def _columns(at: int, tool: str, tables: Iterable[Table], takes: Takes) -> Iterator[Column]:
    return (Column(at, tool, table, key) for table in tables for key in table.keys if takes(tool, table.parents, key))


def _tables(values: list[Any], parents: tuple[str, ...]) -> Iterator[Table]:
    items = [item for value in values for item in (value if type(value) is list else [value])]
    rows = [item if type(item) is dict else {"": item} for item in items]
    if not rows:
        return
    yield Table(parents, rows, merged=len(values) > 1)
    if len(parents) < _DEPTH:
        nested = (key for row in rows[:_SAMPLE] for key, value in row.items() if key and type(value) in (dict, list))
        for key in dict.fromkeys(nested):
            yield from _tables([row[key] for row in rows if type(row.get(key)) in (dict, list)], (*parents, key))


_UNPADDED = TextMemo(lambda mark: _PADDING.sub("", mark))
_MARKS, _PLACED = TextMemo(_marks, budget=2**18), TextMemo(_placed, budget=2**18)
_TABLES = TextMemo(lambda text: tuple(islice(_tables([data], ()), _MOST_TABLES)) if (data := data_in(text)) else ())
_LISTS = TextMemo(lambda text: [table for table in _TABLES[text] if len(table.rows) > 1])
"""Most tables are lone objects."""
