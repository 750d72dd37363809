"""An HTTP client that drives an exchange over the application's own.

It is a view of that client with another `send`, so proxies, mounts, hooks, timeouts and the pool stay in force.
"""

import sys
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager
from functools import cache, partial
from types import ModuleType
from typing import Any, NoReturn

from toolmend.core.errors import ToolmendError
from toolmend.fronts.gateway import CallerScope
from toolmend.fronts.gateway.drivers import drive, drive_async
from toolmend.fronts.gateway.inbound import Inbound
from toolmend.fronts.gateway.scope import credentials_in
from toolmend.fronts.gateway.unchecked import fetches_replies
from toolmend.fronts.wrap.binding import Binding
from toolmend.fronts.wrap.upstream import AsyncHttpx, SyncHttpx, own_headers
from toolmend.turn.http.effects import Forward, Open
from toolmend.wire import endpoint_of


class MendingClient:
    def __init__(self, inner: Any, binding: Binding, httpx: ModuleType, sdk_error: type | None) -> None:
        """`sdk_error` is the base of the SDK's own errors. Ours become such, so that the SDK's handlers let them by."""
        self.inner, self.binding, self._httpx, self._sdk_error = inner, binding, httpx, sdk_error

    def __getattr__(self, name: str) -> Any:
        return getattr(object.__getattribute__(self, "inner"), name)

    def build_request(self, *args: Any, **options: Any) -> Any:
        return self.inner.build_request(*args, **options)

    def _inbound(self, request: Any) -> Inbound | None:
        """None for a request that can neither hold tools nor get calls, such as an upload."""
        url, header, given = request.url, request.headers.get, self.binding.given
        endpoint = endpoint_of(request.method, url.path, url.params.get("alt") if url.query else None)
        is_json = "json" in header("content-type", "")
        is_upload = not isinstance(request.stream, self._httpx.ByteStream)
        if not endpoint and (is_upload or not (is_json or fetches_replies(url.path))):
            # They may be among the client's default headers, which go with every request.
            for name in own_headers(request):
                del request.headers[name]
            return None
        # A named user stays the same when a short-lived token is renewed.
        credential = "" if "principal" in given else "\n".join(credentials_in(header))
        return Inbound(
            endpoint,
            request.content,
            lambda: CallerScope.of(given).with_headers(header),
            credential,
            url.host,
            url.path,
        )

    def _failed(self, request: Any, error: ToolmendError, stream_type: type) -> Any:
        """Older SDKs retry whatever `send` raises, and then disguise it. So it is raised as they read a refusal."""
        if self._sdk_error is None:
            raise error
        stream = _subclass(stream_type, _RaisingBody)(self, error)
        return self._httpx.Response(422, headers={"x-should-retry": "false"}, request=request, stream=stream)

    @contextmanager
    def _raising_for_the_sdk(self) -> Iterator[None]:
        try:
            yield
        except ToolmendError as error:
            if self._sdk_error is None:
                raise
            ours: type = type(error)
            both = _also(ours, self._sdk_error)(*error.args)
            vars(both).update(vars(error))
            raise both.with_traceback(error.__traceback__) from error.__cause__


class _SyncClient(MendingClient):
    def send(self, request: Any, *, stream: bool = False, **options: Any) -> Any:
        send = partial(self.inner.send, **options)
        if (inbound := self._inbound(request)) is None:
            return send(request, stream=stream)
        upstream = SyncHttpx(self._httpx, send, request, inbound.endpoint)
        output = drive(self.binding.gateway, inbound, upstream)
        try:
            first: Any = next(output)
        except ToolmendError as error:
            return self._failed(request, error, self._httpx.SyncByteStream)
        if first.content is not None:
            output.close()
        if isinstance(first, Forward):
            response = send(upstream.request_for(Open(first.content)), stream=stream)
            response.headers.update(first.headers)
            return response
        body = _subclass(self._httpx.SyncByteStream, _SyncBody)(self, output, inbound, upstream)
        response = upstream.response_for(first, body)
        if not stream:
            response.read()
        return response

    def close(self) -> None:
        self.inner.close()


class _AsyncClient(MendingClient):
    async def send(self, request: Any, *, stream: bool = False, **options: Any) -> Any:
        send = partial(self.inner.send, **options)
        if (inbound := self._inbound(request)) is None:
            return await send(request, stream=stream)
        upstream = AsyncHttpx(self._httpx, send, request, inbound.endpoint)
        output = drive_async(self.binding.gateway, inbound, upstream)
        try:
            first: Any = await anext(output)
        except ToolmendError as error:
            return self._failed(request, error, self._httpx.AsyncByteStream)
        if first.content is not None:
            await output.aclose()
        if isinstance(first, Forward):
            response = await send(upstream.request_for(Open(first.content)), stream=stream)
            response.headers.update(first.headers)
            return response
        body = _subclass(self._httpx.AsyncByteStream, _AsyncBody)(self, output, inbound, upstream)
        response = upstream.response_for(first, body)
        if not stream:
            await response.aread()
        return response

    async def aclose(self) -> None:
        await self.inner.aclose()


class _Body:
    """The rest of a driver's output, as the stream of a response."""

    def __init__(self, client: MendingClient, output: Any, inbound: Inbound, upstream: Any) -> None:
        self._client, self._output, self._inbound, self._upstream = client, output, inbound, upstream


class _SyncBody(_Body):
    def __iter__(self) -> Iterator[bytes]:
        with self._client._raising_for_the_sdk():
            yield from self._output

    def close(self) -> None:
        self._inbound.has_left = True
        try:
            self._output.close()
        except ValueError:  # Another thread is reading, and stops once its wait ends.
            self._upstream.close()


class _AsyncBody(_Body):
    async def __aiter__(self) -> AsyncIterator[bytes]:
        with self._client._raising_for_the_sdk():
            async for chunk in self._output:
                yield chunk

    async def aclose(self) -> None:
        self._inbound.has_left = True
        # If another task is reading, it stops once its wait ends.
        await (self._upstream.close() if self._output.ag_running else self._output.aclose())


class _RaisingBody:
    def __init__(self, client: MendingClient, error: ToolmendError) -> None:
        self._client, self._error = client, error

    def __iter__(self) -> NoReturn:
        with self._client._raising_for_the_sdk():
            raise self._error

    __aiter__ = __iter__


def mending(inner: Any, binding: Binding, sdk_error: type | None = None) -> MendingClient:
    """The SDKs insist on a subclass of their HTTP client, which is httpx2's or httpx's."""
    inner = inner.inner if isinstance(inner, MendingClient) else inner
    base = next(kind for kind in reversed(type(inner).__mro__) if kind.__name__ in ("Client", "AsyncClient"))
    kind: type[MendingClient] = _subclass(base, _AsyncClient if base.__name__ == "AsyncClient" else _SyncClient)
    return kind(inner, binding, sys.modules[base.__module__.partition(".")[0]], sdk_error)


@cache
def _subclass(base: type, own: type) -> Any:
    return type(f"Mending{base.__name__}", (own, base), {})


@cache
def _also(ours: type, theirs: type) -> type[Exception]:
    """`ours`, as an error of the SDK too. It is pickled as plain `ours`, for task queues."""
    fields = {"__module__": ours.__module__, "__reduce__": lambda self: (ours, self.args, vars(self))}
    return type(ours.__name__, (ours, theirs), fields | {"__init__": Exception.__init__})
