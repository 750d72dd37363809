"""What the operator declares about one tool, and how tools are named."""

from collections.abc import Callable, Mapping, Sequence
from enum import StrEnum
from typing import TYPE_CHECKING, Any, Literal

from msgspec import field, structs

from toolmend.core.policy.section import Section

Handling = Literal["enforce", "shadow", "off"]
"""What becomes of a doubt or a repair: it counts, it is only recorded, or it is not looked for."""

Rule = str | Callable[..., Any] | Mapping[str, Any]
"""An expression, a predicate that takes parameters by name, or a table with the fields of `RuleTable`."""

Template = str | Mapping[str, str]
"""Text with expressions in braces, or such a text for each language."""


class Effect(StrEnum):
    READ = "read"
    WRITE = "write"
    IRREVERSIBLE = "irreversible"


class RuleTable(Section, frozen=True):
    must: Any = None
    """An expression or a predicate."""
    say: Any = None
    """The `Template` of the reason that the model is given."""
    unseen: Literal["retry", "pass"] = "retry"
    """What becomes of a call when a record that the rule needs has not been seen."""
    adds_up: bool = True
    """False for a limit on each call, against which earlier calls do not count."""


class ToolPolicy(Section, frozen=True):
    effect: Effect | None = None
    """None means `write`."""
    rules: Sequence[Any] = ()
    """Each a `Rule`."""
    let: Mapping[str, str] = field(default_factory=dict)
    """Names for expressions, which this tool's rules, condition and preview may use."""
    soft: Sequence[str] = ()
    """Parameters of a read that are clamped to their range, such as a page size."""
    vocabulary: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    """Parameter, then business word, then the value or values that the word means."""
    sources: Mapping[str, str] = field(default_factory=dict)
    """Parameter, then where its values come from, as in `query_orders[].id`."""
    context: Mapping[str, str] = field(default_factory=dict)
    """Parameter, then the key of the application's context that fills it."""
    examples: Sequence[str] = ()
    """Requests that this tool serves, for routing."""
    confirm: bool | str | None = None
    """Whether the user approves each call, or the condition under which they do. None leaves it to the effect."""
    preview: Any = None
    """The question of a confirmation: a `Template`, or a function that takes arguments by name."""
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
            let: Mapping[str, str] = ...,
            soft: Sequence[str] = ...,
            vocabulary: Mapping[str, Mapping[str, Any]] = ...,
            sources: Mapping[str, str] = ...,
            context: Mapping[str, str] = ...,
            examples: Sequence[str] = ...,
            confirm: bool | str | None = ...,
            preview: Template | Callable[..., str] | None = ...,
            timeout: float | None = ...,
            show_errors: bool | None = ...,
            output: bool | None = ...,
            findings: Mapping[str, Handling] = ...,
        ) -> None: ...

    def overridden_by(self, other: "ToolPolicy") -> "ToolPolicy":
        """`other` wins where it says something, key by key in a table. Rules and soft parameters add up."""
        given = {name: value for name, value in structs.asdict(other).items() if value not in (None, (), [], {})}
        for name in given.keys() & {"context", "findings", "let", "sources", "vocabulary"}:
            given[name] = {**getattr(self, name), **given[name]}
        for name in given.keys() & {"rules", "soft"}:
            given[name] = (*getattr(self, name), *given[name])
        return structs.replace(self, **given)


class Naming(Section, frozen=True):
    """How a plugin's functions are advertised."""

    scheme: Literal["qualified", "short"] = "qualified"
    """`qualified` always prefixes the plugin; `short` does so only where names collide."""
    separator: str = "-"
    """Between plugin and function. It may be empty, and may occur inside either name."""
