"""The tools that a model may call now, under the names that it was given."""

import re
from collections.abc import Collection, Iterable, Sequence
from fnmatch import fnmatchcase
from functools import cached_property
from typing import TYPE_CHECKING, Any

from msgspec import structs

from toolmend.core.errors import DefinitionError
from toolmend.core.memo import Deriving
from toolmend.core.policy import Effect, Naming, Policy, ToolPolicy, checked_policy
from toolmend.core.tool import Plugin, Tool
from toolmend.core.values import Json
from toolmend.schema.definitions import read_tools
from toolmend.schema.hiding import without
from toolmend.schema.naming import legal_names, name_tools

if TYPE_CHECKING:
    from toolmend.schema.compiled import Schema

_UNDECLARED = ToolPolicy()
_WILDCARD = re.compile(r"[*?]|\[.+?\]")
_OUTPUT_NAME = re.compile(r"final_result(?:_|\Z)")
"""Pydantic AI's names for its output tools."""


class Offer(Deriving):
    """A tool as it is advertised, with the policy's word on it."""

    def __init__(self, tool: Tool, name: str, legal_name: str, description: str, policy: Policy) -> None:
        self.tool = tool
        self.name = name
        """What the application calls it."""
        self.legal_name = legal_name
        """The same, or a stand-in that every provider accepts."""
        self.description = description
        self.settings = policy
        """The whole policy, where `policy` is this tool's part of it."""
        self.entries = self._entries() if policy.tools else []
        """The keys of the policy's entries that apply to the tool, the most specific last."""
        self.policy = self._merged() if self.entries else tool.policy
        self.effect = effect = self.policy.effect or Effect.WRITE
        self.is_output = bool(self.policy.output or (_OUTPUT_NAME.match(name) and not self._is_declared()))
        """Whether the tool only carries a framework's structured output, which the framework checks itself."""
        waits = effect is Effect.IRREVERSIBLE or (effect is Effect.WRITE and policy.approvals.confirm == "writes")
        asks = waits if self.policy.confirm is None else self.policy.confirm
        self.needs_confirmation = bool(asks) and not self.is_output
        """Whether a call may have to wait for approval. Where `confirm` is a condition, the call's values decide."""

    def _entries(self) -> list[str]:
        names, declared = self.policy_keys, self.settings.tools
        patterns = [key for key in declared if key not in names and _WILDCARD.search(key)]
        matching = [key for key in patterns if any(fnmatchcase(name, key) for name in names)]
        matching.sort(key=lambda key: len(_WILDCARD.sub("", key)))
        return matching + [name for name in names if name in declared]

    def _merged(self) -> ToolPolicy:
        """Only the tool's own entry lifts `irreversible`, or a pattern within the one that set it."""
        merged, set_by = self.tool.policy, ""
        for key in self.entries:
            entry = self.settings.tools[key]
            if merged.effect is Effect.IRREVERSIBLE and not (key in self.policy_keys or fnmatchcase(key, set_by)):
                entry = structs.replace(entry, effect=None)
            merged, set_by = merged.overridden_by(entry), key if entry.effect else set_by
        return merged

    def _is_declared(self) -> bool:
        """Whether anyone has said something of this tool that they have not said of all."""
        return self.tool.policy != _UNDECLARED or any(key != "*" for key in self.entries)

    @property
    def policy_keys(self) -> Collection[str]:
        """What a policy may call the tool. An entry under a later one overrides those before it."""
        tool, name = self.tool, self.name
        qualified = [f"{tool.plugin}{mark}{tool.name}" for mark in ".-"] if tool.plugin else []
        # Semantic Kernel advertises `orders-cancel` to Gemini as `orders__cancel`.
        return dict.fromkeys([name.replace("__", "-", 1), tool.name, *qualified, self.legal_name, name])

    @cached_property
    def schema(self) -> "Schema":
        """For a tool without parameters of its own, one that accepts any object."""
        # Routing needs no validator, and it is slow to import.
        from toolmend.schema.compiled import compile_schema

        try:
            return compile_schema({} if self.tool.parameters is None else self.tool.parameters)
        except DefinitionError as error:
            raise DefinitionError(f"tool {self.name}: {error}") from None

    @cached_property
    def advertised_schema(self) -> Json:
        """The schema for the model, which hears nothing of the parameters that the application's context fills."""
        from toolmend.schema.parameters import context_keys  # It needs this module.

        is_filled = self.policy.context and self.settings.mode != "shadow"
        return without(self.schema.json, context_keys(self)) if is_filled else self.schema.json

    def definition(self, schema_key: str = "inputSchema") -> Json:
        """The tool as MCP lists it. A provider's form is this with another key for the schema, and in a wrapper."""
        return {"name": self.legal_name, "description": self.description, schema_key: self.advertised_schema}


class Toolset(Deriving):
    def __init__(self, offers: Iterable[Offer], whole: "Toolset | None" = None) -> None:
        self._whole = whole
        self.offers: Sequence[Offer] = tuple(offers)
        self.by_name = {name: offer for offer in self.offers for name in (offer.legal_name, offer.name)}
        """Exact names only."""

    @property
    def whole(self) -> "Toolset":
        """The set that this one was chosen from. A name that means one of the others must not be mended into ours."""
        # Holding itself would leave every set that is dropped to the garbage collector.
        return self._whole or self

    @classmethod
    def of(cls, tools: Any, policy: Policy | None = None, naming: Naming | None = None) -> "Toolset":
        return cls.named(list(read_tools(tools)), checked_policy(policy), naming)

    @classmethod
    def named(cls, tools: Sequence[tuple[Tool, Plugin | None]], policy: Policy, naming: Naming | None) -> "Toolset":
        described: dict[str, tuple[Tool, str]] = {}
        for (tool, plugin), (name, description) in zip(tools, name_tools(tools, naming or policy.naming), strict=True):
            owned = structs.replace(tool, plugin=plugin.name) if plugin else tool
            first, _ = described.setdefault(name, (owned, description))
            if first is not owned and first != owned:
                raise DefinitionError(f"two tools would be advertised as {name!r}: {_label(first)} and {_label(owned)}")
        entries = zip(described.items(), legal_names(list(described)), strict=True)
        return cls([Offer(tool, name, legal, description, policy) for (name, (tool, description)), legal in entries])


def _label(tool: Tool) -> str:
    return f"{tool.name!r} of plugin {tool.plugin!r}" if tool.plugin else repr(tool.name)
