"""Driving a turn over a framework's own model, whatever client that has."""

import asyncio
from collections.abc import AsyncGenerator, Callable, Generator, Iterable
from contextlib import aclosing
from typing import Any

from toolmend.core.values import Json
from toolmend.fronts.frameworks.guard import Guard
from toolmend.fronts.gateway import Endpoint, Scope
from toolmend.turn import Block, Outcome, Send, Turn
from toolmend.turn.records import Steps
from toolmend.wire import Reply, Wire


class Driver:
    """One model request of a framework. Iterating gives the text that may be shown, and leaves the `outcome`.

    `ask` sends a request. It yields the reply's text as it comes, and last the `Reply`. Anything else that it yields
    is passed on from the first round only, since later reasoning is bound to messages that the framework never sees.
    """

    outcome: Outcome

    def __init__(self, guard: Guard, wire: Wire, body: Json) -> None:
        self._steps = self._run(guard, wire, body)
        self._rounds, self._separator = 0, ""

    def pieces(self, ask: Callable[[Send], Iterable[Any]]) -> Generator[Any]:
        result = None
        while effect := self._advance(result):
            if isinstance(effect, Block):
                result = effect.work()
                continue
            try:
                for result in ask(effect):
                    yield from self._passed(result)
            except Exception:
                if not effect.fallback:
                    raise
                result = None
        yield from self._rest()

    async def apieces(self, ask: Callable[[Send], AsyncGenerator[Any]]) -> AsyncGenerator[Any]:
        result = None
        while effect := self._advance(result):
            if isinstance(effect, Block):
                result = await asyncio.to_thread(effect.work)
                continue
            async with aclosing(_in_time(ask(effect), effect)) as answer:
                async for result in answer:
                    for piece in self._passed(result):
                        yield piece
        for piece in self._rest():
            yield piece

    async def settled(self, ask: Callable[[Send], AsyncGenerator[Any]]) -> Outcome:
        async for _ in self.apieces(ask):
            pass
        return self.outcome

    def turn_to(self, choice: Reply) -> None:
        """Go on to another choice of the first response. None of its text has been shown."""
        self._steps, self._gate, self._separator = self._turn.conclude(choice), self._turn.gate(), ""

    def _run(self, guard: Guard, wire: Wire, body: Json) -> Steps[Outcome]:
        scope = Scope.of(guard.given)
        self._turn: Turn = yield from guard.gateway().turn(Endpoint(wire), body, scope.caller(""), scope.timezone, "")
        self._gate = self._turn.gate()
        return (yield from self._turn.run())

    def _advance(self, result: Any) -> Send | Block | None:
        try:
            effect: Send | Block = self._steps.send(result)
        except StopIteration as stop:
            self.outcome = stop.value
            return None
        if isinstance(effect, Send):
            self._rounds += 1
            self._separator = "\n\n" if self._gate.passed else self._separator
            self._gate = self._turn.gate()
        return effect

    def _passed(self, piece: Any) -> list[Any]:
        if isinstance(piece, str):
            return self._said(self._gate.feed(piece))
        return [] if piece is None or isinstance(piece, Reply) or self._rounds > 1 else [piece]

    def _rest(self) -> list[str]:
        rest = self._gate.rest(self.outcome.reply.message.text)
        return self._said(rest) if rest.strip() else []

    def _said(self, text: str) -> list[str]:
        if not text:
            return []
        text, self._separator = self._separator + text, ""
        return [text]


async def _in_time(answer: AsyncGenerator[Any], send: Send) -> AsyncGenerator[Any]:
    """Ends with None if the time runs out or a fallback fails. The clock never interrupts the consumer."""
    deadline = send.seconds and asyncio.get_running_loop().time() + send.seconds
    async with aclosing(answer):
        while True:
            try:
                async with asyncio.timeout_at(deadline) as limit:
                    piece = await anext(answer)
            except StopAsyncIteration:
                return
            except Exception:
                if not (limit.expired() or send.fallback):
                    raise
                yield None
                return
            yield piece
