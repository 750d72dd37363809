"""What stays the same through a turn."""

from collections.abc import Sequence
from functools import partial

from msgspec import structs

from toolmend.core.call import Call, Review, Verdict
from toolmend.core.conversation import Conversation, Message
from toolmend.core.event import Event, EventKind
from toolmend.core.finding import Finding, Kind
from toolmend.core.tool import Tool
from toolmend.core.values import ABSENT, Json
from toolmend.languages import Language
from toolmend.review.mender import Mender
from toolmend.turn.digits import as_written, source_of, with_written_digits
from toolmend.turn.mishaps import InternalError, or_else
from toolmend.turn.records import Caller, Store
from toolmend.wire import Reply, Wire
from toolmend.wording.approvals import anchor_of

_UNSEEN = Conversation(complete=False)


class Setting:
    def __init__(
        self,
        wire: Wire,
        body: Json,
        mender: Mender,
        store: Store,
        caller: Caller,
        model: str,
        owns_loop: bool,
        conversation: Conversation | None,
    ) -> None:
        self.wire, self.body, self.mender, self.store, self.caller = wire, body, mender, store, caller
        self.model, self.owns_loop = model, owns_loop
        self.is_shadow = mender.policy.mode == "shadow"
        self.text_calls = bool(mender.toolset.offers) and not wire.is_structured(body)
        self._conversation = conversation

    @property
    def conversation(self) -> Conversation:
        # Before Python 3.12, `cached_property` would make every request wait for the longest one.
        if self._conversation is None:
            self._conversation = or_else("reading a history", partial(self.wire.conversation, self.body), _UNSEEN)
        return self._conversation

    @property
    def language(self) -> Language:
        return self.conversation.language_under(self.mender.policy)

    @property
    def anchor(self) -> str:
        """What a confirmation that is asked now is bound to."""
        return self.caller.conversation or anchor_of(self.conversation)

    def shown_name(self, name: str) -> str:
        """A tool's name in a reply that leaves the turn. A driver that owns the loop sends it straight back."""
        offer = self.mender.toolset.whole.by_name.get(name) if self.owns_loop else None
        return offer.legal_name if offer else name

    def record(self, kind: EventKind, code: str, model: str, tool: Tool | None = None) -> None:
        self.store.audit.record(Event(kind, code, model, tool.full_name if tool else "", shadow=self.is_shadow))

    def review(self, reply: Reply, messages: Sequence[Message], model: str) -> Review:
        caller, message = self.caller, as_written(reply.message)
        judge = partial(self.mender.review, message, now=caller.now, finish_reason=reply.finish, context=caller.context)
        conversation = Conversation(messages, self.conversation.complete)
        review = or_else("the review", partial(judge, conversation, text_calls=self.text_calls), None)
        if review is None:
            self.record("limit", "review_failed", model)
            if not message.calls:
                return Review((), message.text)
            # Form, rules, context and confirmations need no conversation.
            if (review := or_else("the plain review", partial(judge, _UNSEEN, text_calls=False), None)) is None:
                raise InternalError("the reply's calls could not be reviewed, so none was passed on")
        if review.calls or review.withheld:
            review = self._passing_unlisted(reply, review)
            review = review if self.is_shadow else self._deliverable(message, review)
            self.store.audit.review(review, model)
        elif reply.malformed:
            self.record("correction", "malformed_call", model)
        return review

    def _deliverable(self, message: Message, review: Review) -> Review:
        """Calls go back to the model if the reply cannot carry them as they were meant."""
        calls, most = list(review.calls), self.wire.most_calls
        for at, call in enumerate(calls):
            if call.verdict not in (Verdict.RUN, Verdict.CONFIRM):
                continue
            if len(calls) > most:
                fault, told = (
                    Finding("too_many_calls", Kind.FAULT, evidence=str(most)),
                    self.language.wording.turn.ONE_AT_A_TIME,
                )
            elif call.repairs and with_written_digits(call.arguments, source_of(message, call.index)) is ABSENT:
                fault, told = Finding("number_invalid", Kind.FAULT), self.language.wording.turn.INEXACT
            else:
                continue
            correction = told.format(name=call.name)
            calls[at] = structs.replace(call, verdict=Verdict.RETRY, problems=(fault,), correction=correction)
            review = structs.replace(review, calls=tuple(calls))
        return review

    def _passing_unlisted(self, reply: Reply, review: Review) -> Review:
        """Tools that the request does not list have no schema that we can see."""
        listed, guarded = self.mender.toolset.whole.by_name, self.mender.policy.tools
        if self.mender.policy.approvals.confirm == "writes":
            return review  # Any of them may write, and only a listed tool can be confirmed.
        unlisted = {
            at: Call(sent.id, sent.name, sent.arguments, Verdict.RUN, index=at)
            for at, sent in enumerate(reply.message.calls)
            if sent.name not in listed and sent.name not in guarded
        }
        if not (unlisted and (not listed or self.wire.has_unlisted_tools(self.body))):
            return review
        calls = [*unlisted.values(), *(call for call in review.calls if call.index not in unlisted)]
        return structs.replace(review, calls=tuple(sorted(calls, key=lambda call: call.index or 0)))
