"""One reviewed reply, and the forms in which it goes on: to the application, to the user, or back to the model."""

from collections.abc import Sequence
from typing import Any

from msgspec import structs

from toolmend.core.call import Call, SentCall
from toolmend.core.conversation import Message
from toolmend.core.finding import Kind
from toolmend.core.values import ABSENT, Json, value_at, with_values
from toolmend.turn.digits import as_written, source_of, with_written_digits
from toolmend.turn.records import Send
from toolmend.turn.setting import Setting
from toolmend.wire import Reply, Result
from toolmend.wire.codec import decode_exactly
from toolmend.wire.reply import message_of


class Round:
    def __init__(self, setting: Setting, reply: Reply, send: Send, messages: Sequence[Message]) -> None:
        """`messages` are those of `send`, as the Mender reads them."""
        self._setting, self._wire, self._messages = setting, setting.wire, messages
        self.received, self.send = reply, send
        self.review = setting.review(reply, messages, send.model)
        self.calls = self._with_distinct_ids(self.review.calls)
        self.is_unreadable = reply.malformed and not self.calls and not setting.is_shadow
        # The text of a call that the provider refused was only for the review.
        self._reply = (
            structs.replace(reply, message=message_of(reply.parts), malformed=False) if reply.malformed else reply
        )
        self._text = self._reply.message.text if reply.malformed else self.review.text

    def released(self) -> Reply:
        """The reply with its calls as mended."""
        sent = self._reply.message.calls
        placed = [(call.index, self._mended(call)) for call in self.calls]
        is_same = len(placed) == len(sent) and all(new is old for (_, new), old in zip(placed, sent, strict=True))
        if is_same:
            return self._reply
        return self._wire.addressed(self._wire.rewritten(self._reply, self._text, placed), self._reply, self.send.body)

    def asking(self, question: str) -> Reply:
        """The reply without its calls, and with `question` at the end of its text."""
        text = f"{self._text}\n\n{question}" if self._text.strip() else question
        return self._wire.rewritten(self._reply, text, (), actions=False)

    def corrected(self) -> tuple[Json, Sequence[Message]]:
        """The request that tells the model what was wrong, and its messages as the Mender reads them."""
        wire, language = self._wire, self._setting.language
        if self.is_unreadable:
            return wire.extended(self.send.body, [wire.said("user", language.wording.turn.MALFORMED)]), self._messages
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
        distinct, seen = list(calls), set[tuple[str, int | None]]()
        ids = set()
        for at, call in enumerate(calls):
            if call.id in ids if call.id else self._wire.needs_ids:
                seeds = self.received.payload.get("id"), len(self._messages), at, call.name, call.arguments
                distinct[at] = structs.replace(call, id=self._wire.call_id(*seeds))
                if call.index is not None and (call.id, call.index) not in seen:
                    self._setting.record("repair", "call_id", self.send.model, call.tool)
            ids.add(call.id)
            seen.add((call.id, call.index))
        return tuple(distinct)

    def _mended(self, call: Call) -> SentCall:
        name = self._setting.shown_name(call.name)
        if call.index is not None and not call.repairs:
            sent = self._reply.message.calls[call.index]
            is_readable = type(sent.arguments) is self._wire.arguments_type and sent.arguments != ""
            if is_readable or (sent.arguments is call.arguments and not isinstance(sent.arguments, dict)):
                return sent if (sent.id, sent.name) == (call.id, name) else SentCall(call.id, name, sent.arguments)
        source = source_of(self.received.message, call.index)
        exact = with_written_digits(call.arguments, source)
        # With no repair, only the form differs: an object for text, or text for an object.
        return SentCall(call.id, name, decode_exactly(source) if exact is ABSENT else exact)

    def _as_sent(self, call: Call) -> SentCall:
        sent = self._reply.message.calls
        if call.index is not None and len(self.calls) == len(sent):
            return structs.replace(sent[call.index], id=call.id)
        return SentCall(call.id, self._setting.shown_name(call.name), _without_suggestions(call))


def _without_suggestions(call: Call) -> Any:
    """A correction that objects to a value must find that value in the call before it."""
    if not isinstance(call.arguments, dict):
        return {}
    arguments = call.arguments
    for one in reversed(call.problems):
        if one.kind is Kind.INFERRED and one.path and value_at(arguments, one.path) == one.after:
            arguments = with_values(arguments, {one.path: one.before})
    return arguments
