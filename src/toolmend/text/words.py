"""The words of a text or of an identifier, and the stems by which they are compared."""

import re
import threading
import unicodedata
from collections.abc import Callable, Iterable
from itertools import groupby
from string import ascii_lowercase

from msgspec import Struct
from Stemmer import Stemmer

from toolmend.core.memo import TextMemo
from toolmend.core.patterns import LazyPattern
from toolmend.languages import patterns, words

UNSPACED = r"\u3400-\u9fff\u3040-\u30ff\u0e00-\u0e7f"
"""Han, kana and Thai put no spaces between words. For a character class."""

NOT_IN_WORD = r"(?<![a-z](?=[a-z]))(?! [a-z])"
"""Before a pattern that never begins inside a word or at the space before one, it spares most places the search."""

STOP_WORDS = words(lambda one: one.grammar.STOP_WORDS).union(ascii_lowercase)

_PART = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[^\W\d_A-Za-z]+")
_WORD = LazyPattern(rf"[{UNSPACED}]|[^\W_{UNSPACED}]+(?:['’][a-z]+)?")
_RUN = LazyPattern(rf"([{UNSPACED}]+)|([^\W\d_{UNSPACED}]{{2,}})")
_LETTERS = LazyPattern("[A-Za-z]{2,}")
_UNSPACED = LazyPattern(rf"[{UNSPACED}]")
_FILLER = LazyPattern(patterns(lambda one: one.grammar.FILLERS))
_ESCAPED = LazyPattern(r"\\u[0-9a-fA-F]{4}")
_ACCENT = LazyPattern("[\u0300-\u036f]")
_WIDE = LazyPattern("[\uff10-\uff19\uff21-\uff3a\uff41-\uff5a\u0130]")
_LONGEST_NORMALISED = 24_000
_LONGEST_NAME = 128


class Word(Struct, frozen=True):
    text: str
    start: int
    end: int


def words_in(text: str) -> list[Word]:
    """In lower case. In a script without spaces, each character counts as a word."""
    return [Word(found[0], *found.span()) for found in _WORD.finditer(lowered(text))]


def words_of(identifier: str) -> list[str]:
    """`getHTTPStatus_v2` as `get http status v 2`."""
    return [word.lower() for word in _PART.findall(identifier)]


def is_unspaced(text: str) -> bool:
    """Whether `text` has a character of a script without spaces."""
    return not text.isascii() and bool(_UNSPACED.search(text))


def any_of(spellings: Iterable[str]) -> str:
    """A pattern for any of `spellings` in lower-case text, the longest first, and never inside a spaced word."""
    every = [*spellings]
    spaced = alternatives(one for one in every if one[-1] in ascii_lowercase)
    others = [one for one in every if one[-1] not in ascii_lowercase]
    signs, foreign = (alternatives(one for one in others if one[0].isascii() is kept) for kept in (True, False))
    return rf"(?:(?<![a-z])(?:{spaced})(?![a-z])(?!/s)|{signs}|(?![\x00-\x7f])(?:{foreign}))"


def alternatives(spellings: Iterable[str]) -> str:
    """The longest first. `re` tries them one by one, so those with the same first letter are grouped under it."""
    groups = groupby(sorted(spellings, key=lambda one: (one[0], -len(one), one)), key=lambda one: one[0])
    branches = (f"{re.escape(first)}(?:{'|'.join(re.escape(one[1:]) for one in group)})" for first, group in groups)
    return "|".join(branches) or "(?!)"


def surroundings(text: str, start: int, end: int, reach: int) -> str:
    """What is near `text[start:end]`, in lower case, with `@` in its place for a pattern to hold on to."""
    return lowered(f"{text[max(0, start - reach) : start]}@{text[end : end + reach]}")


def lowered(text: str) -> str:
    """Lower case, with full-width letters and digits narrowed. Every character keeps its offset."""
    if not text.isascii():
        text = _WIDE.sub(lambda found: unicodedata.normalize("NFKD", found[0])[0], text)
    return text.lower()


def fold(text: str) -> str:
    """Lower case, with the escapes of JSON undone and, in all but long documents, full-width forms and accents."""
    if "\\" in text and _ESCAPED.search(text):
        text = text.encode("raw_unicode_escape").decode("raw_unicode_escape", "ignore")
    text = text.lower()
    if text.isascii() or len(text) > _LONGEST_NORMALISED:
        return text
    return _ACCENT.sub("", unicodedata.normalize("NFKD", text))


def bare(text: str) -> str:
    """Folded, and only the letters and digits."""
    return "".join(filter(str.isalnum, fold(text)))


def stems(lower_case_words: Iterable[str]) -> list[str]:
    """The stem of each. Many at once cost far less than one at a time."""
    return _STEMMER.stems(lower_case_words)


def stems_of(identifier: str) -> tuple[str, ...]:
    """`listOpenOrders` as `list open order`. Compare them only with other stems: that of "city" is "citi"."""
    return _NAMES[identifier[:_LONGEST_NAME]]


def terms_of(text: str) -> list[str]:
    """What a text is about, in order and with repeats: stems, and each pair of characters where there are no spaces.

    Numbers and stop words are left out.
    """
    return [term for chunk in text.split() for term in _TERMS[chunk]]


def terms_of_chunk(chunk: str) -> list[str]:
    """As `terms_of`, for text without spaces, and not remembered."""
    if chunk.isalpha() and chunk.isascii() and chunk[1:].islower():
        # Most chunks are one plain word, for which the patterns would cost five times as much.
        return [] if (word := chunk.lower()) in STOP_WORDS else stems([word])
    if chunk.isascii():
        runs = (word for run in _LETTERS.findall(chunk) for word in words_of(run))
        return stems([word for word in runs if word not in STOP_WORDS])
    terms = []
    for unspaced, spaced in _RUN.findall(unicodedata.normalize("NFKC", chunk)):
        if unspaced:
            parts = filter(None, _FILLER.split(unspaced))
            terms += [part[at : at + 2] for part in parts for at in range(max(1, len(part) - 1))]
        else:
            found = words_of(spaced) if spaced.isascii() else [spaced.casefold()]
            terms += stems([word for word in found if word not in STOP_WORDS])
    return terms


class _Stemmer(threading.local):
    """A stemmer must not be shared between threads. The English one leaves other scripts as they are."""

    def __init__(self) -> None:
        self.stems: Callable[[Iterable[str]], list[str]] = Stemmer("english", 0).stemWords


_STEMMER = _Stemmer()
_TERMS = TextMemo(terms_of_chunk, budget=16 * 2**20)
_NAMES = TextMemo(lambda name: tuple(stems(words_of(name))), budget=2**20)
