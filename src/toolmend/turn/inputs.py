"""What stays the same through a turn."""

import hashlib

from toolmend.core.conversation import Conversation
from toolmend.core.event import Event, EventKind, Trace
from toolmend.core.memo import lazy
from toolmend.core.tool import Tool
from toolmend.core.values import Json
from toolmend.languages import Language
from toolmend.review.mender import Mender
from toolmend.turn.caller import Caller
from toolmend.turn.internal_errors import or_else
from toolmend.turn.storage import ApprovalStore, TurnStore
from toolmend.wire import Reply, Wire
from toolmend.wire.codec import decode, encode
from toolmend.wording.approvals import anchor_of

UNSEEN = Conversation(complete=False)


class TurnInputs:
    def __init__(
        self,
        wire: Wire,
        body: Json,
        mender: Mender,
        store: TurnStore,
        caller: Caller,
        model: str,
        owns_loop: bool,
        conversation: Conversation | None,
    ) -> None:
        self.wire, self.body, self.mender, self.store, self.caller = wire, body, mender, store, caller
        self.model, self.owns_loop = model, owns_loop
        self.policy = mender.policy
        self.is_shadow = mender.policy.mode == "shadow"
        self.text_calls = bool(mender.toolset.offers) and not wire.is_structured(body)
        self._conversation = conversation

    @lazy
    def conversation(self) -> Conversation:
        return self._conversation or or_else("reading a history", lambda: self.wire.conversation(self.body), UNSEEN)

    @property
    def language(self) -> Language:
        return self.conversation.language_under(self.policy)

    @property
    def anchor(self) -> str:
        """What a confirmation that is asked now is bound to."""
        return self.caller.conversation or anchor_of(self.conversation)

    @property
    def last_role(self) -> str:
        return next((one.role for one in reversed(self.conversation.messages) if one.role != "system"), "")

    @lazy
    def trace(self) -> Trace:
        return Trace(self.caller.request, conversation_digest(self.conversation, self.caller))

    @lazy
    def approvals(self) -> ApprovalStore:
        return self.store.approvals.traced(self.trace)

    def shown_name(self, name: str) -> str:
        """A tool's name in a reply that leaves the turn. A driver that owns the loop sends it straight back."""
        offer = self.mender.toolset.whole.by_name.get(name) if self.owns_loop else None
        return offer.legal_name if offer else name

    def usage_of(self, reply: Reply) -> Json | None:
        """The application gets this, so a cost that kept its every digit becomes a float."""
        usage: Json | None = decode(encode(self.wire.usage(reply)))
        return usage

    def record(self, kind: EventKind, code: str, model: str, tool: Tool | None = None) -> None:
        trace, name = self.trace, tool.full_name if tool else ""
        event = Event(
            kind, code, model, name, shadow=self.is_shadow, request=trace.request, conversation=trace.conversation
        )
        self.store.audit.record(event)


def conversation_digest(conversation: Conversation, caller: Caller) -> str:
    """Where the application names no conversation, its first user message stands in."""
    named = caller.conversation or next((one.text for one in conversation.messages if one.role == "user"), "")
    return hashlib.sha256(ascii((caller.principal, named)).encode()).hexdigest()[:16]
