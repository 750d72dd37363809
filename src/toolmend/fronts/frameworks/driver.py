"""Driving a turn over a framework's own model, whatever client that has."""

import asyncio
import logging
import secrets
from collections.abc import AsyncGenerator, Awaitable, Callable, Generator, Iterable
from contextlib import aclosing
from functools import partial
from typing import Any

import anyio.to_thread

from toolmend.core.values import Json
from toolmend.fronts.display import Display
from toolmend.fronts.frameworks.guard import Guard
from toolmend.fronts.gateway import CallerScope, Endpoint
from toolmend.fronts.threads import threaded
from toolmend.turn import Block, Outcome, Purpose, Send, Turn
from toolmend.turn.effects import TurnSteps
from toolmend.wire import Reply, Wire

_log = logging.getLogger("toolmend")


class Driver:
    """One model request of a framework. Iterating gives the text that may be shown, and leaves the `outcome`.

    `ask` sends a request. It yields the reply's text as it comes, and last the `Reply`. Anything else that it yields
    is passed on from the first round only, since later reasoning is bound to messages that the framework never sees.
    `consult` gets the reviewing model's reply, which the framework sees nothing of.
    """

    outcome: Outcome

    def __init__(self, guard: Guard, wire: Wire, body: Json) -> None:
        self._id = secrets.token_hex(8)
        self._steps = self._run(guard, wire, body)
        self._rounds, self._display = 0, Display()

    @property
    def metadata(self) -> Json:
        """For the reply's own metadata."""
        usage = {"opinion_usage": self.outcome.opinion_usage} if self.outcome.opinion_usage else {}
        return {"toolmend": {"request_id": self._id} | usage}

    def pieces(self, ask: Callable[[Send], Iterable[Any]], consult: Callable[[Send], Reply]) -> Generator[Any]:
        result = None
        while effect := self._advance(result):
            if isinstance(effect, Block):
                result = effect.work()
                continue
            try:
                if effect.purpose is Purpose.OPINION:
                    result = threaded(partial(consult, effect)).result(effect.seconds)
                    continue
                for result in ask(effect):
                    yield from self._passed(result)
            except Exception as error:
                if not effect.is_optional:
                    raise
                result = _failed(effect, error)
        yield from self._rest()

    async def apieces(
        self, ask: Callable[[Send], AsyncGenerator[Any]], consult: Callable[[Send], Awaitable[Reply]]
    ) -> AsyncGenerator[Any]:
        async def opinion(send: Send) -> AsyncGenerator[Reply]:
            yield await consult(send)

        result = None
        while effect := self._advance(result):
            if isinstance(effect, Block):
                result = await anyio.to_thread.run_sync(effect.work)
                continue
            asking = opinion if effect.purpose is Purpose.OPINION else ask
            async with aclosing(_in_time(asking(effect), effect)) as answer:
                async for result in answer:
                    for piece in self._passed(result):
                        yield piece
        for piece in self._rest():
            yield piece

    async def settled(
        self, ask: Callable[[Send], AsyncGenerator[Any]], consult: Callable[[Send], Awaitable[Reply]]
    ) -> Outcome:
        async for _ in self.apieces(ask, consult):
            pass
        return self.outcome

    def turn_to(self, choice: Reply) -> None:
        """Go on to another choice of the first response. None of its text has been shown."""
        self._steps, self._display = self._turn.conclude(choice), Display()

    def _run(self, guard: Guard, wire: Wire, body: Json) -> TurnSteps[Outcome]:
        scope = CallerScope.of(guard.given)
        caller = scope.caller("", self._id)
        self._turn: Turn = yield from guard.gateway().turn(Endpoint(wire), body, caller, scope.timezone, "")
        return (yield from self._turn.run())

    def _advance(self, result: Any) -> Send | Block | None:
        try:
            effect = self._steps.send(result)
        except StopIteration as stop:
            self.outcome = stop.value
            return None
        if isinstance(effect, Send) and effect.purpose is not Purpose.OPINION:
            self._rounds += 1
            self._display.begin(self._turn.gate())
        return effect

    def _passed(self, piece: Any) -> list[Any]:
        if isinstance(piece, str):
            return [text] if (text := self._display.feed(piece)) else []
        return [] if piece is None or isinstance(piece, Reply) or self._rounds > 1 else [piece]

    def _rest(self) -> list[str]:
        rest = self._display.end(self.outcome.reply.message.text)
        return [rest] if rest.strip() else []


async def _in_time(answer: AsyncGenerator[Any], send: Send) -> AsyncGenerator[Any]:
    """Ends with None if the time runs out or an optional request fails. The clock never interrupts the consumer."""
    deadline = send.seconds and asyncio.get_running_loop().time() + send.seconds
    async with aclosing(answer):
        while True:
            try:
                async with asyncio.timeout_at(deadline) as limit:
                    piece = await anext(answer)
            except StopAsyncIteration:
                return
            except Exception as error:
                if not (limit.expired() or send.is_optional):
                    raise
                yield _failed(send, error)
                return
            yield piece


def _failed(send: Send, error: Exception) -> Reply | None:
    _log.warning("the request to %r failed with %s", send.model, type(error).__name__)
    return None
