"""The words with which people point at something: "that order", "the second one", "there"."""

import re
from typing import Literal

from msgspec import Struct

from toolmend.core.memo import TextMemo
from toolmend.core.patterns import LazyPattern
from toolmend.languages import LANGUAGES, patterns, table, words
from toolmend.text.identifiers import THINGS
from toolmend.text.numbers import number_of
from toolmend.text.words import STOP_WORDS, is_unspaced, lowered, stems

LONGEST_POINTER = 40
ONE_REQUEST = 240
"""A longer message often asks for several things, and the row that it names may be for another call."""
LONGEST_REQUEST = 2000
"""Past this a message is taken for a pasted document, whose words are not the user's own."""

VERB_BEFORE = LazyPattern(patterns(lambda one: one.references.VERB_BEFORE))

_POINTERS = [LazyPattern(one.references.POINTER, re.ASCII | re.VERBOSE) for one in LANGUAGES.values()]
_NARROWING_BEFORE = LazyPattern(patterns(lambda one: one.references.NARROWING_BEFORE) + r"\Z")
_NARROWING_AFTER = LazyPattern(patterns(lambda one: one.references.NARROWING_AFTER))
_DAY_BEFORE = LazyPattern(patterns(lambda one: one.references.DAY_BEFORE) + r"\Z")
_NEXT_WORD = LazyPattern(r" ([a-z]+)")
_ORDINALS = table(lambda one: one.numbers.ORDINALS)
_ANY_THING = words(lambda one: one.references.ANY_THING)
_NO_NOUNS = words(lambda one: one.references.NO_NOUNS) | STOP_WORDS
_NEAR = 16


class Pointer(Struct, frozen=True, gc=False):
    kind: Literal["ordinal", "one", "vague", "place"]
    """A vague one, such as "those" or "the previous one", is left to the model."""
    words: str
    start: int
    rank: int
    """For an ordinal: 1 is the first, and -1 the last."""
    noun: str
    """The stem of the thing that it names, if any, as a tool's name would have it."""
    bare: bool
    """Whether it often means something else: "it", "second", "#2"."""
    narrowed: bool
    """Whether the words around it say more about which is meant, as in "the first one that shipped"."""

    @property
    def end(self) -> int:
        return self.start + len(self.words)


def pointers_in(text: str) -> tuple[Pointer, ...]:
    return _IN_TEXT[text] if len(text) <= LONGEST_REQUEST else ()


def as_pointer(value: str) -> Pointer | None:
    """The pointer that the whole of `value` is. Capitals make it a title: "It", "The Last One"."""
    return _AS_VALUE[value] if len(value) <= LONGEST_POINTER else None


def _in_text(text: str) -> tuple[Pointer, ...]:
    found = [one for pattern in _POINTERS for one in pattern.finditer(lowered(text))]
    return tuple(_pointer(one, text) for one in sorted(found, key=re.Match.start))


def _as_value(value: str) -> Pointer | None:
    text = value.strip().rstrip(".。")
    if text[:1].isupper() and " " not in text:
        return None  # Most codes end here, and the patterns need not even be compiled.
    for pattern in _POINTERS:
        if found := pattern.fullmatch(text[:1].lower() + text[1:]):
            pointer = _pointer(found, text)
            return None if pointer.bare and text[0].isupper() else pointer
    return None


def _pointer(found: re.Match[str], text: str) -> Pointer:
    parts = {name: part for name, part in found.groupdict().items() if part is not None}
    said, rank = text[found.start() : found.end()], _rank(parts)
    noun = "" if (noun := parts.get("noun", "")) in _ANY_THING else noun
    is_one_word = len(said) == 1 if is_unspaced(said) else " " not in said
    before = found.string[max(0, found.start() - _NEAR) : found.start()]
    following = _NEXT_WORD.match(found.string, found.end())
    narrowed = "place" not in parts and bool(
        _NARROWING_BEFORE.search(before)
        or _NARROWING_AFTER.match(found.string, found.end())
        # The noun was an adjective: "the first unpaid invoice".
        or (noun and following and following[1] not in _NO_NOUNS)
        # "The last order" speaks of time.
        or (noun and "last" in parts)
        or ("rank" in parts and said.endswith(parts["rank"]) and _DAY_BEFORE.search(before))
    )
    return Pointer(
        "ordinal" if rank else "place" if "place" in parts else "vague" if "vague" in parts else "one",
        said,
        found.start(),
        rank,
        stems([THINGS.get(noun, noun)])[0],
        is_one_word or "number" in parts or "bare" in parts,
        narrowed,
    )


def _rank(parts: dict[str, str]) -> int:
    numeral = parts.get("rank") or parts.get("number") or parts.get("from_end")
    if not numeral:
        return -1 if "last" in parts else int("first" in parts)
    number = number_of(numeral)
    rank = _ORDINALS.get(numeral) or (int(number.value) if number else 2)
    return -rank if "from_end" in parts else rank


_IN_TEXT = TextMemo(_in_text, budget=2**18)
_AS_VALUE = TextMemo(_as_value, budget=2**20)
