"""An operator's Python function, as a predicate or a preview."""

import inspect
from collections.abc import Callable
from typing import Any

from toolmend.core.errors import DefinitionError
from toolmend.rules.scope import Scope

SEEN = "seen"


class OwnFunction:
    """It takes some of the parameters by name, and `seen` if it wants the records, the language or earlier calls."""

    def __init__(self, function: Any) -> None:
        if not callable(function):
            raise DefinitionError(f"expected text or a function, got {type(function).__name__}")
        parameters = inspect.signature(function).parameters.values()
        deferred = (inspect.iscoroutinefunction, inspect.isgeneratorfunction, inspect.isasyncgenfunction)
        if any(test(function) for test in deferred):
            raise DefinitionError("the function must return its answer, so it cannot be async or a generator")
        if any(one.kind in (one.POSITIONAL_ONLY, one.VAR_POSITIONAL) for one in parameters):
            raise DefinitionError("the function must take its parameters by name")
        self._function: Callable[..., Any] = function
        self._takes_all = any(one.kind is one.VAR_KEYWORD for one in parameters)
        named = [one for one in parameters if one.kind is not one.VAR_KEYWORD]
        self._taken = {one.name for one in named}
        self.takes_seen = SEEN in self._taken
        self.needs = [one.name for one in named if one.default is one.empty and one.name != SEEN]
        """The parameters that have no default."""
        name = getattr(function, "__name__", "")
        summary = (function.__doc__ or "").strip().partition("\n")[0] if name else ""
        self.label = summary or (name if name.isidentifier() else f"f({', '.join(self.needs)})")

    def takes(self, name: str) -> bool:
        return self._takes_all or name in self._taken

    def call(self, scope: Scope, arguments: dict[str, Any]) -> Any:
        """With those of `arguments` that it takes."""
        offer = scope.offer
        # It sees what the tool's own function will: a member of an Enum is not equal to its value.
        real = offer.tool.bind(scope.arguments, "")[1] if offer.tool.bind else {}
        values = {name: real.get(name, value) for name, value in arguments.items() if self.takes(name)}
        if self.takes_seen and SEEN not in offer.schema.root.properties:
            values[SEEN] = scope.seen
        answer = self._function(**values)
        if inspect.isawaitable(answer):
            raise TypeError("the function returned an awaitable")
        return answer
