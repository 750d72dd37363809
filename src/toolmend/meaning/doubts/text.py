"""Finding a value in text that may spell it a little differently."""

import unicodedata

from toolmend.core.patterns import LazyPattern
from toolmend.meaning.negation import DENYING, LEAVING_OUT
from toolmend.routing.terms import terms_of

Stems = frozenset[str]

TOKEN = LazyPattern(r"[a-z0-9]+")
FOREIGN = LazyPattern(r"[^\W\da-z_]")
"""A letter, in folded text, that English does not have."""

_ESCAPED = LazyPattern(r"\\u[0-9a-fA-F]{4}")
_ACCENT = LazyPattern("[\u0300-\u036f]")
_REFUSAL = LazyPattern(rf"(?:{DENYING}|{LEAVING_OUT}|[除无])(?:(?<=[a-z])[^.,;!?]{{0,40}}|[^，。,]{{0,12}})")
_LONGEST_NORMALISED = 24_000
_STEM = 5


def fold(text: str) -> str:
    """Lower case, with the escapes of JSON undone and, in all but long documents, full-width forms and accents."""
    if "\\" in text and _ESCAPED.search(text):
        text = text.encode("raw_unicode_escape").decode("raw_unicode_escape", "ignore")
    text = text.lower()
    if text.isascii() or len(text) > _LONGEST_NORMALISED:
        return text
    return _ACCENT.sub("", unicodedata.normalize("NFKD", text))


def stems_of(text: str) -> Stems:
    """Terms cut short, so that "discovered" meets "discovery"."""
    return frozenset(term[:_STEM] for term in terms_of(text))


def affirmed(text: str) -> str:
    """Folded `text` less the clauses that say what is not wanted."""
    return _REFUSAL.sub(" ", text)


def is_refusing(text: str) -> bool:
    return bool(_REFUSAL.search(text))
