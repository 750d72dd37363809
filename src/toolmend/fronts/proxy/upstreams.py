"""The proxy's connections to providers."""

import asyncio
from functools import partial
from typing import Any

import aiohttp
from aiohttp import web

from toolmend.core.policy.proxy import ProxyPolicy
from toolmend.fronts.proxy.targets import Targets
from toolmend.turn import Purpose
from toolmend.turn.http.effects import Open
from toolmend.wire import Wire

MAX_HEADER = 2**16
"""Bytes in one header. A signed token with many claims is over aiohttp's own 8 KiB."""

_CONNECT_SECONDS = 30
_DROPPED = (aiohttp.ServerDisconnectedError, aiohttp.ClientOSError, aiohttp.ClientConnectionResetError)


class Upstreams:
    def __init__(self, targets: Targets, bounds: ProxyPolicy) -> None:
        self.targets = targets
        self._timeout = partial(aiohttp.ClientTimeout, sock_connect=_CONNECT_SECONDS, sock_read=bounds.idle_seconds)
        self._pooled, self._fresh = self._session(force_close=False), self._session(force_close=True)

    async def send(self, request: web.Request, wire: Wire | None, effect: Open) -> aiohttp.ClientResponse:
        target = self.targets.fallback if effect.is_fallback else self.targets.main
        url, headers = target.url_for(request, wire, effect), target.headers_for(request, wire)
        options: dict[str, Any] = {"data": effect.content or None, "proxy": target.proxy, "allow_redirects": False}
        if effect.purpose is not Purpose.FIRST:
            # A server would answer a repeated key with the reply that it has already given.
            headers.popall("idempotency-key", None)
        if effect.seconds:
            options["timeout"] = self._timeout(total=effect.seconds)
        try:
            return await self._pooled.request(request.method, url, headers=headers, **options)
        except aiohttp.ClientConnectorError:
            raise
        except _DROPPED:
            if wire is None and request.method in ("POST", "PATCH"):
                raise  # It may have started a batch or stored a file.
            # The server had closed a pooled connection, and may have closed the others.
            return await self._fresh.request(request.method, url, headers=headers, **options)

    async def close(self) -> None:
        await asyncio.gather(self._pooled.close(), self._fresh.close())

    def _session(self, *, force_close: bool) -> aiohttp.ClientSession:
        return aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0, force_close=force_close),
            cookie_jar=aiohttp.DummyCookieJar(),  # One client's cookies must not go out with another's request.
            timeout=self._timeout(),
            max_field_size=MAX_HEADER,
            skip_auto_headers=("content-type", "user-agent", "accept"),
        )
