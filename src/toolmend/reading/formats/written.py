"""What every format's reader takes and gives."""

from collections.abc import Callable

from msgspec import Struct

from toolmend.core.call import Proposal
from toolmend.reading.tools import KnownTools

NAME = r"[^\W\d](?:[\w-]|\\_|[.:/]{1,2}(?=\w)){0,255}+"
"""A tool's name as a model writes it, with any namespace and Markdown's escapes."""

M3_TOKEN = r"\]<\]minimax\[>\["
"""MiniMax M3 puts it before each tag."""
_PREFIX = r"(?:[ ]?[|｜]{1,2}[ ]?DSML[ ]?[|｜]{1,2}[ ]?|\w{1,16}[:|]|longcat_)?"
SUFFIX = r"(?::\w{1,16})?"
"""Hunyuan puts one after each tag's name."""
# Kimi K3 has special tokens in the place of angle brackets.
OPEN = rf"(?:(?:{M3_TOKEN})?<{_PREFIX}|<\|open\|>)"
CLOSE = rf"(?:(?:{M3_TOKEN})?</{_PREFIX}|<\|close\|>)"
END = rf"{SUFFIX}(?:>|<\|sep\|>)"


class Written(Struct, frozen=True):
    """Calls that stand together in text."""

    calls: list[Proposal]
    end: int
    marked: bool = False
    """Whether the syntax is one that only a tool call has."""


Reader = Callable[[str, int, KnownTools, bool], Written | None]
"""Takes text, an offset, the tools, and whether a call marker came just before.

Gives None if its format does not start there, and raises `Unreadable` if it starts and then breaks off.
"""
