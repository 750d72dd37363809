"""Text from a model or a tool, made fit to stand in a question: on one line, all visible, and inert as Markdown."""

import json
from typing import Any

from toolmend.core.patterns import LazyPattern

# Letters and marks that draw nothing, which `str.isprintable` lets through.
_BLANKS = r"\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2800\u3164\ufe00-\ufe0f\uffa0\U000e0100-\U000e01ef"
_HIDDEN = LazyPattern(rf"[{_BLANKS}]| {{33,}}")
_PLAIN = LazyPattern(r"(?:[^\W_]|[-+.,:/%¥$€£]|(?<=\w)[ _](?=\w)){1,64}")
_MARKUP = LazyPattern(r"[\\`*\[\]<>~$&|]|(?<!\w)_")
_OPENERS = {"<!--": "-->", "<?": "?>", "<![cdata[": "]]>"}
# Tags that hide what follows by themselves, and any other with an attribute, which may be `hidden` or a style.
_HIDING = "script|style|textarea|title|template|details|dialog|noscript|iframe|select|svg|video|audio|canvas|think"
_TAG = LazyPattern(rf"<({_HIDING})\b|<([a-z][\w-]{{0,30}})[\s/][^<>]{{0,200}}?(?:=|hidden|popover)")
_WHOLE_TAG = LazyPattern(r"""<(?:[^<>"']|"[^"<]*"|'[^'<]*')*+>""")

as_json = json.JSONEncoder(ensure_ascii=False, default=str).encode
"""A value as people and models read it."""


def exactly(value: Any) -> str:
    """The whole of `value`, as JSON in a code span that nothing in it can close."""
    return "`{}`".format(visible(as_json(value)).replace("`", r"\u0060"))


def inline(value: Any) -> str:
    """A short, plain value as it is; any other as `exactly` gives it."""
    text = value if isinstance(value, str) else as_json(value)
    return text if _PLAIN.fullmatch(text) and text == visible(text) else exactly(value)


def sentence(text: str) -> str:
    """A sentence that may quote values. One with markup in it goes into a code span."""
    text = visible(text)
    return "`{}`".format(text.replace("`", r"\u0060")) if _MARKUP.search(text) else text


def visible(text: str) -> str:
    """`text` with line breaks, control characters, invisible ones and long gaps written as JSON escapes."""
    if not text.isprintable():
        text = text.translate({ord(char): _escape(char) for char in set(text) if not char.isprintable()})
    return _HIDDEN.sub(lambda found: _escape(found[0]), text)


def clip(text: str, limit: int) -> str:
    return text if len(text) <= limit else f"{text[:limit]}…"


def hides_what_follows(text: str) -> bool:
    """Whether `text` leaves some HTML open or drives a terminal, so that the text after it might not be shown."""
    text = text.lower()
    last_opened = {found[1] or found[2]: found.start() for found in _TAG.finditer(text)}
    return (
        "\x1b" in text
        or "\x9b" in text
        or len(last_opened) > 32
        or any(text.rfind(start) > text.rfind(end) for start, end in _OPENERS.items())
        or any(_is_open(name, at, text) for name, at in last_opened.items())
    )


def _is_open(name: str, at: int, text: str) -> bool:
    if name in ("img", "br", "hr", "input"):
        return not _WHOLE_TAG.match(text, at)
    return at > text.rfind(f"</{name}>") or text.count(f"<{name}") > text.count(f"</{name}>")


def _escape(text: str) -> str:
    return json.dumps(text)[1:-1].replace(" ", r"\u0020").replace("\x7f", r"\u007f")
