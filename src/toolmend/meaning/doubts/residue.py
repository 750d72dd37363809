"""Text that was damaged on its way out of the model: by its own call markup, by HTML escaping or by JSON's."""

import html
import re
from collections.abc import Iterator

from toolmend.core.values import Json, Path, value_at
from toolmend.meaning.doubts.placeholders import LONGEST
from toolmend.meaning.doubts.signs import Sign
from toolmend.meaning.doubts.slots import Role, Slot, Value
from toolmend.meaning.doubts.sources import Sources
from toolmend.meaning.doubts.text import fold
from toolmend.meaning.scene import Scene

_FRAMES = frozenset("parameter param arg_value invoke function function_call function_calls tool_call".split())
_PREFIX = r"(?:[a-z]{1,12}:|｜DSML｜)?"
_CLOSER = re.compile(rf"</{_PREFIX}([\w-]{{1,64}})>(?=\s{{0,40}}(?:\Z|</?{_PREFIX}([\w-]{{1,64}})))")
_OPENER = re.compile(rf"""<{_PREFIX}(?:parameter(?: name)?=["']?|arg_key>)([\w-]{{1,64}})""")
_SPECIAL = re.compile(r"""\A<(?:[|｜][\w▁]{1,30}[|｜]>|\|")|<(?:[|｜][\w▁]{1,30}[|｜]>|\|"\|?>?)\Z""")
_ENTITY = re.compile(r"&(?:amp|lt|gt|quot|apos|#39|#x27|#34);")
_RAW = re.compile(r"[<>]|&(?!#?\w{1,8};)")
_OPERATOR = re.compile(r"&amp;&amp;|[=2-]&gt;| &[lg]t;=? |&gt;&gt;|&lt;/\w{1,20}&gt;")
_MARKUP = re.compile(r"html|xml|escap|entit|encod|转义|轉義")
# A drive or a share, then only what a path can hold, with a control character where a separator was meant.
_BROKEN_PATH = re.compile(
    r"""(?:[A-Za-z]:(?=[\\\t\n\r\x08\f])|\\\w)(?=.{0,260}?[\t\n\r\x08\f]\w)[^:*?"<>|/]{1,260}\Z""", re.DOTALL
)
_STRAY_CONTROL = re.compile(r"\x08[A-Za-z(\\]|\w\x08\Z|\frac\{")
_FILE = re.compile(r"[\w.\\\t\n\r\f -]+\.[A-Za-z]\w{0,4}")
_ESCAPES = str.maketrans({"\t": r"\t", "\n": r"\n", "\r": r"\r", "\f": r"\f"})
_NEXT_KEY = re.compile(r'\A[^"{]*",\s*"(\w{1,64})":')
_LIST = re.compile(r'\["[^"]*"(?:, ?"[^"]*")*\]')
_WRAPPED = re.compile(r'"[^"]+"|(?:\\u[0-9a-fA-F]{4})+')
_AROUND = 8


def residue_signs(scene: Scene, arguments: Json, values: list[Value], sources: Sources) -> Iterator[Sign]:
    for path, slot, value in values:
        if type(value) is not str:
            continue
        if _lost_backslashes(value, sources):
            yield Sign("value_backslashes", path)
        elif len(value) <= LONGEST and _is_still_encoded(value, path, slot, scene, arguments, sources):
            yield Sign("value_encoded", path)
        elif "<" in value:
            found = _markup(value, slot.key, set(scene.offer.schema.root.properties), arguments)
            if found and not sources.contain(fold(value[max(0, found.start() - _AROUND) : found.end()])):
                yield Sign("value_markup", path)
        elif "&" in value and _ENTITY.search(value) and not _RAW.search(value):
            meant = _MARKUP.search(f"{scene.offer.name} {slot.key} {slot.description} {sources.request}".lower())
            if not meant and _was_escaped(value, arguments, sources):
                yield Sign("value_escaped", path)


def _lost_backslashes(text: str, sources: Sources) -> bool:
    """Whether JSON read the backslashes of a path, a pattern or a formula as control characters."""
    if _BROKEN_PATH.match(text) or _STRAY_CONTROL.search(text):
        return not sources.contain(fold(text))
    # The user's own "a\\nb" may well ask for a line break, so only a path's ending tells.
    is_path = len(text) <= LONGEST and not text.isprintable() and _FILE.fullmatch(text)
    return bool(is_path) and fold(text.translate(_ESCAPES)) in sources.dialogue


def _is_still_encoded(text: str, path: Path, slot: Slot, scene: Scene, arguments: Json, sources: Sources) -> bool:
    """Whether a piece of the call's JSON is left in a value: its quotes, its escapes, a list, or the next key."""
    if ('"' not in text and "\\u" not in text) or sources.hold_verbatim(text):
        return False
    if (key := _NEXT_KEY.search(text)) and key[1] in scene.offer.schema.root.properties:
        return key[1] not in arguments
    if type(path[-1]) is int and _LIST.fullmatch(text):
        return value_at(arguments, path[:-1]) == [text] and "json" not in slot.description
    # Quotes in a query ask for an exact phrase, and escapes in code are code.
    if slot.role is Role.OWN or not _WRAPPED.fullmatch(text):
        return False
    return fold(text).strip('"') in sources.dialogue


def _markup(text: str, key: str, parameters: set[str], arguments: Json) -> re.Match[str] | None:
    """Where the call's own frame shows in `text`. Markup that the text itself opened is its content."""
    tried: set[str] = set()
    for closer in _CLOSER.finditer(text):
        name, following = closer.groups()
        framed = following is None or following in _FRAMES or following in parameters or following == "arg_key"
        if framed and (name in _FRAMES or name == key) and name not in tried:
            tried.add(name)
            if not re.search(rf"<{_PREFIX}{re.escape(name)}\b", text[: closer.start()]):
                return closer
    opener = _OPENER.search(text)
    if opener and opener[1] in parameters and opener[1] not in arguments and "</" not in text[opener.end() :]:
        return opener
    return _SPECIAL.search(text[:40]) or _SPECIAL.search(text, max(0, len(text) - 40))


def _was_escaped(text: str, arguments: Json, sources: Sources) -> bool:
    """Whether the conversation has the same passage unescaped, or it is an operator that only works so."""
    operator = _OPERATOR.search(text)
    found = operator or _ENTITY.search(text)
    assert found
    before = text[max(0, found.start() - _AROUND) : found.start()].rpartition(";")[2]
    escaped = before + found[0] + text[found.end() : found.end() + _AROUND].partition("&")[0]
    plain = html.unescape(escaped)
    # An edit from the plain passage to the escaped one is deliberate.
    if sources.contain(fold(escaped)) or any(type(other) is str and plain in other for other in arguments.values()):
        return False
    return bool(operator) or sources.contain(fold(plain))
