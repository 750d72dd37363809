"""The loop for one request: take a turn, run its calls, and again until the model answers or the user is asked."""

import itertools
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from msgspec import structs, to_builtins

from toolmend.core.approval import Standing
from toolmend.core.conversation import Conversation
from toolmend.core.errors import InputError
from toolmend.core.policy import Effect
from toolmend.core.values import Json
from toolmend.fronts.agent.calls import CallRunner
from toolmend.fronts.agent.conversation import SavedConversation, Waiting
from toolmend.fronts.agent.effects import OutOfTime, RunSteps
from toolmend.fronts.agent.functions import depth
from toolmend.fronts.agent.records import RunResult
from toolmend.fronts.agent.results import sendable
from toolmend.fronts.agent.turns import ModelTurns, Setup, Start
from toolmend.note import note
from toolmend.reading.messages import plain, read_messages
from toolmend.turn import Block, Outcome, Turn
from toolmend.wire.codec import decode
from toolmend.wording.approvals import for_user, response_in

# The conversation stays as it was, so the same yes can be given again, and a run that holds the claim can save.
_LEAVES_NO_TRACE = (Standing.UNKNOWN, Standing.DONE, Standing.UNAVAILABLE, Standing.REFUSED)


class Run:
    """Each public method is one way into the loop. An instance serves one of them, once."""

    def __init__(self, setup: Setup, saved: SavedConversation, stream: bool) -> None:
        self._store, self._options, self._saved = setup.store, setup.options, saved
        self._wire, self._policy = setup.client.wire, setup.tools.mender.policy
        self._turns = ModelTurns(setup, saved, stream)
        self._runner = CallRunner(saved, setup.tools, setup.options)
        self._notice = ""

    def message(self, message: str | Json) -> RunSteps[RunResult]:
        saved, turns = self._saved, self._turns
        item = self._wire.said("user", sendable(message)) if isinstance(message, str) else message
        if isinstance(message, dict):
            (item,) = _as_json([message])
        said = read_messages([item]) if isinstance(item, dict) else []
        if not any(one.role == "user" and (one.opaque or one.text.strip()) for one in said):
            raise InputError("a message is text with something in it, or a user's message in the provider's form")
        if self._options.history and not saved.history:
            saved.add(_as_json(self._options.history))
        # A model can imitate a question, an earlier one's id included, so only the one that we asked is answered.
        response = response_in(Conversation([*saved.messages[-2:], *said]))
        is_answer = response is not None and response.approval == saved.waiting.approval
        if response and is_answer:
            turns.release_choice()
            if response.answer != "yes":
                yield from self._recover(response.approval)
            elif depth.get():
                # Inside a tool, the message may well be a model's words.
                return (yield from self._ask_again())
        elif sum(one.role == "user" for one in saved.messages) >= self._options.max_turns:
            turns.shorten("max_turns")
        earlier = Conversation(saved.messages)
        if text := note(Conversation(said).request, earlier, now=turns.caller.now, policy=self._policy):
            item = self._wire.with_note(item, text)
        saved.add([item])
        return (yield from self._loop(Turn.run if is_answer else Turn.ask_model))

    def answer(self, approval_id: str, approved: bool) -> RunSteps[RunResult]:
        if not isinstance(approval_id, str):
            raise InputError(f"an approval is named by its id, which is text, not {type(approval_id).__name__}")
        saved = self._saved
        is_awaited = approval_id == saved.waiting.approval and not saved.waiting.calls
        if not (is_awaited and approved):
            # A stale button must neither run its call nor disturb the question that is open now.
            claim = yield Block(lambda: self._store.approvals.look(approval_id, saved.owner))
            if claim or not is_awaited:
                self._turns.record("approval", "refused")
                standing = claim.standing if claim else Standing.REFUSED
                return structs.replace(self._turns.result, text=for_user(standing, saved.language), standing=standing)
        wording = saved.language.wording.agent
        saved.add([self._wire.said("user", wording.APPROVED if approved else wording.DECLINED)])
        self._turns.release_choice()
        return (yield from self._loop(lambda turn: turn.settle(approval_id, approved)))

    def results(self, results: Sequence[Any]) -> RunSteps[RunResult]:
        yield from self._runner.receive(results)
        self._turns.release_choice()
        return (yield from self._loop(Turn.ask_model))

    def _ask_again(self) -> RunSteps[RunResult]:
        approval = yield from self._saved.awaited()
        text = approval.question if approval else for_user(Standing.REFUSED, self._saved.language)
        yield from self._turns.show(text)
        asked: Json = {"question": text, "approval": approval} if approval else {}
        return structs.replace(self._turns.result, text=text, standing=Standing.REFUSED, **asked)

    def _recover(self, approval_id: str) -> RunSteps[None]:
        """The history ends with a question, but a process may have taken a yes to it and died."""
        saved = self._saved
        claim = yield Block(lambda: self._store.approvals.look(approval_id, saved.owner))
        if claim and claim.standing is Standing.DONE:
            self._turns.update(standing=Standing.DONE)
            saved.add(decode(claim.outcome) or [])
        elif claim and claim.standing is Standing.UNKNOWN:
            yield from self._say_unknown()
            approved = self._wire.said("user", saved.language.wording.agent.APPROVED)
            saved.add([approved, *self._wire.items(self._turns.own_reply(self._notice))])

    def _say_unknown(self) -> RunSteps[None]:
        """In our own words, since the model may not pass it on, and may ask for the same call again."""
        self._turns.update(standing=Standing.UNKNOWN)
        self._notice = for_user(Standing.UNKNOWN, self._saved.language)
        return self._turns.show(self._notice)

    def _loop(self, start: Start) -> RunSteps[RunResult]:
        self._saved.waiting = Waiting()
        try:
            outcome = yield from self._rounds(start)
        except Exception as error:
            # Sending the message again in a new conversation would repeat them.
            if count := sum(call.policy.effect is not Effect.READ for call in self._runner.ended):
                error.add_note(f"{count} call(s) that can change things ran before this; the conversation has them.")
            raise
        return structs.replace(
            self._turns.result,
            text="\n\n".join(filter(None, (self._notice, self._words_of(outcome)))),
            question=outcome.question,
            approval=outcome.approval if outcome.question else None,
            calls=tuple(self._runner.ended),
            pending=self._runner.pending,
            finish_reason=outcome.reply.finish,
        )

    def _rounds(self, start: Start) -> RunSteps[Outcome]:
        saved, turns, loop = self._saved, self._turns, self._policy.loop
        for rounds in itertools.count():
            self._options.check_cancel()
            is_deep = depth.get() >= loop.max_depth
            if turns.choice != "none" and self._options.invoke and (is_deep or rounds >= loop.max_rounds):
                turns.stop_calling("max_depth" if is_deep else "max_rounds")
            outcome = yield from turns.turn(Turn.ask_model if rounds else start)
            if outcome.claim and outcome.claim.standing in _LEAVES_NO_TRACE:
                break
            saved.add(outcome.hidden + self._wire.items(outcome.reply))
            is_paused = self._wire.is_paused(outcome.reply) and not outcome.question and rounds < loop.max_rounds
            if not (outcome.calls or is_paused):
                yield from (self._save_question(outcome.approval.id) if outcome.approval else saved.save())
                break
            yield from self._turns.show(outcome.reply.message.text)
            turns.release_choice()
            if outcome.calls:
                yield from self._act(outcome)
            if outcome.approval and self._runner.is_unsure:
                yield from self._say_unknown()
            if self._runner.pending:
                return outcome
        # A question is shown only once it is saved, so that its answer always finds it.
        yield from self._turns.show(self._words_of(outcome))
        return outcome

    def _words_of(self, outcome: Outcome) -> str:
        text = outcome.reply.message.text
        return text if text or outcome.calls else self._wire.refusal(outcome.reply)

    def _act(self, outcome: Outcome) -> RunSteps[None]:
        before = len(self._runner.ended)
        yield from self._runner.act(outcome.calls, outcome.approval)
        for call in self._runner.ended[before:]:
            if call.tool and isinstance(call.error, OutOfTime):
                self._turns.record("limit", "timeout", call.tool.full_name)

    def _save_question(self, approval_id: str) -> RunSteps[None]:
        self._saved.waiting = self._runner.waiting(approval_id)
        try:
            yield from self._saved.save()
        except BaseException:
            # The user will never see it, so a later "OK" must not approve it.
            self._store.approvals.withdraw(approval_id, self._saved.owner)
            raise


def _as_json(messages: Sequence[Any]) -> list[Json]:
    """Messages may hold the SDKs' own objects, at any depth."""
    with suppress(AttributeError, TypeError):
        items: list[Json] = to_builtins(list(messages), enc_hook=plain)
        if all(isinstance(item, dict) for item in items):
            return items
    raise InputError("a message in the provider's form is a dict of JSON values and the SDK's own objects")
