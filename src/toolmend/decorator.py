"""`@tool`: what a function declares about itself."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, TypedDict, TypeVar, Unpack, overload

from toolmend.core.errors import DefinitionError
from toolmend.core.policy import Effect, Rule, ToolPolicy
from toolmend.core.tool import DECLARED, Tool

Function = TypeVar("Function", bound=Callable[..., Any])


class Declarations(TypedDict, total=False):
    """The fields of `ToolPolicy`, for type checkers."""

    effect: Effect | Literal["read", "write", "irreversible"]
    rules: Sequence[Rule]
    vocabulary: Mapping[str, Mapping[str, Any]]
    sources: Mapping[str, str]
    context: Mapping[str, str]
    examples: Sequence[str]
    confirm: bool
    preview: str | Callable[..., str]
    timeout: float
    show_errors: bool


@overload
def tool(function: Function, /) -> Function: ...
@overload
def tool(
    *, name: str = "", description: str = "", **declared: Unpack[Declarations]
) -> Callable[[Function], Function]: ...
def tool(function: Any = None, /, *, name: str = "", description: str = "", **declared: Any) -> Any:
    """Mark a function or method as a tool. It stays the same callable."""
    try:
        policy = ToolPolicy(**declared)
    except TypeError as error:
        raise DefinitionError(f"@tool: {error}") from None

    def declare(function: Function) -> Function:
        source = getattr(function, "__func__", function)
        if policy.rules:
            _check_rules(policy, source)
        setattr(source, DECLARED, Tool(name, description, policy=policy))
        return function

    return declare if function is None else declare(function)


def _check_rules(policy: ToolPolicy, function: Callable[..., Any]) -> None:
    """A mistake in a rule shows where it is written, not later when the tool is first offered."""
    import inspect

    from toolmend.meaning.rules import check_rules

    parameters = inspect.signature(function).parameters
    takes_any = any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters.values())
    try:
        check_rules(policy.rules, None if takes_any else list(parameters))
    except DefinitionError as error:
        raise DefinitionError(f"tool {function.__name__}: {error}") from None
