"""What a turn needs of a store. `toolmend.store` has it, but does I/O and so cannot be imported here."""

from collections.abc import Callable, Sequence
from typing import Any, Protocol

from toolmend.core.approval import Approval, Claim, Owner, Standing
from toolmend.core.call import Call, Review
from toolmend.core.event import Event, Trace
from toolmend.core.values import Json
from toolmend.languages import Language
from toolmend.schema.toolset import Toolset


class ApprovalStore(Protocol):
    def traced(self, trace: Trace) -> "ApprovalStore": ...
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


class AuditLog(Protocol):
    def review(self, review: Review, model: str, trace: Trace, words: str) -> None: ...
    def sequel(self, earlier: Review, later: Review, model: str, trace: Trace) -> None: ...
    def opinion_usage(self, usage: Json | None, model: str, trace: Trace) -> None: ...
    def record(self, event: Event) -> None: ...


class ConversationStore(Protocol):
    def load(self, owner: Owner) -> Any: ...
    def save(self, owner: Owner, data: str, after: Any) -> object: ...


class TurnStore(Protocol):
    """The audit never blocks. The others do, so they are only used inside a `Block`."""

    @property
    def approvals(self) -> ApprovalStore: ...
    @property
    def audit(self) -> AuditLog: ...
    @property
    def conversations(self) -> ConversationStore: ...
