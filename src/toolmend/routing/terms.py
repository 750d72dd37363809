"""Text as the terms by which a request and a tool are compared."""

import threading
import unicodedata
from collections.abc import Callable, Iterable
from itertools import filterfalse
from string import ascii_lowercase

from Stemmer import Stemmer

from toolmend.core.memo import TextMemo
from toolmend.core.patterns import LazyPattern
from toolmend.routing.lexicon import FILLERS, STOP_WORDS
from toolmend.text.words import words_of

# Han, kana and Thai put no spaces between words.
_UNSPACED = r"\u3400-\u9fff\u3040-\u30ff\u0e00-\u0e7f"
_RUN = LazyPattern(rf"[{_UNSPACED}]+|[^\W\d_{_UNSPACED}]{{2,}}")
_IS_UNSPACED = LazyPattern(rf"[{_UNSPACED}]")
_FILLER = LazyPattern("|".join(FILLERS))
_NO_TERM = STOP_WORDS.union(ascii_lowercase)


def terms_of(text: str) -> list[str]:
    """In order, with repeats: the stem of each word and part of an identifier, and each pair of Chinese characters.

    Numbers and words like "please" and 帮我 are left out, since they say nothing about which tool is meant.
    """
    return [term for chunk in text.split() for term in _TERMS[chunk]]


def stems_of_plain(chunks: Iterable[str]) -> tuple[list[str], list[str]]:
    """Those of `chunks`, all runs of letters, that are one plain word, and the term of each. Most are, and in bulk."""
    words = [*filterfalse(_NO_TERM.__contains__, filter(str.islower, filter(str.isascii, chunks)))]
    return words, _ENGLISH.stems(words)


def terms_of_chunk(chunk: str) -> list[str]:
    """As `terms_of`, for text without spaces, and not remembered."""
    if chunk.isalpha() and chunk.isascii() and chunk[1:].islower():
        # The patterns cost five times as much.
        return [] if (word := chunk.lower()) in STOP_WORDS else _ENGLISH.stems([word])
    return [term for run in _RUN.findall(unicodedata.normalize("NFKC", chunk)) for term in _split(run)]


def _split(run: str) -> list[str]:
    if _IS_UNSPACED.match(run):
        parts = filter(None, _FILLER.split(run))
        return [part[at : at + 2] for part in parts for at in range(max(1, len(part) - 1))]
    words = words_of(run) if run.isascii() else [run.casefold()]
    return _ENGLISH.stems([word for word in words if word not in _NO_TERM])


class _English(threading.local):
    """A stemmer must not be shared between threads."""

    def __init__(self) -> None:
        self.stems: Callable[[list[str]], list[str]] = Stemmer("english", 0).stemWords


_ENGLISH = _English()
_TERMS = TextMemo(terms_of_chunk, budget=16 * 2**20)
