"""What `@tool` says on a function, also once a framework has made a tool of its own from it."""

from typing import Any

from toolmend.core.tool import DECLARED, Tool
from toolmend.fronts import private

_HOLDERS = ("func", "coroutine", "function", "__wrapped__", *private.LANGCHAIN_TOOL_HOOKS)
"""Where the frameworks' tools, and a `functools.partial`, keep their function."""


def declaration_of(tool: Any) -> Tool | None:
    candidates = (tool, *(getattr(tool, name, None) for name in _HOLDERS))
    return next((found for one in candidates if isinstance(found := getattr(one, DECLARED, None), Tool)), None)
