"""The one state machine for a turn.

    the user answers a confirmation   yes: check the stored calls again and release them, once
                                      anything else: withdraw them, and ask the model
    a reply's verdict is
        run       release its calls, as mended
        confirm   store all its calls, and ask the user
        ask       drop its calls, and ask the user
        retry     hold all its calls and ask the model again: for a second draft if there are new facts to give it,
                  and else with a correction. Out of tries or time, go to the next model
    a reply lacks the call or the answer that it should have: ask again
    a model gives up on a fault of form: go to the next model, if there is one
    no model is left                  raise `CorrectionsExhausted`

The calls of a reply go ahead together or not at all, since one may rely on another having run.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import partial, reduce

from msgspec import structs

from toolmend.core.call import Verdict
from toolmend.core.conversation import Conversation, Message
from toolmend.core.finding import Finding
from toolmend.core.values import Json
from toolmend.review.mender import Mender
from toolmend.turn import confirming
from toolmend.turn.caller import Caller
from toolmend.turn.effects import Purpose, Send, TurnSteps
from toolmend.turn.gate import Gate
from toolmend.turn.inputs import TurnInputs
from toolmend.turn.internal_errors import or_else
from toolmend.turn.outcome import CorrectionsExhausted, Outcome
from toolmend.turn.reviewing import Reviewer
from toolmend.turn.rounds import Round, without_repeats
from toolmend.turn.storage import TurnStore
from toolmend.wire import Reply, Wire
from toolmend.wire.history import healed
from toolmend.wire.usage import added


class Turn:
    def __init__(
        self,
        wire: Wire,
        body: Json,
        mender: Mender,
        store: TurnStore,
        caller: Caller,
        *,
        model: str,
        clock: Callable[[], float],
        owns_loop: bool = False,
        names: Mapping[str, str] = {},
        host: str = "",
        conversation: Conversation | None = None,
    ) -> None:
        """
        Args:
            body: The request, with its history as the application has it.
            mender: For the tools that the request lets the model call.
            owns_loop: Whether the driver runs the calls itself, and keeps correction rounds in its history.
            names: The application's name, then the request's, for each tool that is renamed.
            host: Of the provider, some of which have rules of their own for a history.
            conversation: That of `body`, if the driver has read it already.
        """
        self.inputs = TurnInputs(wire, body, mender, store, caller, model, owns_loop, conversation)
        self.healing: Sequence[Finding] = ()
        """What was wrong with the history, once there is a `request`."""
        self._wire, self._clock, self._names, self._host = wire, clock, names, host
        self._request: Send | None = None

    def run(self) -> TurnSteps[Outcome]:
        return (yield from self.resume()) or (yield from self.ask_model())

    def ask_model(self) -> TurnSteps[Outcome]:
        """As `run`, where the user's message is known to be no answer to a confirmation."""
        return (yield from self.conclude((yield self.request)))

    def settle(self, approval_id: str, approved: bool) -> TurnSteps[Outcome]:
        """As `run`, with the application answering a confirmation in the user's place."""
        answered = yield from confirming.decide(self.inputs, approval_id, approved)
        return answered or (yield from self.ask_model())

    def resume(self, asked: str = "") -> TurnSteps[Outcome | None]:
        """The outcome, if an answer to a confirmation settles it without the model.

        `asked` is an approval whose question the user is known to have had, although the history does not show it all.
        """
        if self.inputs.is_shadow:
            return None
        # An application may send its decision with each request of the tool loop that follows.
        if (decision := self.inputs.caller.decision) and (decision.approved or self.inputs.last_role != "tool"):
            return (yield from confirming.decide(self.inputs, decision.approval, decision.approved))
        return (yield from confirming.take_answer(self.inputs, asked))

    @property
    def request(self) -> Send:
        """The first."""
        if self._request is None:
            inputs = self.inputs
            body, self.healing = self._healed(inputs.body, inputs.model)
            for finding in self.healing:
                inputs.record("history", finding.code, inputs.model)
            self._request = Send(inputs.body if inputs.is_shadow else body, inputs.model)
        return self._request

    def conclude(self, first: Reply) -> TurnSteps[Outcome]:
        """From the reply to `request`, or one of its choices, to the outcome."""
        inputs, wire, rounds = self.inputs, self._wire, _Rounds(self.inputs)
        yield from rounds.add(first, self.request, inputs.conversation.messages)
        if rounds.last.needs_retry:
            yield from self._retry(rounds)
            for model in inputs.policy.loop.fallback:
                if (rounds.last.needs_retry or rounds.was_given_up) and model != inputs.model:
                    yield from self._retry(rounds, model)
        last, usage = rounds.last, reduce(added, (one.usage for one in rounds.all))
        findings = tuple(finding for one in rounds.all for finding in one.review.findings)
        if last.needs_retry:
            message = _failure(last, rounds.requests)
            raise CorrectionsExhausted(message, last.calls, findings, usage, rounds.requests)
        outcome = yield from self._deliver(last)
        if len(rounds.all) > 1:
            # A note is not kept, so what follows one cannot stand in a history as it came.
            if inputs.owns_loop and all(one.send.purpose is not Purpose.SECOND_DRAFT for one in rounds.all):
                reply, hidden = outcome.reply, wire.history(last.send.body)[len(wire.history(self.request.body)) :]
            else:
                reply, hidden = wire.grafted(*(one.received for one in rounds.all[:-1]), outcome.reply), []
            outcome = structs.replace(outcome, reply=wire.with_usage(reply, usage), hidden=hidden)
        asked = {"model": last.send.model, "is_fallback": last.send.fallback, "requests": rounds.requests}
        costs = {"usage": usage, "opinion_usage": rounds.reviewer.opinion_usage}
        return structs.replace(outcome, findings=findings, **costs, **asked)

    def gate(self) -> Gate:
        """For the text of one streamed reply."""
        inputs = self.inputs
        return Gate(inputs.mender.toolset if inputs.text_calls and not inputs.is_shadow else None)

    def _retry(self, rounds: "_Rounds", fallback: str | None = None) -> TurnSteps[None]:
        """Give one model its tries."""
        inputs, wire, loop = self.inputs, self._wire, self.inputs.policy.loop
        model, deadline = fallback or inputs.model, self._clock() + loop.correction_seconds
        if fallback:
            inputs.record("fallback", "gave_up" if rounds.was_given_up else "corrections_exhausted", fallback)
        for made in range(loop.corrections + bool(fallback)):
            if (seconds := deadline - self._clock()) <= 0:
                return inputs.record("limit", "correction_seconds", model)
            if fallback and not made and not wire.keeps_input(inputs.body):
                # Another model's mistakes would only mislead it.
                purpose, body, messages = Purpose.CORRECTION, self.request.body, inputs.conversation.messages
            else:
                purpose, body, messages = rounds.last.again()
            body = wire.with_one_choice(wire.with_model(body, fallback) if fallback else body)
            send = Send(self._healed(body, model)[0], model, purpose, bool(fallback), seconds)
            rounds.requests += 1
            if (reply := (yield send)) is None:
                has_failed = fallback and self._clock() < deadline
                return inputs.record("limit", "fallback_failed" if has_failed else "correction_seconds", model)
            yield from rounds.add(reply, send, messages)
            if not rounds.last.needs_retry:
                return None
        return inputs.record("limit", "corrections", model)

    def _deliver(self, last: Round) -> TurnSteps[Outcome]:
        if self.inputs.is_shadow:
            return Outcome(last.received, last.review.calls)
        if last.verdict is Verdict.ASK:
            question = "\n".join(dict.fromkeys(call.question for call in last.calls if call.question))
            return Outcome(last.asking(question), question=question)
        if last.verdict is Verdict.CONFIRM:
            return (yield from confirming.ask(self.inputs, last))
        return Outcome(last.released(), last.calls)

    def _healed(self, body: Json, model: str) -> tuple[Json, Sequence[Finding]]:
        heal = partial(healed, body, self._wire.form, names=self._names, host=self._host, model=model)
        return or_else("healing a history", heal, None) or (body, ())


class _Rounds:
    """The replies that one choice has taken so far."""

    def __init__(self, inputs: TurnInputs) -> None:
        self._inputs, self.reviewer = inputs, Reviewer(inputs)
        self.all: list[Round] = []
        self.requests = 1

    @property
    def last(self) -> Round:
        return self.all[-1]

    @property
    def was_given_up(self) -> bool:
        """Whether the model answered a fault of form with words alone, although nothing stood in the call's way."""
        return len(self.all) > 1 and not self.last.calls and self.all[-2].has_fault_of_form

    def add(self, reply: Reply, send: Send, messages: Sequence[Message]) -> TurnSteps[None]:
        inputs, earlier = self._inputs, self.last if self.all else None
        reply = reply if inputs.is_shadow else without_repeats(inputs.wire, reply)
        review = yield from self.reviewer.review(reply, messages, send.model)
        if earlier and earlier.send.model == send.model:
            inputs.store.audit.sequel(earlier.review, review, send.model, inputs.trace)
        self.all.append(Round(inputs, reply, send, messages, review, earlier))


def _failure(last: Round, requests: int) -> str:
    """It goes into logs, so it holds no value and no name that the model made up."""
    faults = (f"{call.name if call.tool else 'no tool'}: {one.code}" for call in last.calls for one in call.problems)
    reasons = "; ".join(list(dict.fromkeys(faults))[:5]) or last.lack
    return f"corrections ran out after {requests} model call{'s' * (requests > 1)}, and no tool was run ({reasons})"
