"""What a caller gives an Agent, and gets back."""

from collections.abc import Callable, Collection, Mapping, Sequence
from datetime import date, datetime
from threading import Event
from typing import Any, Self, TypedDict, get_args

from msgspec import Struct, field, structs, to_builtins

from toolmend.core.approval import Approval, Standing
from toolmend.core.errors import DefinitionError, InputError, ToolmendError
from toolmend.core.finding import Finding
from toolmend.core.policy import Naming, ToolPolicy
from toolmend.core.tool import Tool
from toolmend.core.values import Json
from toolmend.wire.requests import ToolChoice

_SWITCH = bool, "True or False"
_TYPES: dict[str, tuple[Any, str]] = {
    "system": (str, "text"),
    "history": (Sequence | None, "a list of messages"),
    "only": (Collection | None, "a list of tools"),
    "invoke": _SWITCH,
    "parallel": (bool | None, "True, False or None"),
    "concurrent": _SWITCH,
    "strict": _SWITCH,
    "naming": (Naming | None, "a toolmend.Naming"),
    "settings": (Mapping, "a dict"),
    "context": (Mapping | None, "a dict"),
}
# A tool choice there would hold in every round, and force the same write up to the limit on rounds.
_NOT_SETTINGS = {
    "tool_choice": "the options `tool_choice` and `only`",
    "stream": "`Agent.stream`",
    **dict.fromkeys(("messages", "input", "contents"), "the option `history`"),
}


class RunOptions(TypedDict, total=False):
    """The fields of `Options`, for type checkers. Those of a request win over those of its Agent."""

    system: str
    history: Sequence[Any]
    tool_choice: ToolChoice
    only: Sequence[str | Callable[..., Any]] | None
    invoke: bool
    parallel: bool | None
    concurrent: bool
    strict: bool
    naming: Naming | None
    settings: Mapping[str, Any]
    principal: str
    context: Mapping[str, Any] | None
    now: datetime | date | str | None
    cancel: Event | None
    max_result: int
    max_turns: int


class Options(Struct, frozen=True):
    system: str = ""
    history: Sequence[Any] = ()
    """Messages in the provider's form that a new conversation starts from."""
    tool_choice: ToolChoice = "auto"
    """`required` holds for the first round only, or the model could never answer."""
    only: Sequence[str | Callable[..., Any]] | None = None
    """The tools that may be called, by advertised name or function. None is all."""
    invoke: bool = True
    """False hands each round's calls back, in `RunResult.pending`."""
    parallel: bool | None = None
    """Whether one reply may hold several calls. None leaves it to the provider."""
    concurrent: bool = False
    """Whether the calls of one reply run at the same time."""
    strict: bool = False
    naming: Naming | None = None
    settings: Mapping[str, Any] = field(default_factory=dict)
    """More fields for the request's body, as the provider's HTTP API spells them."""
    principal: str = ""
    context: Mapping[str, Any] | None = None
    now: datetime | date | str | None = None
    cancel: Event | None = None
    max_result: int = 200_000
    """Characters of a tool's result that the model is shown."""
    max_turns: int = 1000
    """Messages of the user's that the model is shown. Past it, the older half of the conversation is set aside."""

    def check_cancel(self) -> None:
        if self.cancel and self.cancel.is_set():
            raise RunCancelled("the run was cancelled")

    def updated(self, given: RunOptions) -> Self:
        if not given:
            return self
        if unknown := given.keys() - self.__struct_fields__:
            raise DefinitionError(f"{min(unknown)!r} is no option of an Agent; the provider's own go in `settings`")
        if given.get("tool_choice", "auto") not in get_args(ToolChoice):
            raise DefinitionError("tool_choice is 'auto', 'required' or 'none'; name the tools in `only`")
        for name, value in given.items():
            kind, wanted = _TYPES.get(name, (object, ""))
            if not isinstance(value, kind) or (isinstance(value, str) and name in ("history", "only")):
                raise DefinitionError(f"{name} takes {wanted}, not {type(value).__name__}")
        if not all(isinstance(tool, str) or callable(tool) for tool in given.get("only") or ()):
            raise DefinitionError("only takes the names of tools, or their functions")
        if (cancel := given.get("cancel")) is not None and not hasattr(cancel, "is_set"):
            raise DefinitionError(f"cancel takes a threading.Event, not {type(cancel).__name__}")
        _check_settings(given.get("settings", {}))
        if not isinstance(given.get("principal", ""), str):
            # Every user whose id was missing would be the same None.
            raise InputError(f"a principal is text, not {type(given['principal']).__name__}")
        if not all(
            type(limit) is int and limit > 0 for limit in (given.get("max_result", 1), given.get("max_turns", 1))
        ):
            raise DefinitionError("max_result and max_turns are whole numbers above 0")
        return structs.replace(self, **{**given, "settings": {**self.settings, **given.get("settings", {})}})


def _check_settings(settings: Mapping[str, Any]) -> None:
    for key, value in settings.items():
        if key in _NOT_SETTINGS and value is not None:
            raise DefinitionError(f"settings: the Agent sets {key!r} itself; use {_NOT_SETTINGS[key]}")
        try:
            to_builtins(value)
        except TypeError:
            raise DefinitionError(f"settings: {key!r} is not JSON; spell it as the provider's HTTP API does") from None


class Invocation(Struct, frozen=True):
    """A call that may run and, once it has, what came of it."""

    id: str
    name: str
    arguments: Any
    """Valid for the tool, as JSON values."""
    key: str
    """The same for every attempt at this call."""
    value: Any = None
    error: BaseException | None = None
    tool: Tool | None = None
    policy: ToolPolicy = ToolPolicy()

    def __repr__(self) -> str:
        ending = f"value={self.value!r}" if self.error is None else f"error={self.error!r}"
        return f"Invocation({self.name!r}, {self.arguments!r}, {ending})"


class RunResult(Struct, frozen=True):
    text: str
    """For the user: the model's answer, or text that ends with `question`."""
    conversation: str
    """Pass it with the next message to go on."""
    question: str | None = None
    approval: Approval | None = None
    """If `question` asks for a confirmation."""
    standing: Standing | None = None
    """What became of the confirmation that the conversation was waiting on, if it was not simply withdrawn."""
    calls: tuple[Invocation, ...] = ()
    """Those that ran, in order."""
    pending: tuple[Invocation, ...] = ()
    """Those that the application is to run, and then `submit`."""
    findings: tuple[Finding, ...] = ()
    limit: str | None = None
    """`max_rounds` or `max_depth`, if one cut the work short."""
    finish_reason: str | None = None
    model: str = ""
    requests: int = 0
    usage: Json | None = None
    """In the provider's form, added up over all the requests."""
    opinion_usage: Json | None = None
    """The same for the reviewing model of `second_opinion`, which `requests` and `usage` leave out."""
    request_id: str = ""
    """The id that this run's events carry in the audit."""


class RunCancelled(ToolmendError):
    """The `cancel` event was set. What had run by then is in the conversation."""
