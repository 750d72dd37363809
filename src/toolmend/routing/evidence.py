"""The tools worth a closer look for a request, with what speaks for each."""

from collections.abc import Callable, Sequence
from enum import StrEnum
from typing import Any

from msgspec import Struct

CONTENDERS = 12
_RELATED = 0.3

Embedder = Callable[[Sequence[str]], Any]
"""Gives one vector for each text, as lists or an array. A vector of zeros means that it cannot read that text."""


class Basis(StrEnum):
    """What a ranking rests on."""

    WORDS = "words"
    BOTH = "both"
    MEANING = "meaning"
    """Embeddings alone, since the request is not in the tools' language."""
    NOTHING = "nothing"
    """The request is not in the tools' language, and no model reads both. The order is a guess."""


class Evidence(Struct, frozen=True, gc=False):
    """Each list has one entry for each contender."""

    basis: Basis
    size: int
    """Of the catalogue: the more tools there are, the more often one matches by chance."""
    scale: float
    """Makes the lexical scores of long and short requests comparable."""
    tools: list[int]
    """Places in the catalogue."""
    words: list[float]
    """Lexical scores."""
    meanings: list[float]
    at_odds: list[bool]
    """Whether it does another kind of thing than was asked for, or does it to something else."""

    def is_match(self, at: int) -> bool:
        return self.words[at] > 0 or self.meanings[at] > _RELATED
