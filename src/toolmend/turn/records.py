"""What goes into a turn, what it asks of its driver, and what comes out."""

from collections.abc import Callable, Generator, Mapping, Sequence
from enum import Enum, auto
from typing import Any, Protocol, TypeVar

from msgspec import Struct

from toolmend.core.approval import Approval, Claim, Owner, Standing
from toolmend.core.call import Call, Review
from toolmend.core.conversation import Now
from toolmend.core.errors import ToolmendError
from toolmend.core.event import Event, Trace
from toolmend.core.finding import Finding
from toolmend.core.values import Json
from toolmend.languages import Language
from toolmend.schema.toolset import Toolset
from toolmend.wire import Reply

Value = TypeVar("Value")
Other = TypeVar("Other")


class Decision(Struct, frozen=True):
    """An application's answer to a confirmation in the user's place, as from a button."""

    approval: str
    approved: bool


class Caller(Struct, frozen=True):
    """Who is asking, and when."""

    principal: str = ""
    conversation: str = ""
    context: Mapping[str, Any] | None = None
    now: Now | None = None
    request: str = ""
    """The id that this request's events carry."""
    decision: Decision | None = None
    has_left: Callable[[], bool] | None = None
    """Whether the client has given up. It is asked just before an approval is spent, and from any thread."""

    def __repr__(self) -> str:
        return "Caller(...)"


class Purpose(Enum):
    FIRST = auto()
    """The application's own request."""
    CORRECTION = auto()
    """An earlier request, then the calls that were not run, with the reasons as their results."""
    SECOND_DRAFT = auto()
    """An earlier request again, with a note of facts after the user's words."""
    OPINION = auto()
    """A question of ours to the reviewing model. It is not streamed, and none of its answer is shown or kept."""


class Send(Struct, frozen=True):
    """Ask a model. The result is its `Reply`, or None if `seconds` went by first or an optional request failed."""

    body: Json
    model: str
    purpose: Purpose = Purpose.FIRST
    fallback: bool = False
    """Whether `model` is one of `loop.fallback`."""
    seconds: float | None = None

    @property
    def is_optional(self) -> bool:
        """Whether its errors are about a model that the application knows nothing of, and so are not passed on."""
        return self.fallback or self.purpose is Purpose.OPINION


class Block(Struct, frozen=True):
    """Call `work`, in one of anyio's worker threads if there is an event loop. The result is what it returns."""

    work: Callable[[], Any]


TurnSteps = Generator[Send | Block, Any, Value]
"""Yields effects, and is sent the result of each."""

Steps = Generator[Any, Any, Value]


def answering(
    steps: TurnSteps[Value], ask: Callable[[Send], Generator[Other, Any, Reply | None]]
) -> Generator[Other | Block, Any, Value]:
    """`steps`, with the effects of `ask` in the place of each `Send`."""
    result = None
    while True:
        try:
            effect = steps.send(result)
        except StopIteration as stop:
            value: Value = stop.value
            return value
        result = (yield from ask(effect)) if isinstance(effect, Send) else (yield effect)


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
    """For a driver that owns the loop: the history of the correction rounds, which belongs before the reply."""
    findings: tuple[Finding, ...] = ()
    usage: Json | None = None
    opinion_usage: Json | None = None
    """The reviewing model's, which is not part of `usage`."""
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
    def traced(self, trace: Trace) -> "Approvals": ...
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
    def pending(self, approval_id: str, owner: Owner) -> Approval | None: ...
    def claim(
        self,
        approval_id: str,
        toolset: Toolset,
        owner: Owner,
        shown: str | None,
        release: bool,
        has_left: Callable[[], bool] | None,
        is_allowed: Callable[[Approval], bool] | None,
    ) -> Claim: ...
    def withdraw(self, approval_id: str, owner: Owner) -> Standing: ...


class Audit(Protocol):
    def review(self, review: Review, model: str, trace: Trace, words: str) -> None: ...
    def sequel(self, earlier: Review, later: Review, model: str, trace: Trace) -> None: ...
    def opinion_usage(self, usage: Json | None, model: str, trace: Trace) -> None: ...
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
