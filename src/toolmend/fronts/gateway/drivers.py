"""Performing the effects of an exchange, with or without an event loop. A front supplies the I/O.

What a driver yields is for the application: a `Forward`, a whole `Respond`, or a `Respond` and then bytes.
"""

from collections.abc import AsyncGenerator, Callable, Generator
from contextlib import suppress
from functools import partial
from typing import Any, Protocol, TypeVar

import anyio.to_thread
from msgspec import structs

from toolmend.core.errors import ToolmendError
from toolmend.fronts.gateway import Gateway
from toolmend.fronts.gateway.inbound import REQUEST_HEADER, Inbound
from toolmend.fronts.gateway.routes import steps_for
from toolmend.turn import Block, InternalError
from toolmend.turn.http.effects import Afterwards, Forward, Head, Open, Output, Read, Respond
from toolmend.turn.internal_errors import report

Value = TypeVar("Value")
_Due = Open | Read | Block | Output | None


class Upstream(Protocol):
    def open(self, effect: Open) -> Head: ...
    def read(self) -> bytes: ...
    def close(self) -> None: ...


class AsyncUpstream(Protocol):
    async def open(self, effect: Open) -> Head: ...
    async def read(self) -> bytes: ...
    async def close(self) -> None: ...
    async def in_thread(self, work: Callable[[], Value]) -> Value:
        """In one of anyio's workers, from which a user's async check finds the loop. Cancelling does not wait."""
        return await anyio.to_thread.run_sync(work, abandon_on_cancel=True)


def drive(gateway: Gateway, inbound: Inbound, upstream: Upstream) -> Generator[Output]:
    steps = _Steps(gateway, inbound)
    try:
        effect = steps.send(None)
        while effect is not None and not inbound.has_left:
            if isinstance(effect, Block):
                effect = steps.past_blocks(effect)
            elif isinstance(effect, Open | Read):
                try:
                    result = upstream.open(effect) if isinstance(effect, Open) else upstream.read()
                except Exception as error:
                    effect = None if inbound.has_left else steps.throw(error)
                else:
                    effect = None if inbound.has_left else steps.send(result)
            else:
                yield effect
                effect = steps.send(None)
    finally:
        steps.end()
        upstream.close()
        if steps.afterwards:
            steps.afterwards()


async def drive_async(gateway: Gateway, inbound: Inbound, upstream: AsyncUpstream) -> AsyncGenerator[Output]:
    steps = _Steps(gateway, inbound)
    try:
        effect = steps.send(None)
        while effect is not None and not inbound.has_left:
            if isinstance(effect, Block):
                effect = await upstream.in_thread(partial(steps.past_blocks, effect))
            elif isinstance(effect, Open | Read):
                try:
                    result = await (upstream.open(effect) if isinstance(effect, Open) else upstream.read())
                except Exception as error:
                    effect = None if inbound.has_left else steps.throw(error)
                else:
                    effect = None if inbound.has_left else steps.send(result)
            else:
                yield effect
                effect = steps.send(None)
    finally:
        steps.end()
        await upstream.close()
        if steps.afterwards:
            with anyio.CancelScope(shield=True):
                await upstream.in_thread(steps.afterwards)


class _Steps:
    """The gateway's steps for one request. Each method gives the effect that is due next, or None at the end."""

    def __init__(self, gateway: Gateway, inbound: Inbound) -> None:
        self._inbound, self._steps = inbound, steps_for(gateway, inbound)
        self.afterwards: Callable[[], object] | None = None

    def send(self, result: object) -> _Due:
        return self._resume(self._steps.send, result)

    def throw(self, error: Exception) -> _Due:
        return self._resume(self._steps.throw, error)

    def past_blocks(self, effect: _Due) -> _Due:
        while isinstance(effect, Block):
            try:
                result = effect.work()
            except Exception as error:
                effect = self.throw(_as_ours(error))
            else:
                effect = self.send(result)
        return effect

    def end(self) -> None:
        self._inbound.has_left = True
        with suppress(ValueError):  # They are still running in a thread, and end there.
            self._steps.close()

    def _resume(self, resume: Callable[[Any], Any], value: object) -> _Due:
        try:
            effect: _Due | Afterwards = resume(value)
        except StopIteration:
            return None
        except Exception as error:
            if error is value and not isinstance(error, ToolmendError):
                raise  # The upstream's own errors are for its SDK to retry.
            (ours := _as_ours(error)).add_note(f"{REQUEST_HEADER}: {self._inbound.id}")
            raise ours from (error.__cause__ if ours is error else error)
        if isinstance(effect, Respond | Forward):
            return structs.replace(effect, headers=effect.headers | {REQUEST_HEADER: self._inbound.id})
        if isinstance(effect, Afterwards):
            self.afterwards = effect.work
            return self.send(None)
        return effect


def _as_ours(error: Exception) -> ToolmendError:
    return error if isinstance(error, ToolmendError) else InternalError(report("a request", error))
