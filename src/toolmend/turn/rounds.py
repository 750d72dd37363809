"""One reviewed reply, and the forms in which it goes on: to the application, to the user, or back to the model."""

from collections.abc import Sequence
from typing import Any

from msgspec import structs

from toolmend.core.call import Call, Review, SentCall, Verdict
from toolmend.core.conversation import Conversation, Message
from toolmend.core.finding import Kind
from toolmend.core.values import ABSENT, Json, text_of, value_at, with_values
from toolmend.languages.marks import NOTE
from toolmend.note import fact_line, note_on
from toolmend.review.context import without_context
from toolmend.review.verdict import verdict_on_reply
from toolmend.turn.digits import as_written, source_of, with_written_digits
from toolmend.turn.effects import Purpose, Send
from toolmend.turn.inputs import TurnInputs
from toolmend.wire import Reply, Result, Wire
from toolmend.wire.codec import decode_exactly
from toolmend.wire.reply import message_of
from toolmend.wording.findings import is_of_form

_RIGHTLY_DROPPED = ("missing_value", "no_tools", "call_in_prose", "call_quoted", "call_retracted")
"""Faults of form after which it is right to make no call."""


class Round:
    def __init__(
        self,
        inputs: TurnInputs,
        reply: Reply,
        send: Send,
        messages: Sequence[Message],
        review: Review,
        earlier: "Round | None",
    ) -> None:
        """`messages` are those of `send`, as the Mender reads them."""
        self._inputs, self._wire, self._messages = inputs, inputs.wire, messages
        self.received, self.send, self.review = reply, send, review
        self.usage = inputs.usage_of(reply)
        self.calls = self._with_distinct_ids(review.calls)
        self.verdict = verdict_on_reply(self.calls)
        self.lack: str = "" if self.calls or inputs.is_shadow else self._lack(earlier)
        """The code for what a reply without calls should have had."""
        self.needs_retry = bool(self.lack) or self.verdict is Verdict.RETRY
        # The text of a call that the provider refused was only for the review.
        self._reply = (
            structs.replace(reply, message=message_of(reply.parts), malformed=False) if reply.malformed else reply
        )
        self._text = self._reply.message.text if reply.malformed else review.text

    @property
    def has_fault_of_form(self) -> bool:
        faults = (one for call in self.calls for one in call.problems if one.kind is Kind.FAULT)
        return self.received.malformed or any(is_of_form(one) and one.code not in _RIGHTLY_DROPPED for one in faults)

    def released(self) -> Reply:
        """The reply with its calls as mended."""
        sent = self._reply.message.calls
        placed = [(call.index, self._mended(call)) for call in self.calls]
        is_same = len(placed) == len(sent) and all(new is old for (_, new), old in zip(placed, sent, strict=True))
        if is_same:
            return self._reply
        return self._wire.addressed(self._wire.rewritten(self._reply, self._text, placed), self.send.body)

    def asking(self, question: str) -> Reply:
        """The reply without its calls, and with `question` at the end of its text."""
        text = f"{self._text}\n\n{question}" if self._text.strip() else question
        return self._wire.rewritten(self._reply, text, (), actions=False)

    def again(self) -> tuple[Purpose, Json, Sequence[Message]]:
        """The next request, and its messages as the Mender reads them.

        After a second draft the Mender sees the doubted call and its correction, although the model does not.
        That is how it knows when the model repeats itself.
        """
        wire, body, wording = self._wire, self.send.body, self._inputs.language.wording.turn
        if self.received.malformed and not self.calls:
            return Purpose.CORRECTION, wire.extended(body, [wire.said("user", wording.MALFORMED)]), self._messages
        if not self.calls:
            told = wording.ANSWER_MISSING if self.lack == "answer_missing" else wording.CALL_MISSING
            return Purpose.SECOND_DRAFT, wire.redrafted(body, self.received, told), self._messages
        corrected, messages = self._corrected()
        if note := self._note():
            return Purpose.SECOND_DRAFT, wire.redrafted(body, self.received, note), [*messages, Message("system", note)]
        return Purpose.CORRECTION, corrected, messages

    def _note(self) -> str:
        """Empty unless a contradiction rests on a fact that the model has not been given. A turn adds one at most."""
        inputs, conversation = self._inputs, Conversation(self._messages, self._inputs.conversation.complete)
        facts = [fact for call in self.calls for problem in call.problems for fact in problem.facts]
        if any(one.text.startswith(NOTE) for one in self._messages[len(inputs.conversation.messages) :]):
            return ""
        given = [one.text for one in self._messages[max(conversation.turn_start, 0) :] if one.text.startswith(NOTE)]
        if all(any(fact_line(fact, inputs.language) in note for note in given) for fact in facts):
            return ""
        return note_on(inputs.mender.seen(conversation, inputs.caller.now, inputs.caller.context), facts)

    def _lack(self, earlier: "Round | None") -> str:
        if self.received.malformed:
            return "malformed_call"
        omitted = self._wire.omission(self.received, self.send.body)
        # A model that twice has nothing to say after a result means it.
        if omitted is None or (omitted == "answer" and earlier):
            return ""
        self._inputs.record("correction", f"{omitted}_missing", self.send.model)
        return f"{omitted}_missing"

    def _corrected(self) -> tuple[Json, Sequence[Message]]:
        wire, language = self._wire, self._inputs.language
        sent = [self._as_sent(call) for call in self.calls]
        told = [call.correction or language.wording.turn.HELD for call in self.calls]
        placed = [(call.index, one) for call, one in zip(self.calls, sent, strict=True)]
        replay = wire.rewritten(self._reply, self._text, placed, actions=False)
        results = [Result(one.id, one.name, text, True) for one, text in zip(sent, told, strict=True)]
        # Gemini's calls have no ids.
        paired = tuple(structs.replace(one, id=one.id or f"#{at}") for at, one in enumerate(sent))
        answers = [Message("tool", text, answers=one.id) for one, text in zip(paired, told, strict=True)]
        messages = [*self._messages, as_written(Message("assistant", self._text, paired)), *answers]
        return wire.corrected(self.send.body, self.received, replay, results), messages

    def _with_distinct_ids(self, calls: Sequence[Call]) -> tuple[Call, ...]:
        distinct = list(calls)
        # For each id, the reply's own calls that had it. Several calls may have been read out of one.
        origins: dict[str, set[int | None]] = {}
        for at, call in enumerate(calls):
            if call.id in origins if call.id else self._wire.needs_ids:
                seeds = self.received.payload.get("id"), len(self._messages), at, call.name, call.arguments
                distinct[at] = structs.replace(call, id=self._wire.call_id(*seeds))
                if call.index is not None and call.index not in origins.get(call.id, ()):
                    self._inputs.record("repair", "call_id", self.send.model, call.tool)
            origins.setdefault(call.id, set()).add(call.index)
        return tuple(distinct)

    def _mended(self, call: Call) -> SentCall:
        name = self._inputs.shown_name(call.name)
        if call.index is not None and not call.repairs:
            sent = self._reply.message.calls[call.index]
            is_readable = type(sent.arguments) is self._wire.arguments_type and sent.arguments != ""
            if is_readable or (sent.arguments is call.arguments and not isinstance(sent.arguments, dict)):
                return sent if (sent.id, sent.name) == (call.id, name) else SentCall(call.id, name, sent.arguments)
        source = source_of(self.received.message, call.index)
        exact = with_written_digits(call.arguments, source)
        # With no repair, only the form differs: an object for text, or text for an object.
        arguments = decode_exactly(source) if exact is ABSENT else exact
        # A driver that owns the loop runs `Call.arguments`, and sends this reply back to the provider.
        return SentCall(call.id, name, self._without_context(arguments, call) if self._inputs.owns_loop else arguments)

    def _as_sent(self, call: Call) -> SentCall:
        sent = self._reply.message.calls
        if call.index is not None and len(self.calls) == len(sent):
            return structs.replace(sent[call.index], id=call.id)
        return SentCall(
            call.id, self._inputs.shown_name(call.name), self._without_context(_without_suggestions(call), call)
        )

    def _without_context(self, arguments: Any, call: Call) -> Any:
        return without_context(arguments, self._inputs.mender.toolset.by_name.get(call.name), call.repairs)


def without_repeats(wire: Wire, reply: Reply) -> Reply:
    """One call that stands twice with one id was sent twice, and not made twice. A stream is read so too."""
    calls = reply.message.calls
    if len({call.id for call in calls}) == len(calls):
        return reply
    firsts: dict[object, int] = {}
    for at, call in enumerate(calls):
        firsts.setdefault((call.id, call.name, text_of(call.arguments)) if call.id else at, at)
    kept = [(at, calls[at]) for at in firsts.values()]
    return reply if len(kept) == len(calls) else wire.rewritten(reply, reply.message.text, kept)


def _without_suggestions(call: Call) -> Any:
    """A correction that objects to a value must find that value in the call before it."""
    if not isinstance(call.arguments, dict):
        return {}
    arguments = call.arguments
    for one in reversed(call.problems):
        if one.kind is Kind.INFERRED and one.path and value_at(arguments, one.path) == one.after:
            arguments = with_values(arguments, {one.path: one.before})
    return arguments
