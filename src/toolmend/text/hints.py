"""A quick look for pieces of words, which spares most texts the patterns that hold them."""

from collections.abc import Collection

from toolmend.core.patterns import LazyPattern
from toolmend.text.words import alternatives, lowered


class Hints:
    def __init__(self, pieces: Collection[str]) -> None:
        self._all = LazyPattern(alternatives(pieces))
        self._ascii = LazyPattern(alternatives(filter(str.isascii, pieces)))

    def occur_in(self, text: str) -> bool:
        found = self._ascii.search(text.lower()) if text.isascii() else self._all.search(lowered(text))
        return found is not None
