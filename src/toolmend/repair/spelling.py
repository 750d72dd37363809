"""When two spellings are one word."""

from collections.abc import Iterable

from toolmend.core.patterns import LazyPattern
from toolmend.core.words import words_of

# A separator counts only between words: a sign, a sort prefix or the point in 1.5 carries meaning.
_SEPARATOR = LazyPattern(r"(?<=[^\W\d_])[\s_.:/-]+(?=[^\W_])|(?<=\d)[\s_.:/-]+(?=[^\W\d_])")
_DOUBLED = LazyPattern(r"(.)\1")
_SOUND_ALIKE = ("aeiouy", "sz")
_SHORTEST_TYPO, _SHORTEST_SWAP, _LONGEST = 5, 7, 256


def fold(text: str) -> str:
    """`text` without its case and its separators."""
    return _SEPARATOR.sub("", text.strip()).casefold()


def only_doubling_differs(one: str, other: str) -> bool:
    return _DOUBLED.sub(r"\1", fold(one)) == _DOUBLED.sub(r"\1", fold(other))


def is_typo(sent: str, known: str) -> bool:
    """Whether one slip inside one long word is all that separates them.

    A similarity score will not do: `lock` and `unlock`, `get` and `set`, `user` and `users`, and `Iceland` and
    `Ireland` are all close, and differ in meaning.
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
    if only_doubling_differs(one, other) or (one[0] == other[0] and sorted(one) == sorted(other)):
        return True
    if one[0] != other[0] or one[-1] != other[-1]:
        return False
    if len(one) != len(other):
        return True
    swapped = next({a, b} for a, b in zip(one, other, strict=True) if a != b)
    return len(one) >= _SHORTEST_SWAP and any(swapped <= set(group) for group in _SOUND_ALIKE)


def within_two_edits(sent: str, known: Iterable[str]) -> list[str]:
    from rapidfuzz.distance import OSA

    folded = fold(sent[:_LONGEST])
    return [one for one in known if OSA.distance(folded, fold(one), score_cutoff=2) <= 2]


def closest_first(sent: str, known: Iterable[str]) -> tuple[str, ...]:
    """For the alternatives in a correction, never for a repair."""
    from rapidfuzz.fuzz import ratio

    wanted = sent[:_LONGEST].lower()
    return tuple(sorted(known, key=lambda one: -ratio(wanted, one.lower())))
