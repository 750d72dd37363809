"""Finding a word or a number in text that may be megabytes long."""

from collections.abc import Iterable
from typing import Protocol, TypeVar

_MOST_NEAR_MISSES = 200


class _Placed(Protocol):
    @property
    def start(self) -> int: ...
    @property
    def end(self) -> int: ...


Placed = TypeVar("Placed", bound=_Placed)


def stands_in(part: str, text: str) -> bool:
    """Whether `part` is in `text` other than as a piece of a longer number or word: 104 is not in 1042."""
    return find_whole(part, text) >= 0


def find_whole(part: str, text: str) -> int:
    """Where `part` stands in `text`, or -1. After many near misses the next place is taken, to bound the time."""
    at, misses = text.find(part), 0
    while at >= 0 and misses < _MOST_NEAR_MISSES:
        end = at + len(part)
        before, after = text[at - 1 : at], text[end : end + 1]
        opens = not before.isalnum() or not _joins(before, part[:1]) or text[at - 2 : at] in ("\\n", "\\t")
        if opens and not (after.isalnum() and _joins(after, part[-1:])):
            break
        at, misses = text.find(part, at + 1), misses + 1
    return at


def first_claims(candidates: Iterable[Placed], text: str) -> list[Placed]:
    """Those that overlap no earlier candidate, in the order of `text`."""
    claimed, kept = bytearray(len(text)), []
    for one in candidates:
        start, end = one.start, one.end
        if 1 not in claimed[start:end]:
            claimed[start:end] = b"\1" * (end - start)
            kept.append(one)
    return sorted(kept, key=lambda one: one.start)


def _joins(neighbour: str, edge: str) -> bool:
    return neighbour.isdigit() if edge.isdigit() else (pair := neighbour + edge).isascii() and pair.isalpha()
