"""Where a format keeps the calls and results of a history, and what its providers demand of them.

An exchange is what the model `said` in a row, and what came `after` that until it spoke again.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import Any

from msgspec import Struct

from toolmend.core.values import Json

Quirk = Callable[[list[Json], Json], list[Json]]
"""Takes a history and its request, and gives the history as a provider wants it."""


class Demands(Struct, frozen=True):
    """What one provider demands."""

    ids: re.Pattern[str] = re.compile(r"(?s).*")
    needs_pairs: bool = True
    """Whether every call needs its result straight after it, and every result its call."""
    unique_ids: bool = False
    """Whether ids must differ across the whole history, and not only within one reply."""
    takes_objects: bool = False
    """Whether arguments that are text elsewhere may be an object."""
    quirks: tuple[tuple[str, Quirk], ...] = ()
    """Each after the code of its finding."""


class HistoryShape(ABC):
    call_id = "id"
    result_id: str
    arguments = "arguments"
    arguments_are_text = True
    pairs_by_name = False

    def __init__(self, usual: Demands, special: Mapping[str, Demands] = {}) -> None:
        """The first of `special` whose pattern is found in "host model" applies."""
        self._usual, self._special = usual, [(re.compile(pattern), one) for pattern, one in special.items()]

    def demands(self, host: str, model: str) -> Demands:
        address = f"{host[:255]} {model[:255]}".lower()
        return next((one for pattern, one in self._special if pattern.search(address)), self._usual)

    def fitted(self, body: Json, history: list[Json]) -> tuple[str, Json] | None:
        """A finding's code and the request without a setting that its provider refuses beside `history`."""
        return None

    def is_model(self, item: Json) -> bool:
        return item.get("role") == "assistant"

    def is_partial(self, body: Json) -> bool:
        """Whether the server holds calls that the request does not show."""
        return False

    def is_paused(self, body: Json) -> bool:
        """Whether the model is to go on with the last message, which has to stay as it is."""
        return False

    def function(self, call: Json) -> Json:
        """What holds the call's name and arguments."""
        return call

    def functions(self, items: list[Json]) -> list[Json]:
        """That of every call in a history."""
        return list(map(self.function, self.calls(items)))

    def answer(self, result: Json) -> Json:
        """What holds the result's id and name."""
        return result

    @abstractmethod
    def calls(self, said: list[Json]) -> list[Json]: ...

    @abstractmethod
    def results(self, after: list[Json]) -> list[Json]: ...

    def in_place(self, said: list[Json], after: list[Json], results: list[Json]) -> bool:
        """Whether the results come straight after their calls."""
        return after[: len(results)] == results

    def without(self, item: Json, results: set[int]) -> list[Json]:
        """What is left of an item without the results that have these identities."""
        return [] if id(item) in results else [item]

    def joined(self, said: list[Json], results: list[Json], rest: list[Json]) -> list[Json]:
        """An exchange with one result for each call, in the order of the calls."""
        return said + results + rest


class BlockHistory(HistoryShape):
    """Formats whose results are parts of a user's message."""

    parts: str
    arguments_are_text = False

    def blocks(self, items: list[Json]) -> list[Any]:
        """A message that is only text counts as one empty block."""
        blocks = []
        for item in items:
            blocks += parts if type(parts := item.get(self.parts)) is list else [{}]
        return blocks

    def in_place(self, said: list[Json], after: list[Json], results: list[Json]) -> bool:
        # Consecutive messages of one role are one turn.
        return self.blocks(after)[: len(results)] == results

    def without(self, item: Json, results: set[int]) -> list[Json]:
        if type(parts := item.get(self.parts)) is not list:
            return [item]
        left = [part for part in parts if id(part) not in results]
        return [item | {self.parts: left}] if left else []

    def joined(self, said: list[Json], results: list[Json], rest: list[Json]) -> list[Json]:
        return [*said, {"role": "user", self.parts: results}, *rest] if results else said + rest
