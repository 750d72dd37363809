"""The one state machine for a turn.

    the user answers a confirmation   yes: release the stored calls, once; anything else: withdraw them, ask the model
    a reply's verdict is
        run       release its calls, as mended
        confirm   store all its calls, and ask the user
        ask       drop its calls, and ask the user
        retry     hold all its calls, and tell the model; out of corrections or time, go to the next model
    no model is left                  raise `CorrectionsExhausted`

The calls of a reply go ahead together or not at all, since one may rely on another having run.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from msgspec import structs

from toolmend.core.call import Call, Verdict
from toolmend.core.conversation import Conversation
from toolmend.core.finding import Finding
from toolmend.core.values import Json
from toolmend.review.mender import Mender
from toolmend.turn import confirming
from toolmend.turn.gate import Gate
from toolmend.turn.mishaps import or_else
from toolmend.turn.records import Caller, CorrectionsExhausted, Outcome, Purpose, Send, Store, TurnSteps
from toolmend.turn.rounds import Round
from toolmend.turn.setting import Setting
from toolmend.wire import Reply, Wire
from toolmend.wire.codec import decode, encode
from toolmend.wire.history import healed
from toolmend.wire.usage import added
from toolmend.wording.approvals import response_in

_PRECEDENCE = (Verdict.RUN, Verdict.CONFIRM, Verdict.RETRY, Verdict.ASK)


def _verdict_of(calls: Sequence[Call]) -> Verdict:
    """Of a reply as a whole. A question comes first, because its answer may change every call."""
    return max((call.verdict for call in calls), key=_PRECEDENCE.index, default=Verdict.RUN)


class Turn:
    def __init__(
        self,
        wire: Wire,
        body: Json,
        mender: Mender,
        store: Store,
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
        self.setting = Setting(wire, body, mender, store, caller, model, owns_loop, conversation)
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
        answered = yield from confirming.answer(self.setting, approval_id, approved, self.setting.anchor)
        return answered or (yield from self.ask_model())

    def resume(self, asked: str = "") -> TurnSteps[Outcome | None]:
        """The outcome, if the user's answer to a confirmation settles it without the model.

        `asked` is an approval whose question the user is known to have had, although the history does not show it all.
        """
        if not (asked or self.setting.mender.toolset.whole.offers):
            return None  # A request with no tools, as for a title, is not the user's answer.
        if self.setting.is_shadow or not (found := response_in(self.setting.conversation)):
            return None
        if sum(found.approval in one.text for one in self.setting.conversation.messages if one.role == "assistant") > 1:
            return None  # The model has copied an earlier question, and may mean another action by it.
        approved = found.answer == "yes"
        if approved and not self.setting.mender.toolset.offers:
            return None  # The request forbids calls, as one for a title or a summary does.
        shown = "" if found.approval == asked else found.shown
        return (yield from confirming.answer(self.setting, found.approval, approved, found.anchor, shown))

    @property
    def request(self) -> Send:
        """The first."""
        if self._request is None:
            setting = self.setting
            body, self.healing = self._healed(setting.body, setting.model)
            for finding in self.healing:
                setting.record("history", finding.code, setting.model)
            self._request = Send(setting.body if setting.is_shadow else body, setting.model)
        return self._request

    def conclude(self, first: Reply) -> TurnSteps[Outcome]:
        """From the reply to `request`, or one of its choices, to the outcome."""
        setting, wire = self.setting, self._wire
        rounds = [Round(setting, first, self.request, setting.conversation.messages)]
        requests = 1
        if _needs_retry(rounds[0]):
            requests += yield from self._correct(rounds)
            for model in setting.mender.policy.loop.fallback:
                if _needs_retry(rounds[-1]) and model != setting.model:
                    requests += yield from self._correct(rounds, model)
        last, usage = rounds[-1], None
        for one in rounds:
            # The application gets this, so a cost that kept its every digit becomes a float.
            usage = added(usage, decode(encode(one.received.payload.get(wire.usage_key))))
        findings = tuple(finding for one in rounds for finding in one.review.findings)
        if _needs_retry(last):
            raise CorrectionsExhausted(_failure(last.calls, requests), last.calls, findings, usage, requests)
        outcome = yield from self._deliver(last)
        if len(rounds) > 1:
            reply = outcome.reply if setting.owns_loop else wire.grafted(first, outcome.reply)
            hidden = wire.history(last.send.body)[len(wire.history(self.request.body)) :]
            outcome = structs.replace(outcome, reply=wire.with_usage(reply, usage), hidden=hidden)
        asked = {"model": last.send.model, "is_fallback": last.send.fallback, "requests": requests}
        return structs.replace(outcome, findings=findings, usage=usage, **asked)

    def gate(self) -> Gate:
        """For the text of one streamed reply."""
        setting = self.setting
        return Gate(setting.mender.toolset if setting.text_calls and not setting.is_shadow else None)

    def _correct(self, rounds: list[Round], fallback: str | None = None) -> TurnSteps[int]:
        """Give one model its tries, adding to `rounds`. Returns the number of requests."""
        setting, wire, loop = self.setting, self._wire, self.setting.mender.policy.loop
        model, deadline = fallback or setting.model, self._clock() + loop.correction_seconds
        if fallback:
            setting.record("fallback", "corrections_exhausted", fallback)
        tries = loop.corrections + bool(fallback)
        for made in range(tries):
            if (seconds := deadline - self._clock()) <= 0:
                setting.record("limit", "correction_seconds", model)
                return made
            if fallback and not made and not wire.keeps_input(setting.body):
                # Another model's mistakes would only mislead it.
                body, messages = self.request.body, setting.conversation.messages
            else:
                body, messages = rounds[-1].corrected()
            body = wire.with_one_choice(wire.with_model(body, fallback) if fallback else body)
            send = Send(self._healed(body, model)[0], model, Purpose.CORRECTION, bool(fallback), seconds)
            if (reply := (yield send)) is None:
                has_failed = fallback and self._clock() < deadline
                setting.record("limit", "fallback_failed" if has_failed else "correction_seconds", model)
                return made + 1
            rounds.append(Round(setting, reply, send, messages))
            if not _needs_retry(rounds[-1]):
                return made + 1
        setting.record("limit", "corrections", model)
        return tries

    def _deliver(self, last: Round) -> TurnSteps[Outcome]:
        if self.setting.is_shadow:
            return Outcome(last.received, last.review.calls)
        verdict = _verdict_of(last.calls)
        if verdict is Verdict.ASK:
            question = "\n".join(dict.fromkeys(call.question for call in last.calls if call.question))
            return Outcome(last.asking(question), question=question)
        if verdict is Verdict.CONFIRM:
            return (yield from confirming.ask(self.setting, last))
        return Outcome(last.released(), last.calls)

    def _healed(self, body: Json, model: str) -> tuple[Json, Sequence[Finding]]:
        heal = partial(healed, body, self._wire.form, names=self._names, host=self._host, model=model)
        return or_else("healing a history", heal, None) or (body, ())


def _needs_retry(current: Round) -> bool:
    return current.is_unreadable or _verdict_of(current.calls) is Verdict.RETRY


def _failure(calls: Sequence[Call], requests: int) -> str:
    """It goes into logs, so it holds no value and no name that the model made up."""
    faults = (f"{call.name if call.tool else 'no tool'}: {one.code}" for call in calls for one in call.problems)
    reasons = "; ".join(list(dict.fromkeys(faults))[:5]) or "malformed_call"
    return f"corrections ran out after {requests} model call{'s' * (requests > 1)}, and no tool was run ({reasons})"
