"""What a replay has found so far, in a form that adds up across processes."""

from collections import Counter
from typing import NamedTuple

from msgspec import Struct, field

from toolmend.store.summary import EXAMPLES, Example, Sums


class Shift(NamedTuple):
    """A way in which another policy treats calls differently."""

    tool: str
    before: str
    after: str
    """Each a fate, as in `Example`."""
    codes: tuple[str, ...]
    """Of the findings that the two policies do not act on alike."""


class Change(Struct, frozen=True):
    tool: str
    before: str
    after: str
    codes: tuple[str, ...]
    count: int
    examples: list[Example]


class Results(Struct):
    replies: int = 0
    complaints: list[str] = []
    sums: Sums = field(default_factory=Sums)
    shifts: Counter[Shift] = field(default_factory=Counter)
    shift_examples: dict[Shift, list[Example]] = {}

    def add(self, later: "Results") -> None:
        self.replies += later.replies
        self.sums.groups.update(later.sums.groups)
        self.sums.outcomes_at.update(later.sums.outcomes_at)
        self.cover(later.sums.first)
        self.cover(later.sums.last)
        for examples in later.sums.examples.values():
            for example in examples:
                self.sums.add_example(example)
        for shift, count in later.shifts.items():
            self.add_shift(shift, later.shift_examples[shift], count)

    def cover(self, time: float | None) -> None:
        if time is not None:
            self.sums.first, self.sums.last = min(self.sums.first or time, time), max(self.sums.last or time, time)

    def add_shift(self, shift: Shift, examples: list[Example], count: int = 1) -> None:
        self.shifts[shift] += count
        self.shift_examples[shift] = [*self.shift_examples.get(shift, ()), *examples][:EXAMPLES]

    def changes(self) -> list[Change]:
        return [Change(*shift, count, self.shift_examples[shift]) for shift, count in self.shifts.most_common()]
