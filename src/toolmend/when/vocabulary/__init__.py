"""What a language must supply: words, by kind. The grammar knows the kinds and none of the words.

A word may be of several kinds. Spaces and hyphens inside a phrase are interchangeable.
"""

from collections.abc import Mapping
from datetime import timedelta, timezone
from typing import Any

from msgspec import Struct

Words = dict[str, str | Mapping[str, Any]]


class Vocabulary(Struct, frozen=True):
    words: Words
    """For each kind, its words with `|` between them, or a table from such lists to their values."""
    past: str
    """Words that put a sentence in the past, so that "on Friday" is the Friday before."""
    future: str
    clause_break: str = ""
    """Words that begin another clause."""
    variants: tuple[str, str] = ("", "")
    """Characters, and the ones that `words` has in their place."""
    idioms: str = ""
    """A regular expression for text that only looks like time, in a script without spaces."""
    contested: str = ""
    """Likewise, for a character that may open an expression or end the word before it. Both readings are listed."""
    qualified: str = ""
    """Matches, in the text as written, where an expression begins that the word before it gives another meaning."""
    other_zone: str = ""
    """Matches where a time of day ends that goes on to name a zone which `words` lacks."""


def numbered(words: str, first: int = 1, step: int = 1) -> dict[str, int]:
    """`"mon|monday, tue|tuesday"` with a number for each group."""
    return {group.strip(): first + index * step for index, group in enumerate(words.split(","))}


def with_slips(word: str) -> str:
    """A long word, and the ways to type it with a letter dropped, doubled or swapped with the next."""
    slips = (
        word[:at] + slip + word[at + 2 :]
        for at in range(1, len(word) - 1)
        for slip in (word[at + 1], word[at] * 2 + word[at + 1], word[at + 1] + word[at])
    )
    return "|".join(dict.fromkeys((word, *slips)))


def utc(hours: float) -> timezone:
    return timezone(timedelta(hours=hours))
