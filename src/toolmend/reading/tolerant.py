"""JSON and Python literals as models write them.

Only spelling is forgiven. Every bracket and quote must be closed by the text itself, nothing is computed, and no
character that could be data is skipped. Each token is matched once, so time is linear.
"""

import re
from math import isfinite
from typing import Any

from toolmend.core.limits import MAX_DEPTH
from toolmend.core.patterns import LazyPattern
from toolmend.core.values import Json
from toolmend.languages import patterns
from toolmend.reading.escapes import unescaped
from toolmend.reading.unreadable import CUT, Unreadable, stuck

_DOUBLE = r'"[^"\\]*+(?:\\.[^"\\]*+)*+"'
# An apostrophe between two letters cannot be a closing quote.
_SINGLE = r"'[^'\\]*+(?:(?:\\.|(?<=[A-Za-z])'(?=[A-Za-z]))[^'\\]*+)*+'"
_TOKEN = LazyPattern(
    rf"""\s*+([,，]?+)\s*+
    (?: ( "[^"\\]*+" | '[^'\\]*+' | [\w$-][\w\\.$-]*+ | {_DOUBLE} | {_SINGLE} | “[^“”]*+” | <\|"\|>[^<]*+<\|"\|> )
        \s*+([:=：])\s*+ )?+
    (?: (?!\"\"\"|''')({_DOUBLE}|{_SINGLE})
      | (-?(?:0|[1-9][0-9]{{0,3999}}+))(?=[\s,，}}\])])
      | ([{{}}\[\]()] | (?:true|false|null|True|False|None)(?=[\s,，}}\])]))
      | (-?(?:0|[1-9][0-9]*+)(?:\.[0-9]++(?:[eE][-+]?[0-9]++)?|[eE][-+]?[0-9]++))(?=[\s,，}}\])])
      | () )""",
    re.VERBOSE | re.DOTALL,
)
_NOISE = LazyPattern(r"(?://|\#(?=\s))[^\n]*+\n|/\*.*?\*/|\\[nrt]", re.DOTALL)
_OMISSION = LazyPattern(rf"\.\.\.|…|{patterns(lambda one: one.framing.OMITTING)}")
_LONG_QUOTE = LazyPattern(
    r"""(?:<\|"\|>(.*?)<\|"\|>|<escape>(.*?)<escape>|<ctrl46>(.*?)<ctrl46>"""
    r"""|“([^“”]*+)”|‘([^‘’]*+)’|r"(?!"")([^"]*+)(?<!\\)"|r'(?!'')([^']*+)(?<!\\)')"""
    r"""|(?P<mark>\"\"\"|''')(?P<body>(?:[^\\"']++|\\.|(?!(?P=mark))["'])*+)(?P=mark)""",
    re.DOTALL,
)
_OPEN_QUOTE = LazyPattern(r"""r?["']|[“‘]|<\|"\|>|<escape>|<ctrl46>|/\*""")
_WORD = LazyPattern(r"""[^,，{}\[\]()"\n\\]*+""")
_LOOSE_NUMBER = LazyPattern(
    r"-?(?:(?:0|[1-9][0-9]*+)\.|\.[0-9]++)(?:[eE][-+]?[0-9]++)?|-?[1-9][0-9]{0,2}(_[0-9]{3}){1,9}"
)
_PLAIN_TEXT = LazyPattern(r"(?!.*(?:: |\.\.\.| //))[\w/.~@+][\w/.:@+~ -]*+")
_NOT_FINITE = LazyPattern(r"[-+]?(?:nan|inf|infinity|[0-9]{4000,}+)", re.IGNORECASE)
_NO_VALUE = frozenset({"undefined", "nil", "null", "none", "true", "false"})
_CONTROL = LazyPattern(r"[\x00-\x1f]")
_LITERALS = {"true": True, "false": False, "null": None, "True": True, "False": False, "None": None}
_CLOSERS = {"{": "}", "[": "]", "(": ")"}


class Scanner:
    """Reads values from `text` at `at`, and keeps the code of each liberty that it took in `repairs`."""

    __slots__ = ("at", "markdown", "python", "repairs", "text")

    def __init__(self, text: str, at: int = 0, *, python: bool = False, markdown: bool = False) -> None:
        self.text, self.at = text, at
        self.python = python
        """Whether this is Python source, where a bare word is a variable and not text."""
        self.markdown = markdown
        """Whether the model is known to escape underscores for Markdown."""
        self.repairs: dict[str, None] = {}

    def container(self) -> Any:
        """The object, list or tuple that opens here."""
        self.at += 1
        return self._members(_CLOSERS[self.text[self.at - 1]], 1)

    def arguments(self) -> tuple[Json, list[Any]]:
        """The named and the unnamed values of a call, from just after its opening parenthesis."""
        unnamed: list[Any] = []
        return self._members(")", 1, unnamed), unnamed

    def _members(self, closer: str, depth: int, unnamed: list[Any] | None = None) -> Any:
        """What stands before `closer`. Each token is a comma, a key and a value, any of which may be missing.

        One loop, since a method call for each token would take as long as reading it.
        """
        if depth > MAX_DEPTH:
            raise Unreadable("too_deep", self.at, str(MAX_DEPTH))
        text, repairs, at, next_token = self.text, self.repairs, self.at, _TOKEN.match
        keyed = closer == "}" or unnamed is not None
        named: Json = {}
        items = [] if unnamed is None else unnamed
        key: str | None = None
        value: Any
        started = separated = False
        while True:
            token = next_token(text, at)
            assert token is not None
            comma, written, colon, string, integer, mark, real, _ = token.groups()
            if comma:
                if separated or not started or key is not None:
                    raise self._stuck(at)
                separated = True
                if comma != ",":
                    repairs["json_punctuation"] = None
            if written:
                if key is not None or not keyed:
                    raise self._stuck(at)
                if started and not separated:
                    if not text[at - 1 : at + 1].strip("\"'") or not (text[at].isspace() or text[at - 1] == "\n"):
                        raise self._stuck(at)
                    separated, repairs["json_punctuation"] = True, None
                if colon != ":":
                    repairs["json_punctuation"] = None
                key = written[1:-1] if written[0] == '"' and "\\" not in written else self._key(written)
            at = token.end()
            if string:
                value = string[1:-1]
                if string[0] == "'":
                    repairs["json_quotes"] = None
                elif not value.isprintable() and _CONTROL.search(value):
                    repairs["json_control"] = None
                if "\\" in value:
                    value = self._unescaped(value, string[0], at)
            elif integer:
                value = int(integer)
            elif mark == closer and key is None:
                break
            elif mark in _CLOSERS:
                self.at = at
                value = self._members(_CLOSERS[mark], depth + 1)
                at = self.at
            elif mark in _LITERALS:
                value = _LITERALS[mark]
                if mark[0] < "a":
                    repairs["json_literal"] = None
            elif mark:
                raise Unreadable("json_broken", at)
            elif real:
                if not isfinite(value := float(real)):
                    raise Unreadable("number_invalid", at)
            elif noise := _NOISE.match(text, at):
                if _OMISSION.search(noise[0]):
                    raise Unreadable("value_not_literal", at)
                at, repairs["json_debris"] = noise.end(), None
                continue
            else:
                value, at = self._unusual(at, has_key=key is not None)
            if started and not separated:
                raise self._stuck(at)
            if key is None:
                if closer == "}" or named:
                    raise self._stuck(at)
                items.append(value)
            elif key not in named:
                named[key] = value
            elif repr(named[key]) == repr(value):
                repairs["key_repeated"] = None
            else:
                raise Unreadable("key_conflict", at, key[:60])
            key, started, separated = None, True, False
        self.at = at
        if separated:
            repairs["json_punctuation"] = None
        if keyed:
            return named
        if closer == ")":
            repairs["json_literal"] = None
            return items[0] if len(items) == 1 and not separated else items
        return items

    def _key(self, written: str) -> str:
        quote = written[0]
        if quote != '"':
            self.repairs["json_quotes"] = None
        if "\\_" in written and "\\\\" not in written:
            self.markdown, self.repairs["json_escape"] = True, None
            written = written.replace("\\_", "_")
        if quote in "\"'":
            return self._unescaped(written[1:-1], quote, self.at) if "\\" in written else written[1:-1]
        return written[1:-1] if quote == "“" else written[5:-5] if quote == "<" else written

    def _unescaped(self, body: str, quote: str, at: int) -> str:
        try:
            text, mended = unescaped(body, quote, python=self.python or quote == "'", markdown=self.markdown)
        except Unreadable as error:
            raise Unreadable(error.code, at) from None
        if mended:
            self.repairs["json_escape"] = None
        return text

    def _unusual(self, at: int, *, has_key: bool) -> tuple[Any, int]:
        """A value in other quotes or in none, and its end."""
        text = self.text
        if quoted := _LONG_QUOTE.match(text, at):
            self.repairs["json_quotes"] = None
            body = quoted[quoted.lastindex or 0]
            if quoted["mark"] and "\\" in body:
                body = self._unescaped(body, quoted["mark"][0], quoted.end())
            return body, quoted.end()
        found = _WORD.match(text, at)
        assert found is not None
        word, end = found[0].rstrip(), found.end()
        if end == len(text) or _OPEN_QUOTE.match(text, at):
            raise Unreadable(CUT, len(text))
        if number := _LOOSE_NUMBER.fullmatch(word):
            self.repairs["json_literal"] = None
            if isfinite(value := int(word) if number[1] else float(word)):
                return value, end
        if number or _NOT_FINITE.fullmatch(word):
            raise Unreadable("number_invalid", end)
        if not word or text[end] == '"':
            raise Unreadable("json_broken", end)
        is_text = has_key and not self.python and text[end] in ",，}\n" and word.lower() not in _NO_VALUE
        if not (is_text and _PLAIN_TEXT.fullmatch(word)):
            raise Unreadable("value_not_literal", end)
        self.repairs["json_unquoted"] = None
        return word, end

    def _stuck(self, at: int) -> Unreadable:
        return stuck(self.text, at, "json_broken")
