"""Text as the terms by which a request and a tool are compared."""

import re
import threading
import unicodedata
from itertools import chain

from Stemmer import Stemmer

from toolmend.core.memo import TextMemo
from toolmend.core.words import words_of
from toolmend.routing.lexicon import FILLERS, STOP_WORDS

# Han, kana and Thai put no spaces between words.
_UNSPACED = r"\u3400-\u9fff\u3040-\u30ff\u0e00-\u0e7f"
_RUN = re.compile(rf"[{_UNSPACED}]+|[^\W\d_{_UNSPACED}]{{2,}}")
_IS_UNSPACED = re.compile(rf"[{_UNSPACED}]").match
_FILLER = re.compile("|".join(FILLERS))


def terms_of(text: str) -> list[str]:
    """In order, with repeats: the stem of each word and part of an identifier, and each pair of Chinese characters.

    Numbers and words like "please" and 帮我 are left out, since they say nothing about which tool is meant.
    """
    return [*chain.from_iterable(map(_TERMS.__getitem__, text.split()))]


def terms_of_chunk(chunk: str) -> list[str]:
    """The same for text without spaces, and not remembered."""
    if chunk.isalpha() and chunk.isascii() and chunk[1:].islower():
        # Most are one plain word, and the patterns cost five times as much.
        return [] if (word := chunk.lower()) in STOP_WORDS else [_ENGLISH.stem(word)]
    return [term for run in _RUN.findall(unicodedata.normalize("NFKC", chunk)) for term in _split(run)]


def _split(run: str) -> list[str]:
    if _IS_UNSPACED(run):
        parts = filter(None, _FILLER.split(run))
        return [part[at : at + 2] for part in parts for at in range(max(1, len(part) - 1))]
    words = words_of(run) if run.isascii() else [run.casefold()]
    return [_ENGLISH.stem(word) for word in words if len(word) > 1 and word not in STOP_WORDS]


class _English(threading.local):
    """A stemmer must not be shared between threads."""

    def __init__(self) -> None:
        self.stem = Stemmer("english", 0).stemWord


_ENGLISH = _English()
_TERMS = TextMemo(terms_of_chunk, budget=16 * 2**20)
