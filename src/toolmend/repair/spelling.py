"""When two spellings are one word."""

import re
import unicodedata
from collections.abc import Iterable

from toolmend.core.patterns import LazyPattern
from toolmend.languages import table
from toolmend.text.words import stems, words_of

# A separator counts only between words: a sign, a sort prefix or the point in 1.5 carries meaning.
_SEPARATOR = LazyPattern(r"(?<=[^\W\d_])[\s_.:/-]+(?=[^\W_])|(?<=\d)[\s_.:/-]+(?=[^\W\d_])")
_DOUBLED = LazyPattern(r"(.)\1")
_FULL_WIDTH = {code + 0xFEE0: code for code in range(0x21, 0x7F)}
_VOWELS = "aeiouy"
_SOUND_ALIKE = (_VOWELS, "sz")
# The shorter a word, the likelier that one slip makes another: `trial` and `trail`, `cost` and `coast`.
_SHORTEST_TYPO, _SHORTEST_SWAP, _LONGEST = 6, 7, 256


def narrow(text: str) -> str:
    """Full-width characters as ASCII, and accents composed. NFKC would also turn 10² into 102."""
    return text if text.isascii() else unicodedata.normalize("NFC", text.translate(_FULL_WIDTH))


def fold(text: str) -> str:
    """`text` without its case, its width and its separators."""
    return _SEPARATOR.sub("", narrow(text).strip()).casefold()


def is_same_word(sent: str, known: str) -> bool:
    """Whether they differ only as regions spell: `canceled` and `cancelled`, `color` and `colour`."""
    ours, theirs = (_regional(" ".join(words_of(text))) for text in (sent, known))
    if _punctuation(sent) != _punctuation(known) or _DOUBLED.sub(r"\1", ours) != _DOUBLED.sub(r"\1", theirs):
        return False
    # A doubled letter can make another word too, as in `filed` and `filled`, but then it changes the stem.
    return stems(ours.split()) == stems(theirs.split()) and sent.isascii() and fold(sent) != fold(known)


def _regional(text: str) -> str:
    for spelling, other in table(lambda one: one.repairs.SPELLINGS).items():
        text = re.sub(spelling, other, text)
    return text


def _punctuation(text: str) -> list[str]:
    return [mark for mark in fold(text) if not mark.isalpha()]


def is_typo(sent: str, known: str) -> bool:
    """Whether one slip inside one long word is all that separates them, and they still sound alike.

    A similarity score will not do: `lock` and `unlock`, `get` and `set`, `user` and `users`, and `Iceland` and
    `Ireland` are all close, and differ in meaning. Models misspell by sound, so a consonant more or less is
    another word, as in `contact` and `contract`.
    """
    from rapidfuzz.distance import OSA

    ours, theirs = words_of(sent), words_of(known)
    if len(ours) != len(theirs) or OSA.distance(fold(sent), fold(known), score_cutoff=1) != 1:
        return False
    differing = [(one, other) for one, other in zip(ours, theirs, strict=True) if one != other]
    if len(differing) != 1:
        return False
    ((one, other),) = differing
    if not (one + other).isascii() or not (one + other).isalpha() or max(len(one), len(other)) < _SHORTEST_TYPO:
        return False
    return _sound_alike(*sorted((one, other), key=len))


def _sound_alike(short: str, long: str) -> bool:
    """For words that are one edit apart."""
    at = next((at for at, letter in enumerate(short) if letter != long[at]), len(short))
    if _DOUBLED.sub(r"\1", short) == _DOUBLED.sub(r"\1", long):
        return True
    if at == 0 or short[-1] != long[-1]:
        return False
    if len(short) < len(long):
        return long[at] in _VOWELS
    if sorted(short) == sorted(long):
        return True
    # The first vowel is mostly stressed, as in `micro` and `macro`.
    is_faint = at > 1 and len(long) >= _SHORTEST_SWAP
    return is_faint and any({short[at], long[at]} <= set(group) for group in _SOUND_ALIKE)


def within_two_edits(sent: str, known: Iterable[str]) -> list[str]:
    from rapidfuzz.distance import OSA

    folded = fold(sent[:_LONGEST])
    return [one for one in known if OSA.distance(folded, fold(one), score_cutoff=2) <= 2]


def closest_first(sent: str, known: Iterable[str]) -> tuple[str, ...]:
    """For the alternatives in a correction, never for a repair."""
    from rapidfuzz.fuzz import ratio

    wanted = sent[:_LONGEST].lower()
    return tuple(sorted(known, key=lambda one: -ratio(wanted, one.lower())))
