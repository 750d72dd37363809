"""The words of all languages in one table, so that a sentence may mix them."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from toolmend.when.figures import ordinal
from toolmend.when.rewriting import Senses
from toolmend.when.vocabulary import Vocabulary

LETTERS = "[a-zß-öø-ɏά-ώа-џ]"
"""Those of the scripts that put spaces between words: Latin, Greek and Cyrillic."""
_ATOM = re.compile(rf"{LETTERS}+|\d+|\S")
_TIME_KINDS = frozenset(
    """length unit units whole_units month weekday weekdays days_of_week relative relative_pair dependent
    relative_part dependent_part now unit_to_date
    unit_end holiday lunar_month part_of_year days_of_month meridiem hour_mark named_hour
    hour_letter day_part day_mark month_mark decade_mark half_more week_of season that_day week_after""".split()
)
_NUMBER_KINDS = frozenset({"numeral", "ordinal", "number", "serial", "clock", "time", "brief"})
CONTENT = _TIME_KINDS | _NUMBER_KINDS
"""Every expression has a token of one of these kinds."""

_WORDS_ONLY = bytes(code + 32 if 65 <= code <= 90 else code if 97 <= code <= 122 else 32 for code in range(256))
_WORDS_AND_ZEROS = _WORDS_ONLY[:48] + b"\0" * 10 + _WORDS_ONLY[58:]


class Entry(dict[str, "Entry"]):
    """A node of the trie of phrases, whose edges are words, or single characters in a script without spaces."""

    senses: Senses | None = None


class Lexicon:
    def __init__(self, *vocabularies: Vocabulary) -> None:
        self.root = Entry()
        self._clue_words: set[bytes] = set()
        clue_characters: set[str] = set()
        for kind, phrase, value in sorted(_entries(vocabularies), key=lambda entry: len(entry[1])):
            atoms = _ATOM.findall(phrase)
            self._add(atoms, ordinal(value) if kind == "ordinal" else {kind: value})
            if phrase.isascii() and kind in CONTENT:
                self._clue_words.add(max(atoms, key=len).encode())
            elif kind in _TIME_KINDS and clue_characters.isdisjoint(phrase):
                clue_characters.add(next(one for one in reversed(phrase) if not one.isascii()))
        self._clue_words -= {b"a", b"p", b"s", b"o", b"in", b"the", b"this", b"that", b"am"}
        self._plain = {ord(old): new for one in vocabularies for old, new in zip(*one.variants, strict=True)}
        clue_characters |= {chr(old) for old, new in self._plain.items() if new in clue_characters or new.isdigit()}
        self._clue_characters = frozenset(clue_characters | {one.upper() for one in clue_characters})
        self._idioms = _any_of(one.idioms for one in vocabularies)
        self.contested = _any_of(one.contested for one in vocabularies)
        self.qualified = _any_of(one.qualified for one in vocabularies)
        self.other_zone = _any_of(one.other_zone for one in vocabularies)
        self.clause_break = _any_word("|".join([",", *(one.clause_break for one in vocabularies if one.clause_break)]))
        self._past = _any_word("|".join(one.past for one in vocabularies))
        self._future = _any_word("|".join(one.future for one in vocabularies))

    def may_hold_time(self, text: str) -> bool:
        """A quick test that spares most sentences the lexer."""
        if not text.isascii() and not self._clue_characters.isdisjoint(text):
            return True
        words = text.encode("ascii", "replace").translate(_WORDS_AND_ZEROS)
        return 0 in words or not self._clue_words.isdisjoint(words.split())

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
            entry = entry.setdefault(atom, Entry())
        entry.senses = (entry.senses or {}) | senses


def _entries(vocabularies: tuple[Vocabulary, ...]) -> Iterator[tuple[str, str, Any]]:
    for vocabulary in vocabularies:
        for kind, words in vocabulary.words.items():
            for group, value in ({words: True} if isinstance(words, str) else words).items():
                yield from ((kind, phrase, value) for phrase in group.split("|"))


def _any_of(patterns: Iterable[str]) -> re.Pattern[str]:
    return re.compile("|".join(filter(None, patterns)) or "(?!)")


def _any_word(words: str) -> re.Pattern[str]:
    spaced = "|".join(word for word in words.split("|") if re.match(LETTERS, word))
    unspaced = "|".join(word for word in words.split("|") if not re.match(LETTERS, word))
    return re.compile(rf"\b(?:{spaced or '(?!)'})\b|{unspaced or '(?!)'}")
