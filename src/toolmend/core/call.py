"""A call on its way from the model (`Proposal`) to a verdict (`Call`)."""

from enum import StrEnum
from typing import Any

from msgspec import Struct

from toolmend.core.finding import Finding
from toolmend.core.tool import Tool
from toolmend.core.values import Path


class Verdict(StrEnum):
    RUN = "run"
    CONFIRM = "confirm"
    """Valid, and runs once the user approves."""
    RETRY = "retry"
    """Goes back to the model with `Call.correction`."""
    ASK = "ask"
    """Goes to the user with `Call.question`."""


class SentCall(Struct, frozen=True):
    """A call as it stands in a message."""

    id: str
    name: str
    arguments: Any
    """JSON text, or a value where the provider decodes it."""


class Proposal(Struct, frozen=True):
    """A call that has been read but not yet held against a tool."""

    name: str
    arguments: Any
    """The decoded value; `ABSENT` if there was none, or if a fault in `findings` says why it cannot be read."""
    findings: tuple[Finding, ...] = ()
    index: int | None = None
    """Which of the reply's own calls it came from, or None if it was written as text. One can yield several."""
    positional: tuple[Any, ...] = ()
    """The values without a name in a Python-style call."""


class Preview(Struct, frozen=True):
    """What a call will do, in the operator's words."""

    text: str = ""
    covers: tuple[Path, ...] = ()
    """The arguments that a question need not list: those that `text` shows, and those that the context fills."""


class Call(Struct, frozen=True):
    id: str
    """The id that the model gave; empty for a call that was written as text."""
    name: str
    """The name that the application knows the tool by, or the name as sent if no tool matched."""
    arguments: Any
    """Valid for the tool whenever the verdict is `run` or `confirm`. None if they could not be read."""
    verdict: Verdict
    tool: Tool | None = None
    index: int | None = None
    """As in `Proposal`."""
    repairs: tuple[Finding, ...] = ()
    """What was changed. With none, the call is exactly what the model sent."""
    problems: tuple[Finding, ...] = ()
    """Faults, doubts, questions and suggested repairs. On a call that goes ahead, those that the model stood by."""
    correction: str | None = None
    """For `retry` and `ask`: the text to send to the model as the call's result."""
    question: str | None = None
    """For `ask`: the text to show to the user."""
    shadowed: Verdict | None = None
    """In shadow mode, the verdict that would have applied."""
    observed: tuple[Finding, ...] = ()
    """What was only recorded: findings that the policy shadows, and that a call passed unchecked."""
    preview: Preview | None = None
    """For `confirm`, where the tool has one."""

    @property
    def findings(self) -> tuple[Finding, ...]:
        return self.repairs + self.problems + self.observed


class Review(Struct, frozen=True):
    calls: tuple[Call, ...]
    """Empty if the reply is plain text."""
    text: str = ""
    """The reply's text, less any calls that were read out of it."""
    withheld: tuple[Call, ...] = ()
    """In shadow mode, the calls that would have been read out of the text."""

    @property
    def findings(self) -> tuple[Finding, ...]:
        return tuple(finding for call in self.calls + self.withheld for finding in call.findings)
