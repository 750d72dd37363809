"""Where each term stands in a list of texts."""

import re
import struct
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from toolmend.routing.terms import terms_of_chunk

_END = b"."
_LETTERS_ONLY = re.sub(rb"[^A-Za-z\x80-\xfe]", b" ", bytes(range(255))) + _END
"""A table for `bytes.translate`. UTF-8 never has the byte 0xff, so it can mark the end of a text."""


class Corpus:
    """The terms of all the texts in one array, so that Python only handles each distinct word."""

    def __init__(self, texts: Iterable[str]) -> None:
        joined = b" \xff ".join([text.encode(errors="replace") for text in (*texts, "")])
        chunks = joined.translate(_LETTERS_ONLY).split()
        numbers: dict[str, int] = defaultdict(count(1).__next__)
        spelled, number, packed = dict.fromkeys(chunks, b""), numbers.__getitem__, struct.Struct("<i").pack
        for chunk in spelled:
            spelled[chunk] = b"".join(map(packed, map(number, terms_of_chunk(chunk.decode()))))
        spelled[_END] = bytes(4)
        self.numbers = dict(numbers)
        """Of the terms. 0 ends a text."""
        self._terms = np.frombuffer(b"".join(map(spelled.__getitem__, chunks)), "<i4")
        self.lengths = np.diff((self._terms == 0).nonzero()[0], prepend=-1) - 1
        """The number of terms in each text."""
        self._texts = np.arange(len(self.lengths)).repeat(self.lengths + 1)
        # NumPy sorts 16-bit numbers in linear time.
        self._places = self._terms.astype(np.min_scalar_type(len(self.numbers))).argsort(kind="stable")
        self._ends = np.bincount(self._terms).cumsum().tolist()

    def texts_with(self, terms: Sequence[str]) -> NDArray[Any]:
        """A text's number for each time that it has one of `terms`."""
        return self._texts[np.concatenate([*map(self._places_of, terms)])]  # type: ignore[no-any-return]

    def texts_with_pair(self, first: str, second: str) -> NDArray[Any]:
        places = self._places_of(first)
        return self._texts[places[self._terms[places + 1] == self.numbers[second]]]  # type: ignore[no-any-return]

    def followers(self, term: str) -> frozenset[int]:
        """The numbers of the terms that come straight after `term` somewhere."""
        return frozenset(self._terms[self._places_of(term) + 1].tolist())

    def _places_of(self, term: str) -> NDArray[Any]:
        number = self.numbers[term]
        return self._places[self._ends[number - 1] : self._ends[number]]
