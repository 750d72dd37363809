"""Where each term stands in a list of texts."""

import re
from collections.abc import Iterable, Sequence
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from toolmend.core.errors import DefinitionError
from toolmend.text.words import STOP_WORDS, stems, terms_of_chunk

_LETTERS_ONLY = re.sub(rb"[^A-Za-z\x80-\xfe]", b" ", bytes(range(255))) + b"."
"""A table for `bytes.translate`. UTF-8 never has the byte 0xff, so it can mark the end of a text."""


class Corpus:
    """The terms of all the texts in one array, so that Python only handles each distinct word."""

    def __init__(self, texts: Iterable[str]) -> None:
        joined = b" \xff ".join([text.encode("utf-8", "replace") for text in (*texts, "")])
        chunks = joined.translate(_LETTERS_ONLY).decode().split()
        try:
            self.numbers, spelled = _numbered(set(chunks))
        except ValueError:  # There are no more characters.
            raise DefinitionError("the tools have more than 1,100,000 different words") from None
        self._listed = f" {' '.join(self.numbers)} "
        self.is_ascii = self._listed.isascii()
        numbered = "".join(map(spelled.__getitem__, chunks))
        self._terms = np.frombuffer(numbered.encode("utf-32-le", "surrogatepass"), "<i4")
        self._texts = (self._terms == 0).cumsum()
        self.lengths = np.bincount(self._texts[self._terms != 0], minlength=joined.count(0xFF))
        """The number of terms in each text."""
        self._ends = np.bincount(self._terms).cumsum().tolist()
        # NumPy sorts 16-bit numbers in linear time.
        self._places = self._terms.astype(np.min_scalar_type(len(self._ends))).argsort(kind="stable")

    def initials(self) -> set[str]:
        """The letters that terms begin with, of which one stands for all in ASCII."""
        return set(self._listed[1:2].strip()) if self.is_ascii else {term[0] for term in self.numbers}

    def terms_with(self, part: str) -> list[str]:
        """The terms that have `part` in them. A space stands for the start of a term."""
        listed, found, end = self._listed, [], 0
        while (at := listed.find(part, end)) >= 0:
            end = listed.index(" ", at + 1)
            found.append(listed[listed.rindex(" ", 0, at + 1) + 1 : end])
        return sorted(found)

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


def _numbered(chunks: set[str]) -> tuple[dict[str, int], dict[str, str]]:
    """A number for each term, with 0 for the end of a text, and each chunk's numbers as characters, which join fast."""
    # Most chunks are one plain word, and those are stemmed in bulk.
    plain = [*filter(str.islower, filter(str.isascii, chunks - STOP_WORDS))]
    stemmed = stems(plain)
    numbers = dict(zip(dict.fromkeys(stemmed), count(1)))
    spelled = dict(zip(plain, map(chr, map(numbers.__getitem__, stemmed)), strict=True))
    for chunk in chunks.difference(spelled):
        spelled[chunk] = "".join([chr(numbers.setdefault(term, len(numbers) + 1)) for term in terms_of_chunk(chunk)])
    return numbers, spelled | {".": "\0"}
