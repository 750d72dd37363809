"""What many JSON values have in common."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from toolmend.rules.operands import is_number, number

NAME = re.compile(r"(?!.*\d{3})[^\W\d]\w{0,63}")
"""Of a field or a parameter that a draft may show. Any other key may well be somebody's id."""

_WORD = re.compile(r"[^\W\d_](?:[^\W\d]|[ ()-]){0,39}")
_MOST_FIELDS, _MOST_ITEMS, _MOST_WORDS, _DEEPEST = 100, 10, 12, 3


class Outline:
    def __init__(self) -> None:
        self.count = 0
        """Of the values other than null."""
        self.types: set[type] = set()
        """Every number counts as a `float`, also one that is written as text."""
        self.fields: defaultdict[str, Outline] = defaultdict(Outline)
        self.item: Outline | None = None
        """Of a list's items."""
        self.words: set[str | bool] | None = set()
        """All of the values, for as long as they are a few plain words or booleans."""

    def add(self, value: Any, depth: int = 0) -> None:
        if value is None:
            return
        self.count += 1
        self.types.add(float if is_number(number(value)) else type(value))
        if self.words is not None:
            is_word = type(value) is bool or (type(value) is str and _WORD.fullmatch(value))
            self.words = self.words | {value} if is_word and len(self.words) <= _MOST_WORDS else None
        if type(value) is dict and depth < _DEEPEST:
            for name, one in value.items():
                if name in self.fields or (len(self.fields) < _MOST_FIELDS and NAME.fullmatch(name)):
                    self.fields[name].add(one, depth + 1)
        elif type(value) is list and depth < _DEEPEST:
            self.item = self.item or Outline()
            for one in value[:_MOST_ITEMS]:
                self.item.add(one, depth + 1)

    @classmethod
    def merged(cls, outlines: Sequence["Outline"]) -> "Outline":
        whole = cls()
        for one in outlines:
            whole.count += one.count
            whole.types |= one.types
            whole.words = None if whole.words is None or one.words is None else whole.words | one.words
        for name in dict.fromkeys(name for one in outlines for name in one.fields):
            whole.fields[name] = cls.merged([one.fields[name] for one in outlines if name in one.fields])
        if items := [one.item for one in outlines if one.item]:
            whole.item = cls.merged(items)
        return whole

    def holds(self, kind: type) -> bool:
        return self.types == {kind}
