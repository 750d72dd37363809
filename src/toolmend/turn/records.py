"""What goes into a turn, what it asks of its driver, and what comes out."""

from collections.abc import Callable, Generator, Mapping, Sequence
from typing import Any, Protocol, TypeVar

from msgspec import Struct

from toolmend.core.approval import Approval, Claim, Owner, Standing
from toolmend.core.call import Call, Review
from toolmend.core.conversation import Now
from toolmend.core.errors import ToolmendError
from toolmend.core.event import Event
from toolmend.core.finding import Finding
from toolmend.core.language import Language
from toolmend.core.values import Json
from toolmend.schema.toolset import Toolset
from toolmend.wire import Reply

Value = TypeVar("Value")
Steps = Generator[Any, Any, Value]
"""Yields effects, and is sent the result of each."""


class Caller(Struct, frozen=True):
    """Who is asking, and when."""

    principal: str = ""
    conversation: str = ""
    context: Mapping[str, Any] | None = None
    now: Now | None = None

    def __repr__(self) -> str:
        return "Caller(...)"


class Send(Struct, frozen=True):
    """Ask the model. The result is its `Reply`, or None if `seconds` went by first or a fallback failed."""

    body: Json
    model: str
    fallback: bool = False
    seconds: float | None = None

    @property
    def is_correction(self) -> bool:
        """Whether it follows an earlier request. Only those have a time limit of ours."""
        return self.seconds is not None


def answering(steps: Steps[Value], ask: Callable[[Send], Steps[Reply | None]]) -> Steps[Value]:
    """`steps`, with the effects of `ask` in the place of each `Send`."""
    result = None
    while True:
        try:
            effect = steps.send(result)
        except StopIteration as stop:
            value: Value = stop.value
            return value
        result = (yield from ask(effect)) if type(effect) is Send else (yield effect)


class Block(Struct, frozen=True):
    """Call `work`, away from the event loop if there is one. The result is what it returns."""

    work: Callable[[], Any]


class Outcome(Struct, frozen=True):
    reply: Reply
    """Holds no call but those that may run. If nothing had to change, it is the very `Reply` of the model."""
    calls: tuple[Call, ...] = ()
    question: str | None = None
    """For the user. The reply's text ends with it."""
    approval: Approval | None = None
    """The one that `question` asks for, or the one that `claim` granted."""
    claim: Claim | None = None
    hidden: list[Json] = []
    """The history of the correction rounds, which belongs before the reply."""
    findings: tuple[Finding, ...] = ()
    usage: Json | None = None
    model: str = ""
    is_fallback: bool = False
    requests: int = 0


class CorrectionsExhausted(ToolmendError, RuntimeError):
    """No model sent calls that may run, within the policy's bounds. Nothing was run, and no message was added.

    It is a `RuntimeError` because retry policies, such as LangGraph's, leave those alone.
    """

    def __init__(
        self,
        message: str,
        calls: Sequence[Call] = (),
        findings: Sequence[Finding] = (),
        usage: Json | None = None,
        requests: int = 0,
    ) -> None:
        super().__init__(message)
        self.calls = tuple(calls)
        """The verdicts on the last reply."""
        self.findings = tuple(findings)
        self.usage = usage
        self.requests = requests


class Approvals(Protocol):
    def ask(
        self,
        calls: Sequence[Call],
        toolset: Toolset,
        owner: Owner,
        language: Language,
        model: str,
        carry: str,
        spelled: Sequence[Call],
    ) -> Approval | None: ...
    def claim(self, approval_id: str, toolset: Toolset, owner: Owner, shown: str | None, release: bool) -> Claim: ...
    def withdraw(self, approval_id: str, owner: Owner) -> Standing: ...


class Audit(Protocol):
    def review(self, review: Review, model: str) -> None: ...
    def record(self, event: Event) -> None: ...


class Shelf(Protocol):
    def load(self, owner: Owner) -> Any: ...
    def save(self, owner: Owner, data: str, after: Any) -> object: ...


class Store(Protocol):
    """The audit never blocks. The others do, so they are only used inside a `Block`."""

    @property
    def approvals(self) -> Approvals: ...
    @property
    def audit(self) -> Audit: ...
    @property
    def conversations(self) -> Shelf: ...
