"""The loop for one request: take a turn, run its calls, and again until the model answers or the user is asked."""

import itertools
import secrets
import time
from collections.abc import Callable, Sequence
from typing import Any

from msgspec import Struct, structs, to_builtins

from toolmend.core.approval import Owner, Standing
from toolmend.core.conversation import Conversation, Message
from toolmend.core.errors import InputError
from toolmend.core.event import Event
from toolmend.core.policy import Effect
from toolmend.core.values import Json
from toolmend.fronts.agent import invoking
from toolmend.fronts.agent.acting import Actor
from toolmend.fronts.agent.asking import ask, request_body
from toolmend.fronts.agent.clients import Client
from toolmend.fronts.agent.kit import Kit
from toolmend.fronts.agent.memory import Memory, Waiting
from toolmend.fronts.agent.records import Options, RunResult, ToolChoice
from toolmend.fronts.agent.screen import Screen
from toolmend.note import note
from toolmend.reading.messages import plain, read_messages
from toolmend.store import Store
from toolmend.turn import Block, Caller, CorrectionsExhausted, Outcome, Send, Turn
from toolmend.turn.gate import Gate
from toolmend.turn.records import Steps
from toolmend.wire import Reply
from toolmend.wire.codec import decode
from toolmend.wire.usage import added
from toolmend.wording import agent as wording
from toolmend.wording.approvals import for_user, response_in

# The conversation stays as it was, so the same yes can be given again, and a run that holds the claim can save.
_LEAVES_NO_TRACE = (Standing.UNKNOWN, Standing.DONE, Standing.UNAVAILABLE, Standing.REFUSED)

Start = Callable[[Turn], Steps[Outcome]]


def _ask_model(turn: Turn) -> Steps[Outcome]:
    return (yield from turn.conclude((yield turn.request)))


def _as_json(messages: Any) -> Any:
    """Messages may hold the SDKs' own objects, at any depth."""
    return to_builtins(messages, enc_hook=plain)


class Setup(Struct, frozen=True):
    client: Client
    model: str
    kit: Kit
    store: Store
    options: Options


class Run:
    """Each public method is one way into the loop. An instance serves one of them, once."""

    def __init__(self, setup: Setup, conversation: str, stream: bool) -> None:
        self._setup, self._options, self._screen = setup, setup.options, Screen(stream)
        self._wire, self._policy = setup.client.wire, setup.kit.mender.policy
        options, self._owner = setup.options, Owner(setup.options.principal, conversation)
        self._caller = Caller(options.principal, conversation, options.context, setup.kit.mender.present(options.now))
        self._memory = Memory(setup.store, self._owner, self._wire, self._policy)
        self._actor = Actor(self._memory, setup.kit.mender.toolset.whole, options)
        self._result = RunResult("", conversation, model=setup.model)
        self._choice: ToolChoice = options.tool_choice
        self._notice = ""

    def message(self, message: str | Json) -> Steps[RunResult]:
        if not isinstance(message, (str, dict)) or (isinstance(message, str) and not message.strip()):
            raise InputError("a message is text with something in it, or a user's message in the provider's form")
        item = self._wire.said("user", invoking.sendable(message)) if isinstance(message, str) else _as_json(message)
        memory, said = self._memory, read_messages([item])
        yield from memory.load()
        if self._options.history and not memory.history:
            memory.add(_as_json(list(self._options.history)))
        # A model can imitate a question, an earlier one's id included, so only the one that we asked is answered.
        response = response_in(Conversation([*memory.messages[-2:], *said]))
        is_answer = response is not None and response.approval == memory.waiting.approval
        if response and is_answer:
            self._release_choice()
            if response.answer != "yes":
                yield from self._recover(response.approval)
        earlier = Conversation(memory.messages)
        if text := note(Conversation(said).request, earlier, now=self._caller.now, policy=self._policy):
            item = self._wire.with_note(item, text)
        memory.add([item])
        return (yield from self._loop(Turn.run if is_answer else _ask_model))

    def answer(self, approval_id: str, approved: bool) -> Steps[RunResult]:
        memory, approvals = self._memory, self._setup.store.approvals
        yield from memory.load()
        if not approved and (settled := (yield Block(lambda: approvals.look(approval_id, self._owner)))):
            text = for_user(settled.standing, memory.language)
            return structs.replace(self._result, text=text, standing=settled.standing)
        memory.add([self._wire.said("user", (wording.APPROVED if approved else wording.DECLINED).say(memory.language))])
        self._release_choice()
        return (yield from self._loop(lambda turn: turn.settle(approval_id, approved)))

    def results(self, results: Sequence[Any]) -> Steps[RunResult]:
        yield from self._memory.load()
        yield from self._actor.receive(results)
        self._release_choice()
        return (yield from self._loop(_ask_model))

    def _recover(self, approval_id: str) -> Steps[None]:
        """The history ends with a question, but a process may have taken a yes to it and died."""
        memory = self._memory
        claim = yield Block(lambda: self._setup.store.approvals.look(approval_id, self._owner))
        if claim is None or claim.standing not in (Standing.DONE, Standing.UNKNOWN):
            return
        self._update(standing=claim.standing)
        if claim.standing is Standing.DONE:
            memory.add(decode(claim.outcome) or [])
            return
        approved, self._notice = wording.APPROVED.say(memory.language), for_user(claim.standing, memory.language)
        memory.add([self._wire.said("user", approved), *self._wire.items(self._own_reply(self._notice))])
        yield from self._screen.end(self._notice)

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
            self._result,
            text="\n\n".join(filter(None, (self._notice, outcome.reply.message.text))),
            question=outcome.question,
            approval=outcome.approval if outcome.question else None,
            standing=Standing.UNKNOWN if self._actor.is_unsure else self._result.standing,
            calls=tuple(self._actor.ended),
            pending=self._actor.pending,
            finish_reason=outcome.reply.finish,
        )

    def _rounds(self, start: Start) -> Steps[Outcome]:
        memory, loop = self._memory, self._policy.loop
        for rounds in itertools.count():
            self._actor.check_cancel()
            if self._choice != "none" and self._options.invoke:
                if invoking.depth.get() >= loop.max_depth:
                    self._limit("max_depth")
                elif rounds >= loop.max_rounds:
                    self._limit("max_rounds")
            outcome = yield from self._turn(_ask_model if rounds else start)
            if outcome.claim and outcome.claim.standing in _LEAVES_NO_TRACE:
                break
            memory.add(outcome.hidden + self._wire.items(outcome.reply))
            # Anthropic pauses a long turn of its own tools, and goes on when it is sent back.
            is_paused = outcome.reply.finish == "pause_turn" and not outcome.question and rounds < loop.max_rounds
            if not (outcome.calls or is_paused):
                memory.waiting = Waiting(approval=outcome.approval.id if outcome.approval else "")
                yield from memory.save()
                break
            yield from self._screen.end(outcome.reply.message.text)
            self._release_choice()
            if outcome.calls and not (yield from self._actor.act(outcome.calls, outcome.approval)):
                return outcome
        # A question is shown only once it is saved, so that its answer always finds it.
        yield from self._screen.end(outcome.reply.message.text)
        return outcome

    def _turn(self, start: Start) -> Steps[Outcome]:
        client, kit, model, screen = self._setup.client, self._setup.kit, self._result.model, self._screen
        # Some servers ignore a tool choice, so at a limit they get no tools. Anthropic needs them to read a history.
        tools = [] if self._result.limit and self._wire.form != "anthropic" else kit.definitions(self._memory.messages)
        body = request_body(client, model, self._memory.history, tools, self._choice, self._options, screen.is_on)
        mender = kit.closed if self._choice == "none" else kit.mender
        options: Json = {"model": model, "clock": time.monotonic, "owns_loop": True, "host": client.host}
        turn = Turn(self._wire, body, mender, self._setup.store, self._caller, **options)
        steps, given = start(turn), None
        try:
            while True:
                effect = steps.send(given)
                if isinstance(effect, Send):
                    self._actor.check_cancel()
                    if screen.is_on:
                        screen.begin(Gate(kit.mender.toolset) if self._result.limit else turn.gate())
                    given = yield from ask(client, effect, self._feed if screen.is_on else None)
                else:
                    given = yield effect
        except StopIteration as stop:
            outcome: Outcome = self._without_written_calls(stop.value) if self._result.limit else stop.value
        except CorrectionsExhausted as exhausted:
            if not self._result.limit:
                raise
            # The model goes on calling tools that it no longer has.
            screen.begin()
            spent: Json = {name: getattr(exhausted, name) for name in ("findings", "usage", "requests")}
            outcome = Outcome(self._own_reply(wording.UNFINISHED.say(self._memory.language)), model=model, **spent)
        result = self._result
        self._update(
            findings=result.findings + outcome.findings,
            standing=outcome.claim.standing if outcome.claim else result.standing,
            model=outcome.model,
            requests=result.requests + outcome.requests,
            usage=added(result.usage, outcome.usage),
        )
        return outcome

    def _without_written_calls(self, outcome: Outcome) -> Outcome:
        """A model that has lost its tools may write a call as text, which is no answer."""
        written = Message("assistant", outcome.reply.message.text)
        review = self._setup.kit.mender.review(written, Conversation(self._memory.messages))
        if outcome.calls or not review.calls:
            return outcome
        text = "\n\n".join(filter(str.strip, (review.text, wording.UNFINISHED.say(self._memory.language))))
        return structs.replace(outcome, reply=self._wire.rewritten(outcome.reply, text, ()))

    def _feed(self, text: str) -> Steps[None]:
        self._actor.check_cancel()
        return self._screen.feed(text)

    def _own_reply(self, text: str) -> Reply:
        blank = self._wire.invented({}, self._result.model, secrets.token_hex(8), 0)
        return self._wire.rewritten(blank, text, ())

    def _limit(self, name: str) -> None:
        self._setup.store.audit.record(Event("limit", name, self._result.model))
        self._memory.add([self._wire.said("user", wording.AT_LIMIT.say(self._memory.language))])
        self._choice = "none"
        self._update(limit=name)

    def _release_choice(self) -> None:
        """A call is required at the start of a request only."""
        self._choice = "auto" if self._choice == "required" else self._choice

    def _update(self, **changes: Any) -> None:
        self._result = structs.replace(self._result, **changes)
