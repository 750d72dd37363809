"""The proxy's routes, and the bounds that a request has to pass before it is sent on."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator

import aiohttp
import anyio.to_thread
from aiohttp import web
from msgspec import structs
from prometheus_client import CONTENT_TYPE_LATEST

from toolmend.core.errors import DefinitionError, InputError
from toolmend.core.event import Event
from toolmend.core.policy import Policy
from toolmend.fronts.gateway import Gateway
from toolmend.fronts.proxy.exchange import ProxyExchange
from toolmend.fronts.proxy.metrics import Metrics
from toolmend.fronts.proxy.targets import Targets
from toolmend.fronts.proxy.threads import Threads
from toolmend.fronts.proxy.upstreams import MAX_HEADER, Upstreams
from toolmend.store import StoreError
from toolmend.turn import CorrectionsExhausted, InternalError, UpstreamError
from toolmend.turn.internal_errors import report
from toolmend.wire.endpoints import plain_path

_CLIENT_LEFT = 499


def make_app(upstream: str, policy: Policy) -> web.Application:
    """Run it with `handler_cancellation=True`, so that a client that leaves cancels its upstream request."""
    proxy = _Proxy(upstream, policy)
    (log := logging.getLogger("toolmend.server")).addFilter(_without_the_request)
    options = {"logger": log, "max_field_size": MAX_HEADER}
    app = web.Application(client_max_size=policy.proxy.max_body + 1, handler_args=options)
    app.cleanup_ctx.append(proxy.running)
    app.router.add_get("/healthz", proxy.health)
    app.router.add_get("/metrics", proxy.metrics)
    app.router.add_route("*", "/{path:.*}", proxy.handle)
    return app


def _without_the_request(record: logging.LogRecord) -> bool:
    """aiohttp's errors quote the line that it could not read, which may be the one with the key."""
    if record.exc_info:
        record.msg, record.exc_info = f"{record.msg} ({type(record.exc_info[1]).__name__})", None
    return True


class _Refused(Exception):
    """Its arguments are a status, a code and a message."""


class _Proxy:
    def __init__(self, upstream: str, policy: Policy) -> None:
        self._bounds, self._callback = policy.proxy, policy.audit.callback
        self._targets, self._metrics = Targets(upstream, policy.proxy), Metrics()
        counted = structs.replace(policy, audit=structs.replace(policy.audit, callback=self._recorded))
        self._gateway = Gateway(counted, trusts_hints=False)
        self._in_flight = 0

    async def running(self, app: web.Application) -> AsyncIterator[None]:
        self._upstreams = Upstreams(self._targets, self._bounds)
        self._threads = Threads(self._gateway.policy)
        yield
        await self._upstreams.close()
        await anyio.to_thread.run_sync(self._gateway.store.close)
        self._threads.close()

    async def health(self, request: web.Request) -> web.Response:
        """Traffic goes on without the store, so a load balancer is not told to stop it."""
        try:
            await anyio.to_thread.run_sync(self._gateway.store.check)
        except StoreError:
            return web.json_response({"status": "degraded", "store": "down"})
        return web.json_response({"status": "ok", "store": "ok"})

    async def metrics(self, request: web.Request) -> web.Response:
        return web.Response(body=self._metrics.page(), headers={"content-type": CONTENT_TYPE_LATEST})

    async def handle(self, request: web.Request) -> web.StreamResponse:
        exchange = ProxyExchange(request, self._gateway, self._upstreams, self._threads)
        started, status = time.monotonic(), _CLIENT_LEFT
        self._in_flight += 1
        self._metrics.in_flight.inc()
        try:
            async with asyncio.timeout(self._bounds.max_seconds):
                response = await exchange.run(await self._admit(request))
            status = response.status
            return response
        except Exception as error:
            if request.transport is None or request.transport.is_closing():
                return web.Response(status=status)
            status, code, message = _explained(error)
            return await exchange.fail(status, code, message)
        finally:
            exchange.end()
            self._in_flight -= 1
            self._metrics.in_flight.dec()
            form = endpoint.wire.form if (endpoint := exchange.inbound.endpoint) else "other"
            self._metrics.answered(form, status, time.monotonic() - started, exchange.inbound.outcomes)

    async def _admit(self, request: web.Request) -> bytes:
        """The request's body."""
        bounds = self._bounds
        if not self._targets.admits(request):
            raise _Refused(401, "invalid_token", "send the proxy's token as the API key, or as x-toolmend-token")
        if self._in_flight > bounds.max_concurrent:
            raise _Refused(503, "overloaded", f"the proxy is at its limit of {bounds.max_concurrent} requests at once")
        if "websocket" in request.headers.get("upgrade", "").lower():
            # At this status, and at no other, Codex goes over to HTTP at once.
            raise _Refused(426, "http_required", "calls over a WebSocket cannot be checked, so the proxy takes none")
        if (".." in request.path or "%" in request.path) and ".." in plain_path(request.path).split("/"):
            raise _Refused(400, "invalid_request", "a path cannot lead out of the upstream's base URL")
        try:
            if (request.content_length or 0) <= bounds.max_body:
                async with asyncio.timeout(None if request.content.is_eof() else bounds.body_seconds):
                    if len(content := await request.read()) <= bounds.max_body:
                        return content
        except TimeoutError:
            raise _Refused(
                408, "request_timeout", f"the request took more than {bounds.body_seconds:g} s to arrive"
            ) from None
        except web.RequestPayloadError:
            raise _Refused(400, "invalid_request", "the request's body does not fit its encoding") from None
        except web.HTTPRequestEntityTooLarge:
            pass
        raise _Refused(413, "request_too_large", f"the request is over the proxy's limit of {bounds.max_body} bytes")

    def _recorded(self, event: Event) -> None:
        self._metrics.recorded(event)
        if self._callback:
            self._callback(event)


def _explained(error: Exception) -> tuple[int, str, str]:
    """The text of another library's error may hold the upstream's URL, and a key in it, so only ours is shown."""
    if isinstance(error, _Refused):
        return error.args
    if isinstance(error, CorrectionsExhausted):
        return 422, "corrections_exhausted", str(error)
    if isinstance(error, (DefinitionError, InputError)):
        return 400, "invalid_request", str(error)
    if isinstance(error, UpstreamError):
        return 502, "upstream_error", str(error)
    if isinstance(error, TimeoutError):
        return 504, "upstream_timeout", "the provider did not answer within the proxy's time limit"
    if isinstance(error, (aiohttp.ClientError, ConnectionError)):
        return 502, "upstream_error", f"the connection to the provider failed ({type(error).__name__})"
    return 500, "internal_error", str(error) if isinstance(error, InternalError) else report("a request", error)
