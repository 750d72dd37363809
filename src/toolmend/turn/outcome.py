"""How a turn ends."""

from collections.abc import Sequence

from msgspec import Struct

from toolmend.core.approval import Approval, Claim
from toolmend.core.call import Call
from toolmend.core.errors import ToolmendError
from toolmend.core.finding import Finding
from toolmend.core.values import Json
from toolmend.wire import Reply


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
