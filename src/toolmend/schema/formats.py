"""Formats whose RFC is narrower than what the tools that declare them take, such as those of pydantic and zod."""

from collections.abc import Callable

from toolmend.core.patterns import LazyPattern

_AMOUNT = r"\d++(?:[.,]\d++)?"
_PATTERNS = {
    # As a browser takes them, with Chinese, accents and brackets left unencoded.
    "uri": r"[A-Za-z][A-Za-z0-9+.-]*+:[^\s\x00-\x1f<>\\]*+",
    "uri-reference": r"[^\s\x00-\x1f<>\\]*+",
    # ISO 8601, which has signs and fractions and may skip a unit.
    "duration": rf"(?a)[-+]?P(?=.)(?:{_AMOUNT}Y)?(?:{_AMOUNT}M)?(?:{_AMOUNT}W)?(?:{_AMOUNT}D)?"
    rf"(?:T(?=.)(?:{_AMOUNT}H)?(?:{_AMOUNT}M)?(?:{_AMOUNT}S)?)?",
    # A model that is made to give an offset adds `Z`, and 09:30 in the shop becomes 09:30 in Greenwich.
    "time": r"(?a)(?:[01]\d|2[0-3]):[0-5]\d:(?:[0-5]\d|60)(?:\.\d++)?(?:[Zz]|[-+](?:[01]\d|2[0-3]):[0-5]\d)?",
    # Only the tool knows its dialect.
    "regex": r"(?s).*",
}


def _checker(pattern: LazyPattern) -> Callable[[str], bool]:
    return lambda text: pattern.fullmatch(text) is not None


FORMATS = {name: _checker(LazyPattern(pattern)) for name, pattern in _PATTERNS.items()}
