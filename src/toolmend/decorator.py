"""`@tool`: what a function declares about itself."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial, update_wrapper
from types import MethodType
from typing import Any, Literal, TypedDict, TypeVar, Unpack, overload

from toolmend.core.errors import DefinitionError
from toolmend.core.policy import Effect, Rule, ToolPolicy
from toolmend.core.policy.tools import Template
from toolmend.core.tool import DECLARED, Tool

Function = TypeVar("Function", bound=Callable[..., Any])


class Declarations(TypedDict, total=False):
    """The fields of `ToolPolicy`, for type checkers."""

    effect: Effect | Literal["read", "write", "irreversible"]
    rules: Sequence[Rule]
    let: Mapping[str, str]
    soft: Sequence[str]
    vocabulary: Mapping[str, Mapping[str, Any]]
    sources: Mapping[str, str]
    context: Mapping[str, str]
    examples: Sequence[str]
    confirm: bool | str
    preview: Template | Callable[..., str]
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
    if function is not None and not callable(getattr(function, "__func__", function)):
        raise DefinitionError(f"@tool takes keywords only, as in @tool(name=...), not {function!r:.40}")
    try:
        policy = ToolPolicy(**declared)
    except TypeError as error:
        raise DefinitionError(f"@tool: {error}") from None

    def declare(function: Any) -> Any:
        earlier = getattr(function, DECLARED, None)
        if isinstance(function, MethodType) or (earlier and earlier.function is function):
            # Marking it in place would also change the tool that others have made of the same function.
            function = update_wrapper(partial(function), function)
        source = getattr(function, "__func__", function)
        if callable(source) and (policy.rules or type(policy.confirm) is str):
            _check_rules(policy, source)
        setattr(source, DECLARED, Tool(name, description, policy=policy, function=source))
        return function

    return declare if function is None else declare(function)


def _check_rules(policy: ToolPolicy, function: Callable[..., Any]) -> None:
    """A mistake in a rule shows where it is written, not later when the tool is first offered."""
    import inspect

    from toolmend.rules.declarations import verify_entry

    parameters = inspect.signature(function).parameters
    takes_any = any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters.values())
    try:
        verify_entry(policy, parameters=None if takes_any else parameters)
    except DefinitionError as error:
        raise DefinitionError(f"tool {getattr(function, 'func', function).__name__}: {error}") from None
