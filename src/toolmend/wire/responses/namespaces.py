"""Tools in namespaces. One whose name also occurs elsewhere is known as `namespace-name`, like a plugin's."""

from collections import defaultdict
from typing import Any

from toolmend.core.policy import Naming
from toolmend.core.tool import Plugin
from toolmend.core.values import Json
from toolmend.wire.reply import string

_NAMING = Naming(scheme="qualified", separator="-")


class Namespaces:
    def __init__(self, tools: Any) -> None:
        self._tools = tools or []
        self._homes: defaultdict[str, set[str]] = defaultdict(set)
        """The namespaces of each tool's own name. The top level is the empty one."""
        for tool in self._tools:
            for member in tool.get("tools") or [tool]:
                self._homes[string(member.get("name"))].add(_space_of(tool))
        self.qualified = {
            qualified(space, name): (space, name)
            for name, spaces in self._homes.items()
            for space in spaces
            if space and len(spaces) > 1
        }

    def sources(self) -> list[Any]:
        sources: list[Any] = []
        for tool in self._tools:
            space = _space_of(tool)
            for member in tool.get("tools") or () if space else [tool]:
                is_shared = space and qualified(space, string(member.get("name"))) in self.qualified
                sources.append(Plugin(space, [member], naming=_NAMING) if is_shared else member)
        return sources

    def lacked_by(self, call: Json) -> str:
        """The namespace of a call that names none that exists. One that does exist is the model's choice."""
        space, homes = call.get("namespace"), self._homes.get(call["name"], set())
        is_chosen = space and any(space in spaces for spaces in self._homes.values())
        return min(homes) if len(homes) == 1 and not is_chosen else ""

    def known_as(self, call: Json) -> Any:
        name = qualified(string(call.get("namespace")), string(call.get("name")))
        return name if name in self.qualified else call.get("name")


def qualified(space: str, name: str) -> str:
    return f"{space}{_NAMING.separator}{name}"


def _space_of(tool: Json) -> str:
    return string(tool.get("name")) if tool.get("type") == "namespace" else ""
