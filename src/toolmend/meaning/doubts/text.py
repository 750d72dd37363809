"""Finding a value in text that may spell it a little differently."""

import unicodedata

from toolmend.core.patterns import LazyPattern

TOKEN = LazyPattern(r"[a-z0-9]+")
FOREIGN = LazyPattern(r"[^\W\da-z_]")
"""A letter, in folded text, that English does not have."""

_ESCAPED = LazyPattern(r"\\u[0-9a-fA-F]{4}")
_ACCENT = LazyPattern("[\u0300-\u036f]")
_REFUSAL = LazyPattern(
    r"\b(?:no|not|never|without|except|exclud\w+|\w+n['’]t)\b[^.,;!?]{0,40}|[不别除无][^，。,]{0,12}"
)
_LONGEST_NORMALISED = 24_000
_MOST_NEAR_MISSES = 200


def fold(text: str) -> str:
    """Lower case, with the escapes of JSON undone and, in all but long documents, full-width forms and accents."""
    if "\\" in text and _ESCAPED.search(text):
        text = text.encode("raw_unicode_escape").decode("raw_unicode_escape", "ignore")
    text = text.lower()
    if text.isascii() or len(text) > _LONGEST_NORMALISED:
        return text
    return _ACCENT.sub("", unicodedata.normalize("NFKD", text))


def affirmed(text: str) -> str:
    """Folded `text` less the clauses that say what is not wanted."""
    return _REFUSAL.sub(" ", text)


def is_refusing(text: str) -> bool:
    return bool(_REFUSAL.search(text))


def stands_in(part: str, text: str) -> bool:
    """Whether `part` is in `text` other than as a piece of a longer number or word: 104 is not in 1042."""
    return find_whole(part, text) >= 0


def find_whole(part: str, text: str) -> int:
    """Where `part` stands in `text`, or -1. After many near misses the next place is taken, to bound the time."""
    at, misses = text.find(part), 0
    while at >= 0 and misses < _MOST_NEAR_MISSES:
        end = at + len(part)
        before, after = text[at - 1 : at], text[end : end + 1]
        opens = not before.isalnum() or not _joins(before, part[:1]) or text[at - 2 : at] in ("\\n", "\\t")
        if opens and not (after.isalnum() and _joins(after, part[-1:])):
            break
        at, misses = text.find(part, at + 1), misses + 1
    return at


def _joins(neighbour: str, edge: str) -> bool:
    return neighbour.isdigit() if edge.isdigit() else (pair := neighbour + edge).isascii() and pair.isalpha()
