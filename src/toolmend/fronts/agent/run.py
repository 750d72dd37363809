"""The loop for one request: take a turn, run its calls, and again until the model answers or the user is asked."""

import itertools
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from msgspec import structs, to_builtins

from toolmend.core.approval import Standing
from toolmend.core.conversation import Conversation
from toolmend.core.errors import InputError
from toolmend.core.event import Event
from toolmend.core.policy import Effect
from toolmend.core.values import Json, leaves
from toolmend.fronts.agent.acting import Actor
from toolmend.fronts.agent.effects import Late
from toolmend.fronts.agent.invoking import depth
from toolmend.fronts.agent.memory import Memory, Waiting
from toolmend.fronts.agent.records import RunResult
from toolmend.fronts.agent.screen import Screen
from toolmend.fronts.agent.speaking import Setup, Speaker, Start
from toolmend.fronts.agent.telling import sendable
from toolmend.note import note
from toolmend.reading.messages import plain, read_messages
from toolmend.turn import Block, Outcome, Turn
from toolmend.turn.records import Steps
from toolmend.wire.codec import decode
from toolmend.wording.approvals import for_user, response_in

# The conversation stays as it was, so the same yes can be given again, and a run that holds the claim can save.
_LEAVES_NO_TRACE = (Standing.UNKNOWN, Standing.DONE, Standing.UNAVAILABLE, Standing.REFUSED)


class Run:
    """Each public method is one way into the loop. An instance serves one of them, once."""

    def __init__(self, setup: Setup, memory: Memory, stream: bool) -> None:
        self._store, self._options, self._memory, self._screen = setup.store, setup.options, memory, Screen(stream)
        self._wire, self._policy = setup.client.wire, setup.kit.mender.policy
        self._speaker = Speaker(setup, memory, self._screen)
        self._actor = Actor(memory, setup.kit, setup.options)
        self._notice = ""

    def message(self, message: str | Json) -> Steps[RunResult]:
        memory, speaker = self._memory, self._speaker
        item = self._wire.said("user", sendable(message)) if isinstance(message, str) else message
        if isinstance(message, dict):
            (item,) = _as_json([message])
        said = read_messages([item]) if isinstance(item, dict) else []
        if not any(one.role == "user" and (one.opaque or one.text.strip()) for one in said):
            raise InputError("a message is text with something in it, or a user's message in the provider's form")
        if self._options.history and not memory.history:
            memory.add(_as_json(self._options.history))
        # A model can imitate a question, an earlier one's id included, so only the one that we asked is answered.
        response = response_in(Conversation([*memory.messages[-2:], *said]))
        is_answer = response is not None and response.approval == memory.waiting.approval
        if response and is_answer:
            speaker.release_choice()
            if response.answer != "yes":
                yield from self._recover(response.approval)
            elif depth.get():
                # Inside a tool, the message may well be a model's words.
                return (yield from self._ask_again())
        elif sum(one.role == "user" for one in memory.messages) >= self._options.max_turns:
            speaker.shorten("max_turns")
        earlier = Conversation(memory.messages)
        if text := note(Conversation(said).request, earlier, now=speaker.caller.now, policy=self._policy):
            item = self._wire.with_note(item, text)
        memory.add([item])
        return (yield from self._loop(Turn.run if is_answer else Turn.ask_model))

    def answer(self, approval_id: str, approved: bool) -> Steps[RunResult]:
        if not isinstance(approval_id, str):
            raise InputError(f"an approval is named by its id, which is text, not {type(approval_id).__name__}")
        memory = self._memory
        is_awaited = approval_id == memory.waiting.approval and not memory.waiting.calls
        if not (is_awaited and approved):
            # A stale button must neither run its call nor disturb the question that is open now.
            claim = yield Block(lambda: self._store.approvals.look(approval_id, memory.owner))
            if claim or not is_awaited:
                self._store.audit.record(Event("approval", "refused"))
                standing = claim.standing if claim else Standing.REFUSED
                return structs.replace(
                    self._speaker.result, text=for_user(standing, memory.language), standing=standing
                )
        wording = memory.language.wording.agent
        memory.add([self._wire.said("user", wording.APPROVED if approved else wording.DECLINED)])
        self._speaker.release_choice()
        return (yield from self._loop(lambda turn: turn.settle(approval_id, approved)))

    def results(self, results: Sequence[Any]) -> Steps[RunResult]:
        yield from self._actor.receive(results)
        self._speaker.release_choice()
        return (yield from self._loop(Turn.ask_model))

    def _ask_again(self) -> Steps[RunResult]:
        approval = yield from self._memory.awaited()
        text = approval.question if approval else for_user(Standing.REFUSED, self._memory.language)
        yield from self._screen.end(text)
        asked: Json = {"question": text, "approval": approval} if approval else {}
        return structs.replace(self._speaker.result, text=text, standing=Standing.REFUSED, **asked)

    def _recover(self, approval_id: str) -> Steps[None]:
        """The history ends with a question, but a process may have taken a yes to it and died."""
        memory = self._memory
        claim = yield Block(lambda: self._store.approvals.look(approval_id, memory.owner))
        if claim and claim.standing is Standing.DONE:
            self._speaker.update(standing=Standing.DONE)
            memory.add(decode(claim.outcome) or [])
        elif claim and claim.standing is Standing.UNKNOWN:
            yield from self._say_unknown()
            approved = self._wire.said("user", memory.language.wording.agent.APPROVED)
            memory.add([approved, *self._wire.items(self._speaker.own_reply(self._notice))])

    def _say_unknown(self) -> Steps[None]:
        """In our own words, since the model may not pass it on, and may ask for the same call again."""
        self._speaker.update(standing=Standing.UNKNOWN)
        self._notice = for_user(Standing.UNKNOWN, self._memory.language)
        return self._screen.end(self._notice)

    def _loop(self, start: Start) -> Steps[RunResult]:
        self._memory.waiting = Waiting()
        try:
            outcome = yield from self._rounds(start)
        except Exception as error:
            # Sending the message again in a new conversation would repeat them.
            if count := sum(call.policy.effect is not Effect.READ for call in self._actor.ended):
                error.add_note(f"{count} call(s) that can change things ran before this; the conversation has them.")
            raise
        return structs.replace(
            self._speaker.result,
            text="\n\n".join(filter(None, (self._notice, self._words_of(outcome)))),
            question=outcome.question,
            approval=outcome.approval if outcome.question else None,
            calls=tuple(self._actor.ended),
            pending=self._actor.pending,
            finish_reason=outcome.reply.finish,
        )

    def _rounds(self, start: Start) -> Steps[Outcome]:
        memory, speaker, loop = self._memory, self._speaker, self._policy.loop
        for rounds in itertools.count():
            self._options.check_cancel()
            is_deep = depth.get() >= loop.max_depth
            if speaker.choice != "none" and self._options.invoke and (is_deep or rounds >= loop.max_rounds):
                speaker.stop_calling("max_depth" if is_deep else "max_rounds")
            outcome = yield from speaker.turn(Turn.ask_model if rounds else start)
            if outcome.claim and outcome.claim.standing in _LEAVES_NO_TRACE:
                break
            memory.add(outcome.hidden + self._wire.items(outcome.reply))
            # Anthropic pauses a long turn of its own tools, and goes on when it is sent back.
            is_paused = outcome.reply.finish == "pause_turn" and not outcome.question and rounds < loop.max_rounds
            if not (outcome.calls or is_paused):
                yield from (self._save_question(outcome.approval.id) if outcome.approval else memory.save())
                break
            yield from self._screen.end(outcome.reply.message.text)
            speaker.release_choice()
            if outcome.calls:
                yield from self._act(outcome)
            if outcome.approval and self._actor.is_unsure:
                yield from self._say_unknown()
            if self._actor.pending:
                return outcome
        # A question is shown only once it is saved, so that its answer always finds it.
        yield from self._screen.end(self._words_of(outcome))
        return outcome

    def _words_of(self, outcome: Outcome) -> str:
        """OpenAI's formats keep a refusal apart from the text."""
        if (text := outcome.reply.message.text) or outcome.calls:
            return text
        found = leaves(self._wire.items(outcome.reply))
        return "".join(value for path, value in found if path[-1] == "refusal" and isinstance(value, str))

    def _act(self, outcome: Outcome) -> Steps[None]:
        before = len(self._actor.ended)
        yield from self._actor.act(outcome.calls, outcome.approval)
        for call in self._actor.ended[before:]:
            if call.tool and isinstance(call.error, Late):
                self._store.audit.record(Event("limit", "timeout", outcome.model, call.tool.full_name))

    def _save_question(self, approval_id: str) -> Steps[None]:
        self._memory.waiting = self._actor.waiting(approval_id)
        try:
            yield from self._memory.save()
        except BaseException:
            # The user will never see it, so a later "OK" must not approve it.
            self._store.approvals.withdraw(approval_id, self._memory.owner)
            raise


def _as_json(messages: Sequence[Any]) -> list[Json]:
    """Messages may hold the SDKs' own objects, at any depth."""
    with suppress(AttributeError, TypeError):
        items: list[Json] = to_builtins(list(messages), enc_hook=plain)
        if all(isinstance(item, dict) for item in items):
            return items
    raise InputError("a message in the provider's form is a dict of JSON values and the SDK's own objects")
