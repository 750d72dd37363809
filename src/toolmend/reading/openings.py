"""Where in text a call can start. Reading and streaming share these, so that what is read was held back.

A call with a marker of its own can start anywhere. One without can start only at a gate: the start of the answer,
or the end of a sentence that announces it.
"""

import re

from toolmend.core.patterns import LazyPattern
from toolmend.reading.formats.objects import CALL_KEYS
from toolmend.reading.formats.written import NAME
from toolmend.schema.toolset import Offer

THINKING = r"<(?:seed:|mm:)?think(?:ing)?>|\[THINK\]|◁think▷|<\|channel\|>analysis<\|message\|>|<\|channel>thought"
THOUGHT = r"</(?:seed:|mm:)?think(?:ing)?>|\[/THINK\]|◁/think▷|<channel\|>"

MARKER = (
    r"<[ ]?[|｜]|<(?:\w{1,16}:)?(?i:tool|function|invoke|start_function|longcat_tool)|\[TOOL_|```tool_"
    r"|=(?<=to=)functions\."
)
"""The start of any special token or call tag, or gpt-oss's header once a server has stripped its tokens.

Whether a call follows is for the readers to say.
"""

GATE = LazyPattern(r"[:：.!。！]|\n(?<=\S\n)")

LEAD = (
    r"(?:\s++|```(?:[A-Za-z0-9_]{1,12}+(?![(.\\-]))?|`"
    r"|tool_code\n|functools(?=\[)|<[|｜?][^<>\n]{1,60}+>(?:assistant\b)?){0,40}+"
)
"""What may stand between a gate and a call."""

OPENING = LazyPattern(
    rf"""{LEAD}(?:
        (?P<marker>{MARKER})
      | (?P<brackets>[\[\s("'`]{{0,200}}+)
        (?: \{{\s*+["'“]?(?P<key>{NAME})["'”]?\s*+[:：(]
          | (?P<name>{NAME})(?:["']?\(|\s*+(?:\[ARGS\]|<arg_key>|<[|｜]tool)
              |\s*+(?:Action\ Input:\s*+)?\{{|["']\s*+,\s*+\{{|["']?,\s*+["']?\w++=) ) )""",
    re.VERBOSE,
)

_NAMESPACES = ("functions", "default_api", "tools", "print", "call", "multi_tool_use")
_INITIAL = 3


def initials(offer: Offer) -> set[str]:
    """How a call to this tool can begin. Any other first word of a reply streams at once."""
    return {initial(name) for name in (offer.name, offer.legal_name, offer.tool.name, *_NAMESPACES)}


def initial(word: str) -> str:
    return re.sub(r"[\W_]", "", word[: _INITIAL * 4]).casefold()[:_INITIAL]


def telling_word(opening: re.Match[str]) -> str | None:
    """The word that must begin as a tool's name does, if nothing else in the opening suggests a call."""
    if opening["key"]:
        return None if opening["key"] in CALL_KEYS else opening["key"]
    return opening["name"] if opening["name"] and "[" not in opening["brackets"] else None
