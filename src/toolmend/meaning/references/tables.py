"""A tool's result as tables of rows, and the rows that a text speaks of."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from itertools import combinations, islice
from typing import Any, TypeVar

from toolmend.core.memo import TextMemo
from toolmend.core.patterns import LazyPattern
from toolmend.core.values import Json
from toolmend.meaning.identifiers import stems
from toolmend.meaning.references.slots import is_id, is_name
from toolmend.seen.results import data_in

Meant = TypeVar("Meant")

MOST_ROWS, LONGEST_TEXT = 1000, 20_000
"""Past these, nobody is counting rows by eye, and what a text says of a table is not worked out."""
_DEPTH, _MOST_TABLES, _LONGEST_MARK, _LABEL_FIELDS, _LONGEST_FIELD = 4, 32, 200, 3, 40
_MOST_FIGURES = 4
_FIGURE = LazyPattern(r"[$€£¥￥]?(\d{1,12}(?:\.\d{1,6})?) ?元?")
_DATED = LazyPattern(r"\d{4}[-/]\d\d[-/]\d\d|1\d{9}(?:\d{3})?$")
_INSIDE_WORD = LazyPattern(r"(?<=[0-9a-z])(?:[0-9a-z]|[-_.:/]\d)|(?<=[0-9a-z][-_.:/])\d")
_DESCRIBING = frozenset({"item", "product", "subject", "label", "description", "summary", "商品", "标题"})


class Table:
    """The objects at one place in a result. A lone object is one row, and a bare value has the key ""."""

    def __init__(self, parents: tuple[str, ...], rows: list[Json], *, merged: bool) -> None:
        self.parents, self.rows = parents, rows
        self.merged = merged
        """Whether the rows come from several lists, such as the items of each order, and so have no one order."""
        self.keys = list(dict.fromkeys(key for row in rows[:20] for key, value in row.items() if _is_scalar(value)))
        self.column = TextMemo(self._column, budget=2**13)
        """Each of a key's values, with the index of the first row that has it."""

    def _column(self, key: str) -> dict[Any, int]:
        found: dict[Any, int] = {}
        for index, row in enumerate(self.rows):
            if _is_scalar(value := row.get(key)):
                found.setdefault(value, index)
        return found

    @cached_property
    def names(self) -> dict[str, int]:
        """The ids and names by which a text can single out a row."""
        return self._marks(key for key in self.keys if not key or is_name(key) or _DESCRIBING.intersection(stems(key)))

    @cached_property
    def details(self) -> dict[str, int]:
        """Every value that only one row has."""
        return self._marks(self.keys)

    @cached_property
    def totals(self) -> set[float]:
        rows = self.rows if len(self.rows) <= MOST_ROWS else []
        columns = ([_figure(row.get(key)) for row in rows] for key in self.keys if not is_id(key))
        figures = list(islice(filter(any, columns), _MOST_FIGURES))
        products = ([a * b for a, b in zip(*pair, strict=True)] for pair in combinations(figures, 2))
        return {round(sum(column), 2) for column in (*figures, *products)}

    def latest(self, *, reverse: bool = False) -> set[int]:
        """The rows that alone have the latest date of some column, or with `reverse` the earliest."""
        found = set()
        for key in self.keys:
            cells = [str(row.get(key)) for row in self.rows]
            if all(map(_DATED.match, cells)) and cells.count(extreme := (min if reverse else max)(cells)) == 1:
                found.add(cells.index(extreme))
        return found

    def label(self, index: int, key: str) -> str:
        """A row for a person to read: its value for `key`, then a few fields that tell it from the others."""
        row = self.rows[index]
        others = [one for one in self.keys if one != key and _is_scalar(row.get(one)) and len(self.column[one]) > 1]
        others.sort(key=lambda one: (is_id(one), not is_name(one) and _DESCRIBING.isdisjoint(stems(one))))
        fields = [_line(row[one] if type(row[one]) is str else f"{one} {row[one]}") for one in others[:_LABEL_FIELDS]]
        return f"{_line(row[key])} ({', '.join(fields)})" if fields else _line(row[key])

    def _marks(self, keys: Iterable[str]) -> dict[str, int]:
        if len(self.rows) > MOST_ROWS:
            return {}
        cells = ((index, row.get(key)) for key in keys for index, row in enumerate(self.rows))
        pairs = {(str(value).lower(), index) for index, value in cells if _is_scalar(value)}
        uses = Counter(mark for mark, _ in pairs)
        return {mark: index for mark, index in pairs if uses[mark] == 1 and len(mark) <= _LONGEST_MARK}


def _is_scalar(value: Any) -> bool:
    return type(value) in (str, int, float) and value != ""


def _figure(value: Any) -> float:
    found = _is_scalar(value) and _FIGURE.fullmatch(str(value)[:32].replace(",", ""))
    return float(found[1]) if found else 0


def mentioned(marks: Mapping[str, Meant], text: str, *, short: bool = False) -> list[Meant]:
    """What each mark in `text` stands for, in the text's order. `marks` are in lower case.

    Unless `short`, a mark of one or two characters counts only after "#": the 3 in "3 orders" is no id.
    """
    text = text[:LONGEST_TEXT].lower()
    spans = []
    for mark in marks:
        start = text.find(mark)
        while start >= 0:
            end = start + len(mark)
            is_telling = short or len(mark.encode(errors="replace")) > 2
            is_piece = _INSIDE_WORD.match(text, start) or _INSIDE_WORD.match(text, end)
            if (is_telling or text[start - 1 : start] == "#") and not is_piece:
                spans.append((start, -end, mark))
            start = text.find(mark, end)
    found, position = [], 0
    for start, negated_end, mark in sorted(spans):
        if start >= position:
            found.append(marks[mark])
            position = -negated_end
    return found


def _line(value: Any) -> str:
    """One short printable line, since a result's text must not forge an entry of a list, or a link in it."""
    inert = (one if one.isprintable() and one not in "[]<>`*" else " " for one in str(value)[:_LONGEST_MARK])
    text = " ".join("".join(inert).split())
    return text if len(text) <= _LONGEST_FIELD else f"{text[:_LONGEST_FIELD]}…"


def _tables(values: list[Any], parents: tuple[str, ...]) -> Iterator[Table]:
    items = [item for value in values for item in (value if type(value) is list else [value])]
    rows = [item if type(item) is dict else {"": item} for item in items]
    if not rows:
        return
    yield Table(parents, rows, merged=len(values) > 1)
    if len(parents) < _DEPTH:
        nested = (key for row in rows[:20] for key, value in row.items() if key and type(value) in (dict, list))
        for key in dict.fromkeys(nested):
            yield from _tables([row[key] for row in rows if type(row.get(key)) in (dict, list)], (*parents, key))


def _read(text: str) -> tuple[Table, ...]:
    return tuple(islice(_tables([value], ()), _MOST_TABLES)) if (value := data_in(text)) else ()


TABLES = TextMemo(_read)
