"""Which language a person wrote in, and a sentence in each of them."""

from typing import Literal

from msgspec import Struct

from toolmend.core.patterns import LazyPattern

Language = Literal["en", "zh"]

HAN = LazyPattern(r"[\u3400-\u9fff]")
_LATIN_WORD = LazyPattern(r"[A-Za-z]{2,}")
_SAMPLE = 400


def language_of(text: str) -> Language:
    """Chinese sentences often hold English terms and English ones a Chinese name, so the larger share decides."""
    sample = text[:_SAMPLE]
    if sample.isascii():
        return "en"
    han = len(HAN.findall(sample))
    return "zh" if han and han >= len(_LATIN_WORD.findall(sample)) else "en"


class Phrase(Struct, frozen=True):
    """One `str.format` template for each language."""

    en: str
    zh: str

    def say(self, language: Language, /, **fields: object) -> str:
        return (self.zh if language == "zh" else self.en).format(**fields)
