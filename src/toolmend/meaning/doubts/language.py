"""Whether a dialogue is in a language in which the absence of a word means anything."""

import re

from toolmend.languages import ENGLISH, Language, language_of
from toolmend.meaning.doubts.text import FOREIGN, TOKEN
from toolmend.routing.lexicon import KINDRED, STOP_WORDS, VAGUE

_KANA_OR_HANGUL = re.compile("[\u3040-\u30ff\u1100-\u11ff]")
_ENGLISH = STOP_WORDS.union(VAGUE) - set("am an as at do in me no or so was will also per via re ve her".split())
_EVERYDAY = frozenset(word for row in KINDRED for word in row)
_OTHER = frozenset(
    """que una un para por con del el los las en de la le les des du une je pour est avec der das und ich ein eine mit
    bitte fur nach ist um uma em voce che il di della het een ik voor yang saya ke untuk bir icin cho toi""".split()
)
"""The commonest words of other languages that are written in Latin letters."""


def language_read(text: str, vocabulary: frozenset[str]) -> Language | None:
    """The language of folded `text`, or None if it is one whose words and numerals cannot be read here.

    Terse English has few of the usual words, so everyday ones and the tools' own `vocabulary` count too.
    """
    if (language := language_of(text[-400:])) is not ENGLISH:
        return None if _KANA_OR_HANGUL.search(text) else language
    words = {word for word in TOKEN.findall(text) if word.isalpha()}
    english = len(words & _ENGLISH) + any(len(word) > 3 for word in words & vocabulary | words & _EVERYDAY)
    return ENGLISH if english > len(words & _OTHER) and len(FOREIGN.findall(text)) <= len(words) else None
