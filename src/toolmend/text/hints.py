"""A quick look for pieces of words, which spares most texts the patterns that hold them."""

import re
from collections.abc import Collection, Iterable
from itertools import groupby

from toolmend.core.patterns import LazyPattern
from toolmend.text.words import lowered


class Hints:
    def __init__(self, pieces: Collection[str]) -> None:
        self._all, self._ascii = _pattern(pieces), _pattern(filter(str.isascii, pieces))

    def occur_in(self, text: str) -> bool:
        found = self._ascii.search(text.lower()) if text.isascii() else self._all.search(lowered(text))
        return found is not None


def _pattern(pieces: Iterable[str]) -> LazyPattern:
    """`re` tries alternatives one by one, so those with the same first letter are grouped under it."""
    groups = groupby(sorted(pieces), key=lambda piece: piece[0])
    branches = (f"{re.escape(first)}(?:{'|'.join(re.escape(one[1:]) for one in group)})" for first, group in groups)
    return LazyPattern("|".join(branches))
