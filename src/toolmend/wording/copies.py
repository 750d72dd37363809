"""Our own text as an application hands it back: trimmed, re-wrapped, escaped, or rendered from Markdown.

Every letter, digit and sign must still be there, in order. Only spacing, quoting and bullets may differ.
"""

import html
import re
import unicodedata
from collections.abc import Iterator
from itertools import islice

_KEPT = re.compile(r"[^\s`\\\u200b\ufeff]")
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_PLAINER = _FULL_WIDTH | str.maketrans("“”‘’", "\"\"''")
_RENDERED = re.compile(r"</?(?:p|br|div|span|blockquote|ul|li|code|pre) ?/?>")
_BULLETS = ">-*•"


def readings(message: str) -> Iterator[str]:
    """The message, and what it was if it has been turned into HTML."""
    yield message
    if "&" in message or "<" in message:
        yield html.unescape(_RENDERED.sub("", message))


def bare(text: str) -> str:
    """What no application changes."""
    return "".join(_KEPT.findall(unicodedata.normalize("NFC", text))).translate(_PLAINER)


def before_copy(message: str, original: str) -> str | None:
    """What precedes the copy of `original` that `message` ends with. None if it ends with no copy."""
    lines = [bare(line).strip(_BULLETS) for line in original.split("\n")]
    for reading in readings(unicodedata.normalize("NFC", message)):
        rest = bare(reading)
        for line in reversed(lines):
            if not (rest := rest.rstrip(_BULLETS)).endswith(line):
                break
            rest = rest.removesuffix(line)
        else:
            start = next(islice(_KEPT.finditer(reading), len(rest), None), None)
            return reading[: start.start()] if start else reading
    return None
