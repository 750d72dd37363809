"""What the operator declares about one tool, and how tools are named."""

from collections.abc import Callable, Mapping, Sequence
from enum import StrEnum
from typing import TYPE_CHECKING, Any, Literal

from msgspec import field, structs

from toolmend.core.policy.section import Section

Handling = Literal["enforce", "shadow", "off"]
"""What becomes of a doubt or a repair: it counts, it is only recorded, or it is not looked for."""

Rule = str | Callable[..., Any]


class Effect(StrEnum):
    READ = "read"
    WRITE = "write"
    IRREVERSIBLE = "irreversible"


class ToolPolicy(Section, frozen=True):
    effect: Effect | None = None
    """None means `write`."""
    rules: Sequence[Any] = ()
    """Each a `Rule`: an expression over the parameters, or a predicate that takes them by name."""
    vocabulary: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    """Parameter, then business word, then the value or values that the word means."""
    sources: Mapping[str, str] = field(default_factory=dict)
    """Parameter, then where its values come from, as in `query_orders[].id`."""
    context: Mapping[str, str] = field(default_factory=dict)
    """Parameter, then the key of the application's context that fills it."""
    examples: Sequence[str] = ()
    """Requests that this tool serves, for routing."""
    confirm: bool | None = None
    """Whether the user approves each call. None leaves it to the effect."""
    preview: Any = None
    """Shown in a confirmation: a template over the arguments, or a function that takes them by name."""
    timeout: float | None = None
    """Seconds that an Agent waits for the function."""
    show_errors: bool | None = None
    """Whether the model may see an exception's text, which can hold secrets."""
    output: bool | None = None
    """Whether the tool only carries a framework's structured output. Its calls then pass untouched."""
    findings: Mapping[str, Handling] = field(default_factory=dict)
    """As in `Policy`, for this tool."""

    if TYPE_CHECKING:  # An effect may be given by name, which `Section` converts.

        def __init__(
            self,
            *,
            effect: Effect | Literal["read", "write", "irreversible"] | None = ...,
            rules: Sequence[Rule] = ...,
            vocabulary: Mapping[str, Mapping[str, Any]] = ...,
            sources: Mapping[str, str] = ...,
            context: Mapping[str, str] = ...,
            examples: Sequence[str] = ...,
            confirm: bool | None = ...,
            preview: str | Callable[..., str] | None = ...,
            timeout: float | None = ...,
            show_errors: bool | None = ...,
            output: bool | None = ...,
            findings: Mapping[str, Handling] = ...,
        ) -> None: ...

    def overridden_by(self, other: "ToolPolicy") -> "ToolPolicy":
        """`other` wins where it says something; rules add up, since each one is a guard."""
        given = {name: value for name, value in structs.asdict(other).items() if value not in (None, (), [], {})}
        return structs.replace(self, **given | {"rules": (*self.rules, *other.rules)})


class Naming(Section, frozen=True):
    """How a plugin's functions are advertised."""

    scheme: Literal["qualified", "short"] = "qualified"
    """`qualified` always prefixes the plugin; `short` does so only where names collide."""
    separator: str = "-"
    """Between plugin and function. It may be empty, and may occur inside either name."""
