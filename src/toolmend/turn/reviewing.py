"""The review of a reply within a turn: the Mender's, whether the reply can carry its calls, and a second opinion."""

from collections.abc import Sequence
from functools import partial

from msgspec import structs

from toolmend.core.call import Call, Review, Verdict
from toolmend.core.conversation import Conversation, Message
from toolmend.core.finding import Finding, Kind
from toolmend.core.values import ABSENT, Json, text_of
from toolmend.review.opinion import calls_to_show, doubts_in, prompt_for
from toolmend.review.verdict import Ruling, held_back
from toolmend.turn.digits import as_written, source_of, with_written_digits
from toolmend.turn.effects import Block, Purpose, Send, TurnSteps
from toolmend.turn.inputs import UNSEEN, TurnInputs
from toolmend.turn.internal_errors import InternalError, or_else
from toolmend.wire import Reply
from toolmend.wire.usage import added
from toolmend.wording.opinion import INSTRUCTIONS

_GOING_AHEAD = (Verdict.RUN, Verdict.CONFIRM)
_OPINION_TOKENS = 2048
"""Far more than an answer takes, since a model may think first."""


class Reviewer:
    def __init__(self, inputs: TurnInputs) -> None:
        self._inputs = inputs
        self._opinions: dict[tuple[str, str], Finding | None] = {}
        """By a call's name and arguments, so that no call is shown twice."""
        self.opinion_usage: Json | None = None

    def review(self, reply: Reply, messages: Sequence[Message], model: str) -> TurnSteps[Review]:
        inputs = self._inputs
        conversation = Conversation(messages, inputs.conversation.complete)
        work = partial(self._by_the_mender, reply, conversation, model)
        review: Review = (yield Block(work)) if inputs.mender.runs_foreign_code else work()
        if review.calls and not inputs.is_shadow:
            review = self._deliverable(as_written(reply.message), review)
        if review.calls and inputs.policy.second_opinion.model:
            review = yield from self._with_opinion(review, conversation)
        if review.calls or review.withheld:
            inputs.store.audit.review(review, model, inputs.trace, conversation.request)
        elif reply.malformed:
            inputs.record("correction", "malformed_call", model)
        return review

    def _by_the_mender(self, reply: Reply, conversation: Conversation, model: str) -> Review:
        inputs, message = self._inputs, as_written(reply.message)
        review = partial(
            inputs.mender.review,
            message,
            now=inputs.caller.now,
            context=inputs.caller.context,
            finish_reason=reply.finish or "unknown",
            unlisted=not inputs.mender.toolset.whole.offers or inputs.wire.has_unlisted_tools(inputs.body),
        )
        if found := or_else("the review", partial(review, conversation, text_calls=inputs.text_calls), None):
            return found
        inputs.record("limit", "review_failed", model)
        if not message.calls:
            return Review((), message.text)
        # Form, context and confirmations need no conversation, and a rule that does then blocks its call.
        if found := or_else("the plain review", partial(review, UNSEEN, text_calls=False), None):
            return found
        raise InternalError("the reply's calls could not be reviewed, so none was passed on")

    def _deliverable(self, message: Message, review: Review) -> Review:
        """Calls go back to the model if the reply cannot carry them as they were meant."""

        def checked(call: Call) -> Call:
            if call.verdict not in _GOING_AHEAD:
                return call
            if len(review.calls) > self._inputs.wire.most_calls:
                return held_back(call, [Finding("one_call_at_a_time", Kind.FAULT)], self._inputs.language)
            if call.repairs and with_written_digits(call.arguments, source_of(message, call.index)) is ABSENT:
                return held_back(call, [Finding("number_inexact", Kind.FAULT)], self._inputs.language)
            return call

        return structs.replace(review, calls=tuple(map(checked, review.calls)))

    def _with_opinion(self, review: Review, conversation: Conversation) -> TurnSteps[Review]:
        """It can only add a doubt. If it fails, the other verdicts stand."""
        inputs = self._inputs
        seen = inputs.mender.seen(conversation, inputs.caller.now, inputs.caller.context)
        is_going_ahead = all((call.shadowed or call.verdict) in _GOING_AHEAD for call in review.calls)
        if not (is_going_ahead and (shown := calls_to_show(review.calls, seen))):
            return review
        if inputs.is_shadow:
            inputs.record("opinion", "would_ask", inputs.policy.second_opinion.model or "")
            return review
        if new := [call for call in shown if _key(call) not in self._opinions]:
            doubts = yield from self._ask(prompt_for(new, review.calls, seen), len(new))
            self._opinions |= {_key(call): doubts.get(at) for at, call in enumerate(new)}

        def reconsidered(call: Call) -> Call:
            if (doubt := self._opinions.get(_key(call))) is None:
                return call
            offer = seen.toolset.by_name[call.name]
            ruling = Ruling.reopened(call, offer, seen)
            # The doubt is about this very call, however an earlier try spelled it.
            ruling.versions += [one.arguments for one in seen.attempts]
            ruling.file(doubt)
            return ruling.call(call, offer.legal_name)

        return structs.replace(review, calls=tuple(map(reconsidered, review.calls)))

    def _ask(self, prompt: str, count: int) -> TurnSteps[dict[int, Finding]]:
        inputs, opinion = self._inputs, self._inputs.policy.second_opinion
        model = opinion.model or ""
        body = inputs.wire.plain_request(inputs.body, model, INSTRUCTIONS, prompt, _OPINION_TOKENS)
        reply: Reply | None = yield Send(body, model, Purpose.OPINION, seconds=opinion.seconds)
        doubts = None if reply is None else doubts_in(reply.message.text, count)
        if reply is not None:
            self.opinion_usage = added(self.opinion_usage, usage := inputs.usage_of(reply))
            inputs.store.audit.opinion_usage(usage, model, inputs.trace)
        inputs.record("opinion", "failed" if doubts is None else "doubted" if doubts else "agreed", model)
        return doubts or {}


def _key(call: Call) -> tuple[str, str]:
    return call.name, text_of(call.arguments)
