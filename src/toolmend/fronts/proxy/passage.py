"""One request through the proxy: the aiohttp driver of an exchange."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import aiohttp
from aiohttp import web
from multidict import CIMultiDict

from toolmend.core.policy.proxy import ProxyPolicy
from toolmend.fronts.gateway import Endpoint, Gateway, Scope
from toolmend.fronts.proxy.targets import HOP_BY_HOP, Targets, credential_of
from toolmend.turn import Block
from toolmend.turn.http import Forward, Head, Open, Read, Respond
from toolmend.wire import WIRES
from toolmend.wire.codec import encode
from toolmend.wire.sse import frame

_HEAVY = 2**20
"""Bytes of request and reply past which reading and reviewing them moves off the event loop."""
_CONNECT_SECONDS = 30
_DROPPED = (aiohttp.ServerDisconnectedError, aiohttp.ClientOSError, aiohttp.ClientConnectionResetError)
_NO_SCOPE = Scope()


class Upstreams:
    def __init__(self, targets: Targets, bounds: ProxyPolicy) -> None:
        self.targets = targets
        self._timeout = aiohttp.ClientTimeout(sock_connect=_CONNECT_SECONDS, sock_read=bounds.idle_seconds)
        self._pooled, self._fresh = self._session(force_close=False), self._session(force_close=True)

    async def send(self, request: web.Request, form: str | None, effect: Open) -> aiohttp.ClientResponse:
        target = self.targets.fallback if effect.fallback else self.targets.main
        url, headers = target.url_for(request, effect.fallback), target.headers_for(request, form)
        options: dict[str, Any] = {"data": effect.content or None, "proxy": target.proxy, "allow_redirects": False}
        if not effect.is_first:
            # A server would answer a repeated key with the reply that is being corrected.
            headers.popall("idempotency-key", None)
        if effect.seconds and effect.seconds < (self._timeout.sock_read or 0):
            options["timeout"] = aiohttp.ClientTimeout(sock_connect=_CONNECT_SECONDS, sock_read=effect.seconds)
        try:
            return await self._pooled.request(request.method, url, headers=headers, **options)
        except aiohttp.ClientConnectorError:
            raise
        except _DROPPED:
            # The server had closed a pooled connection, and may have closed the others.
            return await self._fresh.request(request.method, url, headers=headers, **options)

    async def close(self) -> None:
        await asyncio.gather(self._pooled.close(), self._fresh.close())

    def _session(self, *, force_close: bool) -> aiohttp.ClientSession:
        return aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0, force_close=force_close),
            cookie_jar=aiohttp.DummyCookieJar(),  # One client's cookies must not go out with another's request.
            timeout=self._timeout,
            skip_auto_headers=("content-type", "user-agent", "accept"),
        )


class Passage:
    def __init__(
        self, request: web.Request, endpoint: Endpoint | None, upstreams: Upstreams, bounds: ProxyPolicy
    ) -> None:
        self._request, self._endpoint, self._upstreams, self._bounds = request, endpoint, upstreams, bounds
        self._upstream: aiohttp.ClientResponse | None = None
        self._stream: web.StreamResponse | None = None
        self._timer: asyncio.TimerHandle | None = None
        """Set for a stream that is written event by event, so that others can go in between."""
        self._beating: asyncio.Task[None] | None = None
        self._written = 0.0
        self._loop = asyncio.get_running_loop()

    async def run(self, gateway: Gateway, content: bytes) -> web.StreamResponse:
        request, size = self._request, len(content)
        if self._endpoint is None:
            return await self._forward(content)
        host = self._upstreams.targets.main.host
        steps = gateway.steps(self._endpoint, content, self._scope, credential_of(request), host)
        resume: Callable[[Any], Any] = steps.send
        effect: Any = None
        result: Any = None
        try:
            while True:
                # The events of a stream are small, however large the whole is.
                is_heavy = size > _HEAVY and type(effect) is not bytes and not (effect is Read.SOME and result)
                effect = await asyncio.to_thread(_next, resume, result) if is_heavy else _next(resume, result)
                if type(effect) is Forward:
                    return await self._forward(effect.content)
                if type(effect) is Respond and effect.content is not None:
                    return web.Response(
                        status=effect.status, headers=self._headers(effect.headers), body=effect.content
                    )
                if effect is None:
                    return await self._end()
                try:
                    resume, result = steps.send, await self._perform(effect, gateway)
                    size += len(result) if effect is Read.SOME else 0
                except Exception as error:
                    resume, result = steps.throw, error
        finally:
            with suppress(ValueError):  # It is still running in a thread, and ends there.
                steps.close()

    async def fail(self, status: int, code: str, message: str) -> web.StreamResponse:
        """Tell the client, in its API's form. SDKs retry by status, and never after an event in mid-stream."""
        wire = self._endpoint.wire if self._endpoint else WIRES["openai"]
        error = wire.error(status, code, f"toolmend: {message}")
        if self._stream is None:
            retry = (
                {"x-should-retry": "false"} if status in (422, 500) else {"retry-after": "1"} if status == 503 else {}
            )
            own = {"content-type": "application/json", "x-toolmend-outcome": code, **retry}
            return web.Response(status=status, headers=self._headers(own) if status == 422 else own, body=encode(error))
        if self._timer:
            await self._stream.write(frame(error))
            return await self._end()
        if self._request.transport:
            self._request.transport.close()  # A response that broke upstream has to look broken.
        return self._stream

    def close(self) -> None:
        if self._timer:
            self._timer.cancel()
        if self._beating:
            self._beating.cancel()
        if self._upstream is not None:
            self._upstream.release()  # It drops the connection unless the response has ended.

    async def _perform(self, effect: Any, gateway: Gateway) -> Any:
        if effect is Read.SOME:
            assert self._upstream is not None
            return await self._upstream.content.readany()
        if type(effect) is bytes:
            assert self._stream is not None
            self._written = self._loop.time()
            return await self._stream.write(effect)
        if type(effect) is Open:
            upstream = await self._open(effect)
            return Head(upstream.status, upstream.headers.get("content-type", ""))
        if type(effect) is Block:
            return await asyncio.to_thread(effect.work)
        await self._begin(effect.status, self._headers(effect.headers))
        if gateway.policy.mode != "shadow":
            self._written = self._loop.time()
            self._beat()
        return None

    async def _open(self, effect: Open) -> aiohttp.ClientResponse:
        if self._upstream is not None:
            self._upstream.release()
        form = self._endpoint.wire.form if self._endpoint else None
        self._upstream = await self._upstreams.send(self._request, form, effect)
        return self._upstream

    async def _forward(self, content: bytes) -> web.StreamResponse:
        upstream = await self._open(Open(content))
        headers = self._headers({})
        if upstream.content_length is not None and "content-encoding" not in upstream.headers:
            headers["content-length"] = str(upstream.content_length)
        if upstream.content.is_eof():
            return web.Response(status=upstream.status, headers=headers, body=await upstream.read())
        stream = await self._begin(upstream.status, headers)
        async for chunk in upstream.content.iter_any():
            await stream.write(chunk)
        return await self._end()

    async def _begin(self, status: int, headers: CIMultiDict[str]) -> web.StreamResponse:
        self._stream = web.StreamResponse(status=status, headers=headers)
        await self._stream.prepare(self._request)
        return self._stream

    async def _end(self) -> web.StreamResponse:
        assert self._stream is not None
        self.close()
        await self._stream.write_eof()
        return self._stream

    def _headers(self, own: dict[str, str]) -> CIMultiDict[str]:
        given = self._upstream.headers.items() if self._upstream is not None else ()
        headers = CIMultiDict([pair for pair in given if pair[0].lower() not in HOP_BY_HOP])
        headers.update(own)
        return headers

    def _scope(self) -> Scope:
        return _NO_SCOPE.with_headers(self._request.headers.get)

    def _beat(self) -> None:
        interval, now = self._bounds.heartbeat_seconds, self._loop.time()
        if now - self._written >= interval * 0.9:
            self._written = now
            if not self._beating or self._beating.done():
                self._beating = self._loop.create_task(self._write_heartbeat())
        self._timer = self._loop.call_at(self._written + interval, self._beat)

    async def _write_heartbeat(self) -> None:
        assert self._stream is not None and self._endpoint is not None
        with suppress(ConnectionError):
            await self._stream.write(self._endpoint.wire.heartbeat)


def _next(resume: Callable[[Any], Any], result: Any) -> Any:
    try:
        return resume(result)
    except StopIteration:
        return None
