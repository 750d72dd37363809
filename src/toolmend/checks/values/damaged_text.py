"""Text that was damaged on its way out of the model: by its own call markup, by HTML escaping or by JSON's."""

import html
import re

from toolmend.checks.base import PendingCall
from toolmend.core.finding import Finding, Kind
from toolmend.core.patterns import LazyPattern
from toolmend.core.values import Json, value_at
from toolmend.languages import patterns
from toolmend.schema.parameters import Argument, ValueKind
from toolmend.seen import Seen
from toolmend.seen.sources import LONGEST_VALUE, Sources
from toolmend.text.words import fold

_FRAMES = frozenset("parameter param arg_value invoke function function_call function_calls tool_call".split())
_PREFIX = r"(?:[a-z]{1,12}:|｜DSML｜)?"
_CLOSER = LazyPattern(rf"</{_PREFIX}([\w-]{{1,64}})>(?=\s{{0,40}}(?:\Z|</?{_PREFIX}([\w-]{{1,64}})))")
_OPENER = LazyPattern(rf"""<{_PREFIX}(?:parameter(?: name)?=["']?|arg_key>)([\w-]{{1,64}})""")
_SPECIAL = LazyPattern(r"""\A<(?:[|｜][\w▁]{1,30}[|｜]>|\|")|<(?:[|｜][\w▁]{1,30}[|｜]>|\|"\|?>?)\Z""")
_ENTITY = LazyPattern(r"&(?:amp|lt|gt|quot|apos|#39|#x27|#34);")
_RAW = LazyPattern(r"[<>]|&(?!#?\w{1,8};)")
_OPERATOR = LazyPattern(r"&amp;&amp;|[=2-]&gt;| &[lg]t;=? |&gt;&gt;|&lt;/\w{1,20}&gt;")
_MARKUP = LazyPattern(patterns(lambda one: one.parameters.MARKUP))
# A drive or a share, then only what a path can hold, with a control character where a separator was meant.
_BROKEN_PATH = LazyPattern(
    r"""(?:[A-Za-z]:(?=[\\\t\n\r\x08\f])|\\\w)(?=.{0,260}?[\t\n\r\x08\f]\w)[^:*?"<>|/]{1,260}\Z""", re.DOTALL
)
_STRAY_CONTROL = LazyPattern(r"\x08(?:[A-Za-z(\\]|(?<=\w\x08)\Z)|\frac\{")
_FILE = LazyPattern(r"[\w.\\\t\n\r\f -]+\.[A-Za-z]\w{0,4}")
_ESCAPES = str.maketrans({"\t": r"\t", "\n": r"\n", "\r": r"\r", "\f": r"\f"})
_NEXT_KEY = LazyPattern(r'\A[^"{]*",\s*"(\w{1,64})":')
_LIST = LazyPattern(r'\["[^"]*"(?:, ?"[^"]*")*\]')
_WRAPPED = LazyPattern(r'"[^"]+"|(?:\\u[0-9a-fA-F]{4})+')
_HALF_ESCAPE = LazyPattern(r"\x00[0-9a-fA-F]{2}")
"""What `\\u00e7` becomes with two zeros too many."""
_AROUND = 8


def damaged_text(argument: Argument, call: PendingCall, seen: Seen) -> Finding | None:
    code = _damage(argument, call, seen.sources) if type(argument.value) is str else None
    return Finding(code, Kind.DOUBT, argument.path) if code else None


def _damage(argument: Argument, call: PendingCall, sources: Sources) -> str | None:
    _, parameter, text = argument
    if _lost_backslashes(text, sources):
        return "value_backslashes"
    if _HALF_ESCAPE.search(text) and not sources.have_verbatim(text):
        return "value_nul"
    if len(text) <= LONGEST_VALUE and _is_still_encoded(argument, call, sources):
        return "value_encoded"
    if "<" in text:
        found = _markup(text, parameter.key, set(call.offer.schema.root.properties), call.arguments)
        is_new = found and not sources.contain(text[max(0, found.start() - _AROUND) : found.end()])
        return "value_markup" if is_new else None
    if _ENTITY.search(text) and not _RAW.search(text):
        is_meant = _MARKUP.search(f"{call.name} {parameter.key} {parameter.description} {sources.request}".lower())
        return "value_escaped" if not is_meant and _was_escaped(text, call.arguments, sources) else None
    return None


def _lost_backslashes(text: str, sources: Sources) -> bool:
    """Whether JSON read the backslashes of a path, a pattern or a formula as control characters."""
    if _BROKEN_PATH.match(text) or (("\b" in text or "\f" in text) and _STRAY_CONTROL.search(text)):
        return not sources.contain(text)
    # The user's own "a\\nb" may well ask for a line break, so only a path's ending tells.
    is_path = len(text) <= LONGEST_VALUE and not text.isprintable() and _FILE.fullmatch(text)
    return bool(is_path) and fold(text.translate(_ESCAPES)) in sources.dialogue


def _is_still_encoded(argument: Argument, call: PendingCall, sources: Sources) -> bool:
    """Whether a piece of the call's JSON is left in a value: its quotes, its escapes, a list, or the next key."""
    (path, parameter, text), arguments = argument, call.arguments
    if ('"' not in text and "\\u" not in text) or sources.have_verbatim(text):
        return False
    if (key := _NEXT_KEY.search(text)) and key[1] in call.offer.schema.root.properties:
        return key[1] not in arguments
    if type(path[-1]) is int and _LIST.fullmatch(text):
        return value_at(arguments, path[:-1]) == [text] and "json" not in parameter.description
    # Quotes in a query ask for an exact phrase, and escapes in code are code.
    if parameter.kind is ValueKind.OWN or not _WRAPPED.fullmatch(text):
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
    if sources.contain(escaped) or any(type(other) is str and plain in other for other in arguments.values()):
        return False
    return bool(operator) or sources.contain(plain)
