"""The model's side of a run: one turn after another, and what they add up to."""

import logging
import secrets
import time
from collections.abc import Callable
from typing import Any

from msgspec import Struct, structs

from toolmend.core.conversation import Conversation, Message
from toolmend.core.event import Event, EventKind
from toolmend.core.values import Json
from toolmend.fronts.agent.asking import ask, request_body
from toolmend.fronts.agent.clients import Client
from toolmend.fronts.agent.conversation import SavedConversation
from toolmend.fronts.agent.effects import RunSteps, Show
from toolmend.fronts.agent.records import Options, RunCancelled, RunResult
from toolmend.fronts.agent.tools import AgentTools
from toolmend.fronts.clock import machine_now
from toolmend.fronts.display import Display
from toolmend.store import Store
from toolmend.turn import Caller, CorrectionsExhausted, Outcome, Purpose, Send, Turn
from toolmend.turn.effects import TurnSteps, answering
from toolmend.turn.gate import Gate
from toolmend.turn.inputs import conversation_digest
from toolmend.wire import Reply
from toolmend.wire.history import heal
from toolmend.wire.requests import ToolChoice
from toolmend.wire.usage import added

Start = Callable[[Turn], TurnSteps[Outcome]]

_log = logging.getLogger("toolmend")


class Setup(Struct, frozen=True):
    client: Client
    model: str
    tools: AgentTools
    store: Store
    options: Options
    opening: Conversation
    """What every request says before its history."""

    @classmethod
    def of(cls, client: Client, model: str, tools: AgentTools, store: Store, options: Options) -> "Setup":
        opening = client.wire.conversation(request_body(client, "", [], [], "auto", options, False))
        return cls(client, model, tools, store, options, opening)


class _Shortened(Exception):
    """The provider refused the conversation for its length, and it is shorter now."""


class ModelTurns:
    def __init__(self, setup: Setup, saved: SavedConversation, stream: bool) -> None:
        self._setup, self._saved, self._wire = setup, saved, setup.client.wire
        self._display = Display() if stream else None
        options, owner = setup.options, saved.owner
        self.caller = Caller(
            owner.principal,
            owner.conversation,
            options.context,
            setup.tools.mender.seen(setup.opening, machine_now() if options.now is None else options.now).now,
            request=secrets.token_hex(8),
            has_left=options.cancel.is_set if options.cancel else None,
        )
        self.choice: ToolChoice = options.tool_choice
        self.result = RunResult("", owner.conversation, model=setup.model, request_id=self.caller.request)
        """The totals so far."""

    def turn(self, start: Start) -> RunSteps[Outcome]:
        try:
            outcome = yield from self._drive(start)
        except _Shortened:
            return (yield from self.turn(Turn.ask_model))
        except CorrectionsExhausted as exhausted:
            if not self.result.limit:
                raise
            # The model goes on calling tools that it no longer has.
            if self._display:
                self._display.begin()
            spent: Json = {name: getattr(exhausted, name) for name in ("findings", "usage", "requests")}
            reply = self.own_reply(self._saved.language.wording.agent.UNFINISHED)
            outcome = Outcome(reply, model=self.result.model, **spent)
        if self.choice == "none" and not outcome.claim:
            outcome = self._without_calls(outcome)
        result = self.result
        self.update(
            findings=result.findings + outcome.findings,
            standing=outcome.claim.standing if outcome.claim else result.standing,
            model=outcome.model,
            requests=result.requests + outcome.requests,
            usage=added(result.usage, outcome.usage),
            opinion_usage=added(result.opinion_usage, outcome.opinion_usage),
        )
        return outcome

    def show(self, text: str) -> RunSteps[None]:
        """What a stream has not yet shown of a reply's reviewed `text`."""
        if self._display and (rest := self._display.end(text)):
            yield Show(rest)

    def stop_calling(self, limit: str) -> None:
        self.record("limit", limit)
        self._saved.add([self._wire.said("user", self._saved.language.wording.agent.AT_LIMIT)])
        self.choice = "none"
        self.update(limit=limit)

    def release_choice(self) -> None:
        """A call is required at the start of a request only."""
        self.choice = "auto" if self.choice == "required" else self.choice

    def shorten(self, limit: str) -> bool:
        if is_shorter := self._saved.shorten():
            self.record("limit", limit)
        return is_shorter

    def record(self, kind: EventKind, code: str, tool: str = "") -> None:
        caller, digest = self.caller, conversation_digest(self._setup.opening, self.caller)
        event = Event(kind, code, self.result.model, tool, request=caller.request, conversation=digest)
        self._setup.store.audit.record(event)

    def own_reply(self, text: str) -> Reply:
        blank = self._wire.invented({}, self.result.model, secrets.token_hex(8), 0)
        return self._wire.rewritten(blank, text, ())

    def update(self, **changes: Any) -> None:
        self.result = structs.replace(self.result, **changes)

    def _drive(self, start: Start) -> RunSteps[Outcome]:
        turn = self._new_turn()
        return answering(start(turn), lambda send: self._send(send, turn))

    def _new_turn(self) -> Turn:
        setup, saved, model = self._setup, self._saved, self.result.model
        client, tools = setup.client, setup.tools
        # Some servers ignore a tool choice, so at a limit they get no tools.
        is_toolless = self.result.limit and not self._wire.needs_tools_for_history
        listed = [] if is_toolless else tools.definitions(saved.messages)
        body = request_body(client, model, saved.history, listed, self.choice, setup.options, bool(self._display))
        if tools.mender.policy.mode == "shadow":
            # A turn then heals nothing, but this history is ours, and the application could not mend it.
            body = heal(body, self._wire.form, host=client.host, model=model)
        elif tools.hidden:
            body = self._wire.without_parameters(body, tools.hidden)
        mender = tools.closed if self.choice == "none" else tools.mender
        options: Json = {"model": model, "clock": time.monotonic, "owns_loop": True, "host": client.host}
        read = Conversation([*setup.opening.messages, *saved.messages], setup.opening.complete)
        return Turn(self._wire, body, mender, setup.store, self.caller, conversation=read, **options)

    def _send(self, send: Send, turn: Turn) -> RunSteps[Reply | None]:
        setup, display = self._setup, None if send.purpose is Purpose.OPINION else self._display
        setup.options.check_cancel()
        if display:
            display.begin(Gate(setup.tools.mender.toolset) if self.result.limit else turn.gate())
        try:
            return (yield from ask(setup.client, send, self._feed if display else None))
        except RunCancelled:
            raise
        except Exception as error:
            if send.is_optional:
                _log.warning("the request to %r failed with %s", send.model, type(error).__name__)
                return None
            if self._wire.is_overflow(str(error)) and self.shorten("context_window"):
                raise _Shortened from None
            raise

    def _feed(self, text: str) -> RunSteps[None]:
        self._setup.options.check_cancel()
        if self._display and (shown := self._display.feed(text)):
            yield Show(shown)

    def _without_calls(self, outcome: Outcome) -> Outcome:
        """A model that has lost its tools may write a call as text, and in shadow mode nothing stops a real one."""
        text, calls = outcome.reply.message.text, outcome.calls
        if self.result.limit and not calls:
            review = self._setup.tools.mender.review(Message("assistant", text), Conversation(self._saved.messages))
            text, calls = review.text, review.calls
        if not calls:
            return outcome
        text = "\n\n".join(filter(str.strip, (text, self._saved.language.wording.agent.UNFINISHED)))
        return structs.replace(outcome, reply=self._wire.rewritten(outcome.reply, text, ()), calls=())
