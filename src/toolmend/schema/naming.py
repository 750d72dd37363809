"""The names under which tools are advertised."""

import re
import zlib
from collections import Counter
from collections.abc import Sequence

from toolmend.core.policy import Naming
from toolmend.core.tool import Plugin, Tool

LEGAL_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_-]{0,63}")
"""What every provider accepts."""

_ILLEGAL = re.compile(r"[^A-Za-z0-9_-]")


def name_tools(tools: Sequence[tuple[Tool, Plugin | None]], default: Naming) -> list[tuple[str, str]]:
    """The name and description of each tool under its naming scheme."""
    uses = Counter([tool.name for tool, _ in tools])
    named = []
    for tool, plugin in tools:
        if plugin is None or not plugin.name:
            named.append((tool.name, tool.description))
            continue
        naming = plugin.naming or default
        qualified = f"{plugin.name}{naming.separator}{tool.name}"
        if naming.scheme == "qualified":
            named.append((qualified, tool.description))
        else:
            context = f"[{plugin.name}: {plugin.description}]" if plugin.description else f"[{plugin.name}]"
            named.append((qualified if uses[tool.name] > 1 else tool.name, f"{context} {tool.description}".rstrip()))
    return named


def legal_names(names: Sequence[str]) -> list[str]:
    """A distinct legal name for each of `names`, whatever their order. A legal name stays as it is."""
    if all(map(LEGAL_NAME.fullmatch, names)):
        return list(names)
    legal = [legal_name(name) for name in names]
    uses = Counter(legal)
    return [new if new == old or uses[new] == 1 else _marked(new, old) for old, new in zip(names, legal, strict=True)]


def legal_name(name: str) -> str:
    if LEGAL_NAME.fullmatch(name):
        return name
    spelled = _ILLEGAL.sub("_", name)
    if not name.isascii():
        spelled = re.sub(r"_{2,}", "_", spelled).strip("_-") or "tool"
    if not re.match(r"[A-Za-z_]", spelled):
        spelled = f"_{spelled}"
    return spelled if name.isascii() and len(spelled) <= 64 else _marked(spelled, name)


def _marked(spelled: str, name: str) -> str:
    # Both ends are kept, since one names the plugin and the other the function.
    short = spelled if len(spelled) <= 55 else f"{spelled[:20]}_{spelled[-34:]}"
    return f"{short}_{zlib.crc32(name.encode(errors='replace')):08x}"
