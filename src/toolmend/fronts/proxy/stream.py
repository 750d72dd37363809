"""The client's side of a streamed response."""

import asyncio
from contextlib import suppress

from aiohttp import web
from multidict import CIMultiDict

from toolmend.core.values import Json
from toolmend.wire.framing import Framing


class ClientStream:
    """What is added goes out at the next `flush`, so that all which is ready at one time takes one write."""

    def __init__(
        self, request: web.Request, status: int, headers: CIMultiDict[str], framing: Framing | None, interval: float
    ) -> None:
        """With a `framing`, each addition ends with an event, so that a heartbeat or an error can go in between."""
        self._request, self._response = request, web.StreamResponse(status=status, headers=headers)
        self._framing, self._interval = framing, interval
        self._loop = asyncio.get_running_loop()
        self._ready, self._written = b"", 0.0
        self._beating: asyncio.Task[None] | None = None

    def add(self, data: bytes) -> None:
        self._ready += data

    async def flush(self) -> None:
        if not self._response.prepared:
            await self._response.prepare(self._request)
            self._written = self._loop.time()
            if self._framing and self._framing.heartbeat:
                self._beating = self._loop.create_task(self._beat(self._framing.heartbeat))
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

    async def fail(self, error: Json) -> web.StreamResponse:
        if self._framing:
            self.add(self._framing.frame(error))
            return await self.end()
        await self.flush()
        if self._request.transport:
            self._request.transport.close()  # Bytes that we only pass on have to look as broken as they are.
        return self._response

    def close(self) -> None:
        if self._beating:
            self._beating.cancel()

    async def _beat(self, heartbeat: bytes) -> None:
        with suppress(ConnectionError):
            while True:
                written = self._written
                await asyncio.sleep(written + self._interval - self._loop.time())
                if self._written == written:
                    self._written = self._loop.time()
                    await self._response.write(heartbeat)
