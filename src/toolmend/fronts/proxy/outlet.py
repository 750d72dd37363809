"""The client's side of a streamed response."""

import asyncio
from contextlib import suppress

from aiohttp import web
from multidict import CIMultiDict


class Outlet:
    """What is added goes out at the next `flush`, so that all which is ready at one time takes one write."""

    def __init__(
        self, request: web.Request, status: int, headers: CIMultiDict[str], heartbeat: bytes, interval: float
    ) -> None:
        """With a `heartbeat`, each addition must end with an event, so that others can go in between."""
        self._request, self._response = request, web.StreamResponse(status=status, headers=headers)
        self._heartbeat, self._interval = heartbeat, interval
        self._loop = asyncio.get_running_loop()
        self._ready, self._written = b"", 0.0
        self._timer: asyncio.TimerHandle | None = None
        self._beating: asyncio.Task[None] | None = None

    def add(self, data: bytes) -> None:
        self._ready += data

    async def flush(self) -> None:
        if not self._response.prepared:
            await self._response.prepare(self._request)
            self._written = self._loop.time()
            if self._heartbeat:
                self._beat()
        if self._ready:
            ready, self._ready, self._written = self._ready, b"", self._loop.time()
            await self._response.write(ready)

    async def end(self) -> web.StreamResponse:
        self.close()
        response = self._response
        if not response.prepared:
            return web.Response(status=response.status, headers=response.headers, body=self._ready)
        await response.write_eof(self._ready)
        return response

    async def fail(self, event: bytes) -> web.StreamResponse:
        if self._heartbeat:
            self.add(event)
            return await self.end()
        await self.flush()
        if self._request.transport:
            self._request.transport.close()  # Bytes that we only pass on have to look as broken as they are.
        return self._response

    def close(self) -> None:
        if self._timer:
            self._timer.cancel()
        if self._beating:
            self._beating.cancel()

    def _beat(self) -> None:
        now = self._loop.time()
        if now - self._written >= self._interval * 0.9:  # Timers fire a little early.
            self._written = now
            if not self._beating or self._beating.done():
                self._beating = self._loop.create_task(self._write_heartbeat())
        self._timer = self._loop.call_at(self._written + self._interval, self._beat)

    async def _write_heartbeat(self) -> None:
        with suppress(ConnectionError):
            await self._response.write(self._heartbeat)
