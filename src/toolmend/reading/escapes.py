"""What the backslashes in a quoted string stand for."""

import re

from toolmend.core.patterns import LazyPattern
from toolmend.reading.unreadable import Unreadable

_ESCAPE = LazyPattern(
    r"\\(u(?=[0-9a-fA-F]{4})|x(?=[0-9a-fA-F]{2})|U(?=00(?:0[0-9a-fA-F]|10)[0-9a-fA-F]{4})|[^uxU]|(?=.))", re.DOTALL
)
_JSON = frozenset("\\/bfnrtu")
_PYTHON = frozenset("\\bfnrtuxU")
# Escapes in some language, and just as likely the start of \alpha or a back-reference.
_EITHER = frozenset("av01234567xU\n\r_")
_QUOTES = frozenset("\"'")
_SLASH = LazyPattern(r"(\\\\)|\\(/)")
_MARKDOWN = LazyPattern(r"(\\\\)|\\([_*])")
_BARE_APOSTROPHE = LazyPattern(r"(?<!\\)'")
_DRIVE = LazyPattern(r"[A-Za-z]:\\[bfnrt][\w .-]+(?:\\[bfnrt][\w .-]+)*")


def unescaped(body: str, quote: str, *, python: bool, markdown: bool) -> tuple[str, bool]:
    """The string between two `quote`s, and whether it had escapes that its language lacks.

    Unknown escapes show that the model did not escape its backslashes, so they stay. Beside them a known one
    has two readings: `C:\\Data\\new` may or may not hold a line break.
    """
    if markdown:
        body = _MARKDOWN.sub(r"\1\2", body)
    kinds = set(_ESCAPE.findall(body))
    unknown = kinds - _QUOTES - (_PYTHON if python else _JSON)
    # In `print('it\'s')` the backslash belongs to the code, not to the JSON around it.
    odd_apostrophe = not python and "'" in kinds
    if (odd_apostrophe and _BARE_APOSTROPHE.search(body)) or _DRIVE.fullmatch(body):
        raise Unreadable("escape_ambiguous")
    if unknown:
        if unknown <= _EITHER or not (kinds - unknown) <= {quote}:
            raise Unreadable("escape_ambiguous")
        return body.replace("\\" + quote, quote), True
    if "/" in kinds:
        body = _SLASH.sub(r"\1\2", body)
    text = body.encode("latin-1", "backslashreplace").decode("unicode_escape")
    if "u" in kinds or "U" in kinds:
        try:
            text = text.encode("utf-16", "surrogatepass").decode("utf-16")
        except UnicodeError:
            raise Unreadable("text_invalid") from None
    return text, odd_apostrophe
