"""An HTTP client that drives an exchange over the application's own.

It is a view of that client with another `send`, so proxies, mounts, hooks, timeouts and the pool stay in force.
"""

import sys
from collections.abc import AsyncIterator, Generator, Iterator
from functools import cache
from types import ModuleType
from typing import Any

import anyio.to_thread

from toolmend.fronts.wrap.visit import Binding, Visit
from toolmend.turn import Block
from toolmend.turn.http import Forward, Open, Read

__all__ = ["Binding", "MendingClient", "mending"]


class MendingClient:
    def __init__(self, inner: Any, binding: Binding, httpx: ModuleType) -> None:
        self.inner, self.binding, self._httpx = inner, binding, httpx

    def __getattr__(self, name: str) -> Any:
        return getattr(object.__getattribute__(self, "inner"), name)

    def build_request(self, *args: Any, **options: Any) -> Any:
        return self.inner.build_request(*args, **options)


class _Sync(MendingClient):
    def send(self, request: Any, *, stream: bool = False, **options: Any) -> Any:
        if (visit := Visit.of(self._httpx, self.binding, request)) is None:
            return self.inner.send(request, stream=stream, **options)
        output = self._drive(visit, options)
        first = next(output)
        if type(first) is Forward:
            output.close()
            return self.inner.send(visit.forwarded(first), stream=stream, **options)
        response = visit.response(first, _subclass(self._httpx.SyncByteStream, _SyncBody)(output, visit))
        if first.content is not None:
            output.close()
        elif not stream:
            response.read()
        return response

    def close(self) -> None:
        self.inner.close()

    def _drive(self, visit: Visit, options: dict[str, Any]) -> Any:
        chunks: Iterator[bytes] = iter(())
        try:
            for effect in visit:
                with visit:
                    if effect is Read.SOME:
                        visit.result = next(chunks, b"")
                    elif type(effect) is Open:
                        if visit.upstream:
                            visit.upstream.close()
                        sent = self.inner.send(visit.request_for(effect), stream=True, **options)
                        chunks = visit.opened(sent).iter_bytes()
                    elif type(effect) is Block:
                        visit.result = effect.work()
                    else:
                        yield effect
        finally:
            visit.end()
            if visit.upstream:
                visit.upstream.close()


class _Async(MendingClient):
    async def send(self, request: Any, *, stream: bool = False, **options: Any) -> Any:
        if (visit := Visit.of(self._httpx, self.binding, request)) is None:
            return await self.inner.send(request, stream=stream, **options)
        output = self._drive(visit, options)
        first = await anext(output)
        if type(first) is Forward:
            await output.aclose()
            return await self.inner.send(visit.forwarded(first), stream=stream, **options)
        response = visit.response(first, _subclass(self._httpx.AsyncByteStream, _AsyncBody)(output, visit))
        if first.content is not None:
            await output.aclose()
        elif not stream:
            await response.aread()
        return response

    async def aclose(self) -> None:
        await self.inner.aclose()

    async def _drive(self, visit: Visit, options: dict[str, Any]) -> Any:
        chunks: Any = None
        try:
            for effect in visit:
                with visit:
                    if effect is Read.SOME:
                        visit.result = await anext(chunks, b"")
                    elif type(effect) is Open:
                        await _release(visit.upstream)
                        sent = await self.inner.send(visit.request_for(effect), stream=True, **options)
                        chunks = visit.opened(sent).aiter_bytes()
                    elif type(effect) is Block:
                        visit.result = await anyio.to_thread.run_sync(effect.work)
                    else:
                        yield effect
        finally:
            visit.end()
            await _release(visit.upstream)


async def _release(response: Any) -> None:
    if response and not response.is_closed:
        with anyio.CancelScope(shield=True):
            await response.aclose()


class _SyncBody:
    def __init__(self, output: Generator[bytes], visit: Visit) -> None:
        self._output, self._visit = output, visit

    def __iter__(self) -> Iterator[bytes]:
        return self._output

    def close(self) -> None:
        try:
            self._output.close()
        except ValueError:  # Another thread is reading.
            self._visit.abandoned().close()


class _AsyncBody:
    def __init__(self, output: Any, visit: Visit) -> None:
        self._output, self._visit = output, visit

    def __aiter__(self) -> AsyncIterator[bytes]:
        return self._output  # type: ignore[no-any-return]

    async def aclose(self) -> None:
        if self._output.ag_running:  # Another task is reading.
            await _release(self._visit.abandoned())
        else:
            await self._output.aclose()


def mending(inner: Any, binding: Binding) -> MendingClient:
    """The SDKs insist on a subclass of their HTTP client, which is httpx2's or httpx's."""
    base = next(kind for kind in reversed(type(inner).__mro__) if kind.__name__ in ("Client", "AsyncClient"))
    kind: type[MendingClient] = _subclass(base, _Async if base.__name__ == "AsyncClient" else _Sync)
    return kind(inner, binding, sys.modules[base.__module__.partition(".")[0]])


@cache
def _subclass(base: type, own: type) -> Any:
    return type(f"Mending{base.__name__}", (own, base), {})
