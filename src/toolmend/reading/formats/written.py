"""What every format's reader takes and gives."""

from collections.abc import Callable

from msgspec import Struct

from toolmend.core.call import Proposal
from toolmend.reading.tools import KnownTools

NAME = r"[^\W\d](?:[\w-]|\\_|[.:/]{1,2}(?=\w)){0,255}+"
"""A tool's name as a model writes it, with any namespace and Markdown's escapes."""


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
