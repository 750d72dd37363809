"""Symbols, in which case and punctuation are meaning and not style: `mS` and `ms`, `Co` and `CO`, `N/m` and `Nm`.

A word is written in one of three styles: lower, UPPER or Capitalised. A short value in none of them is a symbol.
"""

from toolmend.core.patterns import LazyPattern
from toolmend.languages import words

# Words are joined by spaces, hyphens and underscores. Symbols are joined by anything else.
_SHORT = LazyPattern(r"(?:[^\W\d_]{1,4}+(?![^\W\d_])|[^\w\s-]|\d)++")
# Two letters are too few to tell a capitalised word from an element or a unit, so those words are listed.
_SHORT_WORDS = {word.title() for word in words(lambda one: one.repairs.SHORT_WORDS)}
_WORD = LazyPattern(r"(?=[^aeiouy]*+[aeiouy]|[AEIOU])[A-Z][a-z]{2,}+\d*+")
# Some units look like words, and the case of their first letter is a factor: milli or mega, pico or peta, Cal or cal.
_UNIT = "bar|mol|cal|rad|rem|ohm|gal|sec|torr|ton|bit|byte|bps|ev|hz|pa|wh|ah|va|sv|gy|bq|ci|lm|lx|cd|wb|pc|yr"
_PREFIXED = LazyPattern(rf"(?i)[\d. ]*+(?:[mp](?:{_UNIT})s?|m[abfghjlmnstvwω]|cal)(?:[/·*^²³].*)?")
# A letter that is a flag or a format's directive, or that tells minutes from months.
_OPERATIVE = LazyPattern(r"-[A-Za-z]|.*%[A-Za-z].*|\d+ ?[mM]")
_PERIODS = frozenset("dhkwyDHKWY")
# Here a separator is a division, a sign, or the very thing that is being chosen.
_PUNCTUATED = LazyPattern(
    r"(?i)\w{1,3}/\w{1,3}|(?:.*/)?(?:UTC|GMT)-\d.*|[dmy]{1,4}[-/. ][dmy]{1,4}(?:[-/. ][dmy]{1,4})?"
)


def differ_as_symbols(sent: str, member: str, members: list[str]) -> bool:
    """Whether two values that differ only in case and separators may be different things."""
    if sent == member:
        return False
    pair = sent, member
    if sent.casefold() != member.casefold():
        if any(map(_PUNCTUATED.fullmatch, pair)):
            return True
        if _letters(sent) == _letters(member):
            return False
    if any(map(_PREFIXED.fullmatch, pair)) and _letters(sent)[0] != _letters(member)[0]:
        return True
    if any(map(_is_symbol, pair)) or any(map(_OPERATIVE.fullmatch, pair)):
        return True
    # Among symbols, `mw` is no more `MW` than it is `mW`.
    if len(member) <= 2 and any(map(_is_symbol, members)):
        return True
    return member in ("m", "M") and not _PERIODS.isdisjoint(members)


def _is_symbol(text: str) -> bool:
    is_mixed = text != text.lower() and text != text.upper()
    return is_mixed and _SHORT.fullmatch(text) is not None and not (text in _SHORT_WORDS or _WORD.fullmatch(text))


def _letters(text: str) -> list[str]:
    return list(filter(str.isalpha, text))
