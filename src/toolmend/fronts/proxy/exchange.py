"""One request through the proxy: the I/O of its exchange, on aiohttp."""

from collections.abc import Callable
from contextlib import aclosing, suppress
from functools import partial
from typing import TypeVar

import aiohttp
from aiohttp import web
from multidict import CIMultiDict

from toolmend.fronts.gateway import CallerScope, Gateway
from toolmend.fronts.gateway.drivers import drive_async
from toolmend.fronts.gateway.inbound import REQUEST_HEADER, Inbound
from toolmend.fronts.proxy.stream import ClientStream
from toolmend.fronts.proxy.targets import credentials_of, end_to_end
from toolmend.fronts.proxy.threads import Threads
from toolmend.fronts.proxy.upstreams import Upstreams
from toolmend.turn.http.effects import Forward, Head, Open, Respond
from toolmend.wire import WIRES, endpoint_of
from toolmend.wire.codec import encode
from toolmend.wire.framing import Framing

Value = TypeVar("Value")

_FINAL = (422, 500)
"""Statuses for which trying again only costs more model calls."""
_ADVICE = {status: {"x-should-retry": "false"} for status in _FINAL} | {503: {"retry-after": "1"}}


class ProxyExchange:
    def __init__(self, request: web.Request, gateway: Gateway, upstreams: Upstreams, threads: Threads) -> None:
        self._request, self._gateway, self._upstreams, self._threads = request, gateway, upstreams, threads
        endpoint = endpoint_of(request.method, request.path, request.query.get("alt") if request.query_string else None)
        credential, host = "\n".join(credentials_of(request)), upstreams.targets.main.host
        scope = partial(CallerScope().with_headers, request.headers.get)
        self.inbound = Inbound(endpoint, b"", scope, credential, host, request.path)
        self._wire = endpoint.wire if endpoint else WIRES["openai"]
        self._response: aiohttp.ClientResponse | None = None
        self._headers: CIMultiDict[str] = CIMultiDict()
        """Those of the upstream's that the client gets."""
        self._stream: ClientStream | None = None

    async def run(self, content: bytes) -> web.StreamResponse:
        self.inbound.content = content
        async with aclosing(drive_async(self._gateway, self.inbound, self)) as output:
            first = await anext(output)
            if isinstance(first, Forward):
                return await self._forward(first)
            assert isinstance(first, Respond)
            self._headers.update(first.headers)
            if first.content is not None:
                return self._whole(first)
            stream = self._begin(first.status, None if self._gateway.is_shadow else self._wire.framing)
            async for chunk in output:
                assert isinstance(chunk, bytes)
                stream.add(chunk)
            return await stream.end()

    async def fail(self, status: int, code: str, message: str) -> web.StreamResponse:
        """Tell the client, in its API's form."""
        message = f"toolmend: {message}"
        if self._stream:
            return await self._stream.fail(self._wire.error(status, code, message, final=status in _FINAL))
        headers = self._headers if status == 422 else CIMultiDict()
        own = {"content-type": "application/json", "x-toolmend-outcome": code, REQUEST_HEADER: self.inbound.id}
        headers.update(own | _ADVICE.get(status, {}))
        return web.Response(status=status, headers=headers, body=encode(self._wire.error(status, code, message)))

    def end(self) -> None:
        if self._stream:
            self._stream.close()

    async def open(self, effect: Open) -> Head:
        await self._flush()
        await self.close()
        wire = self._wire if self.inbound.endpoint else None
        self._response = response = await self._upstreams.send(self._request, wire, effect)
        if not effect.is_opinion:
            self._headers = end_to_end(response.headers)
        return Head(response.status, response.headers.get("content-type", ""))

    async def read(self) -> bytes:
        assert self._response
        content = self._response.content
        # What is ready goes out before any wait, and no sooner, since each write costs a system call.
        if not content.exception() and ((chunk := content.read_nowait()) or content.at_eof()):
            return chunk
        await self._flush()
        return await content.readany()

    async def close(self) -> None:
        if self._response:
            self._response.release()  # It drops the connection unless the response has ended.

    async def in_thread(self, work: Callable[[], Value]) -> Value:
        with suppress(ConnectionError):  # A reply is recorded even if its client has left.
            await self._flush()
        return await self._threads.run(work)

    async def _flush(self) -> None:
        if self._stream:
            await self._stream.flush()

    async def _forward(self, effect: Forward) -> web.StreamResponse:
        head = await self.open(Open(effect.content))
        assert self._response
        self._headers.update(effect.headers)
        if self._response.content_length is not None and "content-encoding" not in self._response.headers:
            self._headers["content-length"] = str(self._response.content_length)
        stream = self._begin(head.status, None)
        while chunk := await self.read():
            stream.add(chunk)
        return await stream.end()

    def _whole(self, effect: Respond) -> web.Response:
        # The SDKs follow a redirect, and would take whatever calls they found there.
        is_redirect = 300 <= effect.status < 400 and not self._gateway.is_shadow
        if is_redirect and (path := self._upstreams.targets.main.way_back(self._headers.pop("location", ""))):
            self._headers["location"] = path
        return web.Response(status=effect.status, headers=self._headers, body=effect.content)

    def _begin(self, status: int, framing: Framing | None) -> ClientStream:
        interval = self._gateway.policy.proxy.heartbeat_seconds
        self._stream = ClientStream(self._request, status, self._headers, framing, interval)
        return self._stream
