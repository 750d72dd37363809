"""A wrapped client's way to its provider: the application's own httpx client, and requests like its own."""

import time
from collections.abc import AsyncIterator, Callable, Iterator
from datetime import timedelta
from types import ModuleType
from typing import Any

import anyio

from toolmend.fronts.gateway import Endpoint
from toolmend.fronts.gateway.drivers import AsyncUpstream
from toolmend.fronts.gateway.scope import OWN_HEADERS
from toolmend.fronts.wrap.awaiting import awaited, completed
from toolmend.turn import Purpose
from toolmend.turn.http.effects import Head, Open, Respond

_ABOUT_THE_BODY = frozenset({"content-length", "content-encoding", "transfer-encoding"})


class HttpxUpstream:
    """What the sync and the async one share."""

    def __init__(self, httpx: ModuleType, send: Callable[..., Any], request: Any, endpoint: Endpoint | None) -> None:
        self._httpx, self._send, self._request, self._endpoint = httpx, send, request, endpoint
        self._started = time.monotonic()
        self._response: Any = None
        self._shown: Any = None
        """The response whose headers the application gets."""

    def request_for(self, effect: Open) -> Any:
        request = self._request
        own = own_headers(request)
        if effect.content is request.content and not own:
            return request
        # A server would answer a repeated key with the reply that it has already given.
        dropped = {"content-length", *own} | (set() if effect.purpose is Purpose.FIRST else {"idempotency-key"})
        headers = [(name, value) for name, value in request.headers.raw if name.decode().lower() not in dropped]
        url = request.url
        if effect.model and self._endpoint:
            url = url.copy_with(path=self._endpoint.wire.path_for(url.path, effect.model, not effect.is_opinion))
            url = url.copy_remove_param("alt") if effect.is_opinion and url.query else url
        new = self._httpx.Request(request.method, url, headers=headers, content=effect.content)
        # Not a copy, because Anthropic's SDK changes the timeout once a stream has begun.
        new.extensions = request.extensions
        if seconds := effect.seconds:
            timeouts = request.extensions.get("timeout") or self._httpx.Timeout(None).as_dict()
            new.extensions = new.extensions | {
                "timeout": {step: min(own or seconds, seconds) for step, own in timeouts.items()}
            }
        return new

    def response_for(self, effect: Respond, stream: Any) -> Any:
        shown, dropped = self._shown, _ABOUT_THE_BODY | effect.headers.keys()
        kept = [pair for pair in shown.headers.raw if pair[0].decode().lower() not in dropped] if shown else []
        body = {"stream": stream} if effect.content is None else {"content": effect.content}
        version = {"http_version": shown.extensions.get("http_version", b"HTTP/1.1")} if shown else {}
        headers = [*kept, *effect.headers.items()]
        new = self._httpx.Response(effect.status, headers=headers, request=self._request, extensions=version, **body)
        new.elapsed = timedelta(seconds=time.monotonic() - self._started)
        return new

    async def _open(self, effect: Open) -> Head:
        try:
            self._response = await awaited(self._send(self.request_for(effect), stream=True))
        except (self._httpx.RemoteProtocolError, self._httpx.ReadError, self._httpx.WriteError):
            # llama.cpp, for one, drops its connection after a stream, and only a first request can the SDK try again.
            if effect.purpose is Purpose.FIRST:
                raise
            self._response = await awaited(self._send(self.request_for(effect), stream=True))
        self._shown = self._shown if effect.is_opinion else self._response
        return Head(self._response.status_code, self._response.headers.get("content-type", ""))


class SyncHttpx(HttpxUpstream):
    def open(self, effect: Open) -> Head:
        self.close()
        head = completed(self._open(effect))
        self._chunks: Iterator[bytes] = self._response.iter_bytes()
        return head

    def read(self) -> bytes:
        return next(self._chunks, b"")

    def close(self) -> None:
        if self._response:
            self._response.close()


class AsyncHttpx(HttpxUpstream, AsyncUpstream):
    async def open(self, effect: Open) -> Head:
        await self.close()
        head = await self._open(effect)
        self._chunks: AsyncIterator[bytes] = self._response.aiter_bytes()
        return head

    async def read(self) -> bytes:
        return await anext(self._chunks, b"")

    async def close(self) -> None:
        if self._response and not self._response.is_closed:
            with anyio.CancelScope(shield=True):
                await self._response.aclose()


def own_headers(request: Any) -> list[str]:
    return [name for name in request.headers if name.startswith(OWN_HEADERS)]
