"""Finding a value in text that may spell it a little differently."""

import re
import unicodedata

from toolmend.core.language import Language, language_of
from toolmend.routing.lexicon import KINDRED, STOP_WORDS, VAGUE

TOKEN = re.compile(r"[a-z0-9]+")
HAN = re.compile(r"[\u3400-\u9fff]")
FOREIGN = re.compile(r"[^\W\da-z_]")
"""A letter, in folded text, that English does not have."""

_ESCAPED = re.compile(r"\\u([0-9a-f]{4})")
_ACCENT = re.compile("[\u0300-\u036f]")
_REFUSAL = re.compile(r"\b(?:no|not|never|without|except|exclud\w+|\w+n['’]t)\b[^.,;!?]{0,40}|[不别除无][^，。,]{0,12}")
_KANA_OR_HANGUL = re.compile("[\u3040-\u30ff\u1100-\u11ff]")
_ENGLISH = STOP_WORDS.union(VAGUE) - set("am an as at do in me no or so was will also per via re ve her".split())
_EVERYDAY = frozenset(word for row in KINDRED for word in row)
_OTHER = frozenset(
    """que una un para por con del el los las en de la le les des du une je pour est avec der das und ich ein eine mit
    bitte fur nach ist um uma em voce che il di della het een ik voor yang saya ke untuk bir icin cho toi""".split()
)
"""The commonest words of other languages that are written in Latin letters."""
_LONGEST_NORMALISED = 24_000
_MOST_NEAR_MISSES = 200


def fold(text: str) -> str:
    """Lower case, with the escapes of JSON undone and, in all but long documents, full-width forms and accents."""
    text = text.lower()
    if "\\" in text:
        text = _ESCAPED.sub(lambda escape: chr(int(escape[1], 16)), text)
    if text.isascii() or len(text) > _LONGEST_NORMALISED:
        return text
    return _ACCENT.sub("", unicodedata.normalize("NFKD", text))


def language_read(text: str, vocabulary: frozenset[str]) -> Language | None:
    """The language of folded `text`, or None if it is one whose words and numerals cannot be read here.

    Terse English has few of the usual words, so everyday ones and the tools' own `vocabulary` count too.
    """
    if language_of(text[-400:]) == "zh":
        return None if _KANA_OR_HANGUL.search(text) else "zh"
    words = {word for word in TOKEN.findall(text) if word.isalpha()}
    english = len(words & _ENGLISH) + any(len(word) > 3 for word in words & vocabulary | words & _EVERYDAY)
    return "en" if english > len(words & _OTHER) and len(FOREIGN.findall(text)) <= len(words) else None


def affirmed(text: str) -> str:
    """Folded `text` less the clauses that say what is not wanted."""
    return _REFUSAL.sub(" ", text)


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
