"""Where in text a call can start. Reading and streaming share these, so that what is read was held back.

A call with a marker of its own can start anywhere. One without can start only at a gate: the start of the answer,
or the end of a sentence that announces it.
"""

import re

from toolmend.core.patterns import LazyPattern
from toolmend.languages import patterns
from toolmend.reading.formats.objects import CALL_KEYS
from toolmend.reading.formats.written import M3_TOKEN, NAME, SUFFIX
from toolmend.schema.toolset import Offer

_THINK = rf"(?:seed:|mm:)?(?i:think(?:ing)?|thought|reasoning|scratchpad){SUFFIX}>"
THINKING = (
    rf"<{_THINK}|\[THINK\]|◁think▷|<\|channel\|>analysis<\|message\|>|<\|channel>thought"
    r"|<\|(?:begin_of_thought|START_THINKING)\|>|<\|open\|>think<\|sep\|>"
)
THOUGHT = rf"</{_THINK}|\[/THINK\]|◁/think▷|<channel\|>|<\|(?:end_of_thought|END_THINKING)\|>|<\|close\|>think<\|sep\|>"

_TOOL_LABEL = patterns(lambda one: one.framing.TOOL_LABEL)
_ARGUMENTS_LABEL = patterns(lambda one: one.framing.ARGUMENTS_LABEL)
WRAPPER = (
    r"<(?:tools?|function|action|json|answer|response|output)>|\ufeff|(?<=[:：])\*\*"
    rf"|\[(?i-x:{_TOOL_LABEL})(?::[\w-]{{1,40}}\][ ](?=\w)|[:：\]]?[ ])"
)
"""What prompted models and transcripts put before a call. Unlike a marker, it may as well hold an answer."""

MARKER = (
    r"<[ ]?[|｜]|<{1,3}(?:\w{1,16}[:_|])?(?i:tool|function|invoke)|\[TOOL_|```tool_|=(?<=to=)functions\."
    rf"|✿|<ctrl42>|\[unused11\]|{M3_TOKEN}"
)
"""The start of any special token or call tag, or gpt-oss's header once a server has stripped its tokens.

Whether a call follows is for the readers to say.
"""

GATE = LazyPattern(r":|：|\.|!|。|！|\n(?<=\S\n)")

LEAD = (
    r"(?:\s++|```(?:[A-Za-z0-9_]{1,12}+(?![(.\\-]))?|`"
    rf"|tool_code\n|functools(?=\[)|{WRAPPER}|(?!{THINKING})<[|｜?][^<>\n]{{1,60}}+>(?:assistant\b)?){{0,40}}+"
)
"""What may stand between a gate and a call."""

LABEL = (
    rf"""(?:\((?i:id):?[ ][\w-]{{1,64}}+\))?[\]`"'*]{{0,3}}+[\s,，(]*+"""
    rf"(?:\**+(?i-x:{_ARGUMENTS_LABEL})\**+[:：=]?[\s*`]*+(?:json\s*+)?|(?<=\][ \n]))"
)
"""Between a name and its object, in ReAct and in copies of a flattened history."""

OPENING = LazyPattern(
    rf"""{LEAD}(?:
        (?P<marker>{MARKER})
      | <(?P<element>{NAME})[\s/>]
      | (?P<brackets>[\[\s("'`]{{0,200}}+)
        (?: \{{\s*+["'“]?(?P<key>{NAME})["'”]?\s*+[:：(]
          | (?P<name>{NAME})(?:["']?\(|\s*+(?:\[ARGS\]|<arg_key>|<[|｜](?:tool|content_invoke))
              |\s*+(?:{LABEL})?\{{|["']\s*+,\s*+\{{|["']?,\s*+["']?\w++=) ) )""",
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
    if opening["element"]:
        return opening["element"]
    if opening["key"]:
        return None if opening["key"] in CALL_KEYS else opening["key"]
    return opening["name"] if opening["name"] and "[" not in opening["brackets"] else None
