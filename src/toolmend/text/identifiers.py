"""Codes in running text, and the names of the fields that hold them."""

import re
from collections.abc import Callable, Iterable, Sequence

from toolmend.core.memo import lazy
from toolmend.core.patterns import LazyPattern
from toolmend.languages import Language, table, words
from toolmend.text.words import is_unspaced, stems, stems_of

CODE = LazyPattern(
    r"(?<![\w#-])#?(?:[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}\b"
    r"|[A-Za-z]++(?:[-_][A-Z]+)*[-_]?\d(?:[\w-]*\w)?|\d+[A-Za-z]+\d\w*|\d{4,}(?![-/.:]?\d))",
    re.ASCII,
)
"""Such as `SO-17`, `20417` or a UUID, but not a date."""

THINGS: dict[str, str] = table(lambda one: one.parameters.THINGS)


class Vocabulary:
    """Words from every language, to be looked for among the stems of a name."""

    def __init__(self, pick: Callable[[Language], Iterable[str]]) -> None:
        self._listed = words(pick)

    @lazy
    def _stems(self) -> frozenset[str]:
        return frozenset(stems(list(self._listed)))

    @lazy
    def _unspaced(self) -> tuple[str, ...]:
        return tuple(filter(is_unspaced, self._listed))

    def __contains__(self, stem: str) -> bool:
        """Without spaces a whole name is one stem, and its last word says what it is."""
        return stem in self._stems or (not stem.isascii() and stem.endswith(self._unspaced))

    def meets(self, some: Sequence[str]) -> bool:
        """Whether one of the words is anywhere in `some`."""
        if not self._stems.isdisjoint(some):
            return True
        joined = " ".join(some)
        return not joined.isascii() and any(word in joined for word in self._unspaced)


_IDENTIFIERS = Vocabulary(lambda one: one.parameters.IDENTIFIERS)
NUMBERINGS = Vocabulary(lambda one: one.parameters.NUMBERINGS)
NUMBERED = Vocabulary(lambda one: one.parameters.NUMBERED)
_UNNUMBERED = Vocabulary(lambda one: one.parameters.UNNUMBERED)
_ADDRESSES = Vocabulary(lambda one: one.parameters.ADDRESSES)


def is_identifier(name: str) -> bool:
    """Whether a field of this name says which thing is meant: `iban`, `phone` and `claim_no`, but not `page_number`."""
    *_, owner, last = "", "", *(stem for stem in stems_of(name) if not stem.isdigit())
    if last in NUMBERINGS:
        return owner not in _UNNUMBERED
    return last in _IDENTIFIERS or (last in _ADDRESSES and owner in NUMBERED and owner != "contact")


def shape_of(code: str) -> str:
    """What `SO-17` and `SO-2041` have in common."""
    return re.sub(r"\d+", "0", code.lstrip("#"))
