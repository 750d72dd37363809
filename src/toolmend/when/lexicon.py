"""The words of all languages in one table, so that a sentence may mix them."""

import re
from collections.abc import Iterator
from datetime import timedelta, timezone
from typing import Any

from toolmend.languages import LANGUAGES, Language, patterns
from toolmend.when import holidays
from toolmend.when.calendar import Length, TimeUnit
from toolmend.when.clocks import DAY_PARTS
from toolmend.when.digits import ordinal
from toolmend.when.rules import Senses

LETTERS = "[a-zß-öø-ɏά-ώа-џ]"
"""Those of the scripts that put spaces between words: Latin, Greek and Cyrillic."""
_ATOM = re.compile(rf"{LETTERS}+|\d+|\S")
_NAMED: dict[str, Any] = {unit.name.lower(): unit for unit in TimeUnit} | DAY_PARTS
_LARGEST_SCALE = 1000


class TrieNode(dict[str, "TrieNode"]):
    """A node of the trie of phrases, whose edges are words, or single characters in a script without spaces."""

    senses: Senses | None = None


class Lexicon:
    def __init__(self) -> None:
        self.root = TrieNode()
        entries = (entry for language in LANGUAGES.values() for entry in _entries(language))
        for kind, phrase, value in sorted(entries, key=lambda entry: len(entry[1])):
            self._add(_ATOM.findall(phrase), ordinal(value) if kind == "ordinal" else {kind: value})
        self._plain = {
            old: new for one in LANGUAGES.values() for old, new in str.maketrans(*one.times.VARIANTS).items()
        }
        self._idioms = re.compile(patterns(lambda one: one.times.IDIOMS))
        self.contested = re.compile(patterns(lambda one: one.times.CONTESTED))
        self.qualified = re.compile(patterns(lambda one: one.times.QUALIFIED))
        self.moved = re.compile(patterns(lambda one: one.times.MOVED))
        self.other_zone = re.compile(patterns(lambda one: one.times_zones.UNLISTED))
        self._past = re.compile(patterns(lambda one: _as_words(one.times.PAST)))
        self._future = re.compile(patterns(lambda one: _as_words(one.times.FUTURE)))

    def plain(self, text: str) -> str:
        """`text` as the vocabularies spell it, with idioms blotted out. Every character keeps its place."""
        if text.isascii():
            return text.lower()
        return self._idioms.sub(lambda found: "〓" * len(found[0]), text.translate(self._plain).lower())

    def tense(self, sentence: str) -> int:
        """-1 for the past, 1 for the future, 0 if the words do not say or say both."""
        return bool(self._future.search(sentence)) - bool(self._past.search(sentence))

    def _add(self, atoms: list[str], senses: Senses) -> None:
        entry = self.root
        for atom in atoms:
            entry = entry.setdefault(atom, TrieNode())
        entry.senses = (entry.senses or {}) | senses


def _entries(language: Language) -> Iterator[tuple[str, str, Any]]:
    """Each phrase with its kind and its value."""
    numbers, zones = language.numbers, language.times_zones
    scales = {word: scale for word, scale in numbers.SCALES.items() if scale <= _LARGEST_SCALE}
    for kind, words in (("numeral", numbers.CARDINALS), ("ordinal", numbers.ORDINALS), ("multiplier", scales)):
        yield from ((kind, word, value) for word, value in words.items() if word not in language.times.NOT_IN_TIMES)
    for kind, words in language.times.WORDS.items():
        for group, written in ({words: True} if isinstance(words, str) else words).items():
            value = Length.of(*_resolved(written)) if kind == "length" else _resolved(written)
            yield from ((kind, phrase, value) for phrase in group.split("|"))
    for group, (rule, *arguments) in language.times_holidays.HOLIDAYS.items():
        yield from (("holiday", phrase, holidays.RULES[rule](*arguments)) for phrase in group.split("|"))
    for group, place in zones.PLACES.items():
        yield from (("zone", zones.TIME_OF_PLACE.format(name), (place,)) for name in group.split("|"))
    for group, readings in zones.NAMES.items():
        value = tuple(one if isinstance(one, str) else timezone(timedelta(hours=one)) for one in readings)
        yield from (("zone", name, value) for name in group.split("|"))


def _resolved(value: Any) -> Any:
    """With each name of a unit or of a part of the day replaced by the thing."""
    return tuple(map(_resolved, value)) if isinstance(value, tuple) else _NAMED.get(value, value)


def _as_words(words: str) -> str:
    return rf"\b(?:{words})\b" if re.match(LETTERS, words) else words
