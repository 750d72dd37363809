"""One request through the proxy: the aiohttp driver of an exchange."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any

import aiohttp
from aiohttp import web
from multidict import CIMultiDict

from toolmend.fronts.gateway import Endpoint, Gateway, Scope
from toolmend.fronts.proxy.outlet import Outlet
from toolmend.fronts.proxy.targets import HOP_BY_HOP, credentials_of
from toolmend.fronts.proxy.upstreams import Upstreams
from toolmend.turn import Block
from toolmend.turn.http import Forward, Head, Open, Read, Respond
from toolmend.wire import WIRES
from toolmend.wire.codec import encode
from toolmend.wire.sse import frame

_HEAVY = 2**18
"""Bytes of request and reply past which reading and reviewing them moves off the event loop."""
_ADVICE = {422: {"x-should-retry": "false"}, 500: {"x-should-retry": "false"}, 503: {"retry-after": "1"}}
_NO_SCOPE = Scope()

# A locked store or a run of huge requests must not take the default threads, which resolve host names.
STORE_THREADS = ThreadPoolExecutor(32, "toolmend-store")
_HEAVY_THREADS = ThreadPoolExecutor(4, "toolmend-heavy")


class Passage:
    _upstream: aiohttp.ClientResponse

    def __init__(self, request: web.Request, endpoint: Endpoint | None, gateway: Gateway, upstreams: Upstreams) -> None:
        self._request, self._endpoint, self._gateway, self._upstreams = request, endpoint, gateway, upstreams
        self._wire = endpoint.wire if endpoint else WIRES["openai"]
        self._is_open = False
        self._outlet: Outlet | None = None

    async def run(self, content: bytes) -> web.StreamResponse:
        if self._endpoint is None:
            return await self._forward(content)
        host, size = self._upstreams.targets.main.host, len(content)
        credential = "\n".join(credentials_of(self._request))
        steps = self._gateway.steps(self._endpoint, content, self._scope, credential, host)
        resume: Callable[[Any], Any] = steps.send
        effect: Any = None
        result: Any = None
        try:
            while True:
                # The events of a stream are small, however large the whole is.
                if size > _HEAVY and type(effect) is not bytes and not (effect is Read.SOME and result):
                    effect = await asyncio.wrap_future(_HEAVY_THREADS.submit(_next, resume, result))
                else:
                    effect = _next(resume, result)
                if type(effect) is Forward:
                    return await self._forward(effect.content)
                if type(effect) is Respond and effect.content is not None:
                    return self._whole(effect)
                if effect is None and self._outlet:
                    return await self._outlet.end()
                try:
                    resume, result = steps.send, await self._perform(effect)
                    size += len(result) if effect is Read.SOME else 0
                except Exception as error:
                    resume, result = steps.throw, error
        finally:
            with suppress(ValueError):  # It is still running in a thread, and ends there.
                steps.close()

    async def fail(self, status: int, code: str, message: str) -> web.StreamResponse:
        """Tell the client, in its API's form. SDKs retry by status, and never after an event in mid-stream."""
        error = self._wire.error(status, code, f"toolmend: {message}")
        if self._outlet:
            return await self._outlet.fail(frame(error))
        own = {"content-type": "application/json", "x-toolmend-outcome": code, **_ADVICE.get(status, {})}
        return web.Response(status=status, headers=self._headers(own) if status == 422 else own, body=encode(error))

    def close(self) -> None:
        if self._outlet:
            self._outlet.close()
        if self._is_open:
            self._upstream.release()  # It drops the connection unless the response has ended.

    async def _perform(self, effect: Any) -> Any:
        outlet = self._outlet
        if type(effect) is bytes and outlet:
            return outlet.add(effect)
        if type(effect) is Respond:
            is_shadow = self._gateway.policy.mode == "shadow"
            self._begin(effect.status, self._headers(effect.headers), b"" if is_shadow else self._wire.heartbeat)
            return None
        if effect is Read.SOME:
            content = self._upstream.content
            # What is ready goes out before any wait, and no sooner, since each write costs a system call.
            if not content.exception() and ((chunk := content.read_nowait()) or content.at_eof()):
                return chunk
        if outlet:
            await outlet.flush()
        if effect is Read.SOME:
            return await self._upstream.content.readany()
        if type(effect) is Block:
            return await asyncio.wrap_future(STORE_THREADS.submit(effect.work))
        upstream = await self._open(effect)
        return Head(upstream.status, upstream.headers.get("content-type", ""))

    async def _open(self, effect: Open) -> aiohttp.ClientResponse:
        if self._is_open:
            self._upstream.release()
        form = self._wire.form if self._endpoint else None
        self._upstream, self._is_open = await self._upstreams.send(self._request, form, effect), True
        return self._upstream

    async def _forward(self, content: bytes) -> web.StreamResponse:
        upstream = await self._open(Open(content))
        headers = self._headers({})
        if upstream.content_length is not None and "content-encoding" not in upstream.headers:
            headers["content-length"] = str(upstream.content_length)
        outlet = self._begin(upstream.status, headers, b"")
        while chunk := await self._perform(Read.SOME):
            outlet.add(chunk)
        return await outlet.end()

    def _whole(self, effect: Respond) -> web.Response:
        headers = self._headers(effect.headers)
        # The SDKs follow a redirect, and would take whatever calls they found there.
        is_redirect = 300 <= effect.status < 400 and self._gateway.policy.mode != "shadow"
        if is_redirect and (path := self._upstreams.targets.main.way_back(headers.pop("location", ""))):
            headers["location"] = path
        return web.Response(status=effect.status, headers=headers, body=effect.content)

    def _begin(self, status: int, headers: CIMultiDict[str], heartbeat: bytes) -> Outlet:
        self._outlet = Outlet(self._request, status, headers, heartbeat, self._gateway.policy.proxy.heartbeat_seconds)
        return self._outlet

    def _headers(self, own: dict[str, str]) -> CIMultiDict[str]:
        given = self._upstream.headers.items() if self._is_open else ()
        headers = CIMultiDict([pair for pair in given if pair[0].lower() not in HOP_BY_HOP])
        headers.update(own)
        return headers

    def _scope(self) -> Scope:
        return _NO_SCOPE.with_headers(self._request.headers.get)


def _next(resume: Callable[[Any], Any], result: Any) -> Any:
    try:
        return resume(result)
    except StopIteration:
        return None
