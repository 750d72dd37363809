"""What `wrap` was given for a framework's model, and what the model's tools declare."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any, Self

from msgspec import Struct, structs

from toolmend.core.errors import DefinitionError
from toolmend.core.policy import Policy, ToolPolicy
from toolmend.core.tool import Tool
from toolmend.fronts.declared import declaration_of
from toolmend.fronts.gateway import Gateway
from toolmend.fronts.wrap import wrap
from toolmend.fronts.wrap.binding import gateway_for

_OUTPUT = ToolPolicy(output=True)


class Guard(Struct, frozen=True):
    policy: Policy | None = None
    given: Mapping[str, Any] = {}
    tools: Mapping[str, Tool] = {}
    """By the name that the framework advertises each under."""

    @property
    def outputs(self) -> list[str]:
        """The tools that only carry the framework's structured output."""
        return [name for name, tool in self.tools.items() if tool.policy == _OUTPUT]

    def updated(self, policy: Policy | None, given: Mapping[str, Any]) -> Self:
        gateway_for(policy)  # A bad store is reported now, and not by the first request.
        tools = {**self.tools, **{tool.name: tool for tool in given.get("tools", ())}}
        return type(self)(policy or self.policy, {**self.given, **given}, tools)

    def declaring(self, functions: Iterable[tuple[str, Any]]) -> Self:
        """With what `@tool` says on each function or framework's tool. It is the same guard if that is nothing."""
        marked = ((name, declaration_of(function)) for name, function in functions)
        found = {name: Tool(name, policy=declared.policy) for name, declared in marked if declared}
        return structs.replace(self, tools={**self.tools, **found}) if found else self

    def sparing(self, outputs: Collection[str]) -> Self:
        return structs.replace(self, tools={**{name: Tool(name, policy=_OUTPUT) for name in outputs}, **self.tools})

    def gateway(self) -> Gateway:
        return gateway_for(self.policy, self.tools.values())

    def client(self, client: Any) -> Any:
        """`client` wrapped, or None if it is not one that `wrap` takes."""
        try:
            return wrap(client, self.policy, **{**self.given, "tools": list(self.tools.values()) or None})
        except DefinitionError:
            return None
