"""Bounded caches for work on text that comes back in every request of a conversation."""

from collections.abc import Callable
from typing import Generic, TypeVar

Text = TypeVar("Text", str, bytes)
Result = TypeVar("Result")

_ENTRY_COST = 256


class TextMemo(dict[Text, Result], Generic[Text, Result]):
    """`memo[text]` is `compute(text)`, remembered until the texts add up to `budget` characters.

    `functools.lru_cache` counts entries, which bounds nothing when one text can be a megabyte.
    Emptying the cache when it is full keeps a hit as cheap as a dict lookup, and needs no lock.
    """

    def __init__(self, compute: Callable[[Text], Result], budget: int = 4 * 2**20) -> None:
        self._compute: Callable[[Text], Result] = compute
        self._budget = budget
        self._spent = 0

    def __missing__(self, text: Text) -> Result:
        result = self._compute(text)
        cost = len(text) + _ENTRY_COST
        if cost <= self._budget:
            if self._spent + cost > self._budget:
                self.clear()
                self._spent = 0
            self._spent += cost
            self[text] = result
        return result
