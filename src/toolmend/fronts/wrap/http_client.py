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
from toolmend.core.policy import Policy
from toolmend.core.values import Json
from toolmend.fronts.gateway import CallerScope
from toolmend.fronts.gateway.drivers import drive, drive_async
from toolmend.fronts.gateway.inbound import Inbound
from toolmend.fronts.gateway.scope import credentials_in
from toolmend.fronts.gateway.unchecked import fetches_replies
from toolmend.fronts.wrap.awaiting import awaited, completed, first_of
from toolmend.fronts.wrap.binding import Binding
from toolmend.fronts.wrap.upstream import AsyncHttpx, SyncHttpx, own_headers
from toolmend.turn.http.effects import Forward, Open
from toolmend.wire import endpoint_of

NO_SOCKETS = "the policy guards tools, and calls over a WebSocket cannot be checked: connect with the unwrapped client"


class MendingClient:
    def __init__(self, inner: Any, binding: Binding, httpx: ModuleType, sdk_error: type | None) -> None:
        """`sdk_error` is the base of the SDK's own errors. Ours become such, so that the SDK's handlers let them by."""
        self.inner, self.binding, self._httpx, self._sdk_error = inner, binding, httpx, sdk_error

    def __getattr__(self, name: str) -> Any:
        return getattr(object.__getattribute__(self, "inner"), name)

    def build_request(self, *args: Any, **options: Any) -> Any:
        return self.inner.build_request(*args, **options)

    def over(self, inner: Any) -> "MendingClient":
        """The same mending, for another HTTP client."""
        return _view(inner, self.binding, self._sdk_error)

    async def _exchange(self, request: Any, stream: bool, options: Json) -> Any:
        send, is_async = partial(self.inner.send, **options), isinstance(self, _AsyncClient)
        if (inbound := self._inbound(request)) is None:
            return await awaited(send(request, stream=stream))
        upstream: Any = (AsyncHttpx if is_async else SyncHttpx)(self._httpx, send, request, inbound.endpoint)
        output = (drive_async if is_async else drive)(self.binding.gateway, inbound, upstream)
        try:
            first = await first_of(output)
        except ToolmendError as error:
            return self._failed(request, error)
        if isinstance(first, Forward):
            response = await awaited(send(upstream.request_for(Open(first.content)), stream=stream))
            response.headers.update(first.headers)
            return response
        response = upstream.response_for(first, self._stream(_Body, output, inbound, upstream))
        if not stream:
            await awaited(response.aread() if is_async else response.read())
        return response

    def _stream(self, own: type, *arguments: Any) -> Any:
        return _subclass(own, self._httpx.SyncByteStream, self._httpx.AsyncByteStream)(self, *arguments)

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

    def _failed(self, request: Any, error: ToolmendError) -> Any:
        """Older SDKs retry whatever `send` raises, and then disguise it. So it is raised as they read a refusal."""
        if self._sdk_error is None:
            raise error
        stream = self._stream(_RaisingBody, error)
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
        return completed(self._exchange(request, stream, options))

    def close(self) -> None:
        self.inner.close()


class _AsyncClient(MendingClient):
    async def send(self, request: Any, *, stream: bool = False, **options: Any) -> Any:
        return await self._exchange(request, stream, options)

    async def aclose(self) -> None:
        await self.inner.aclose()


class _Body:
    """The rest of a driver's output, as the stream of a response."""

    def __init__(self, client: MendingClient, output: Any, inbound: Inbound, upstream: Any) -> None:
        self._client, self._output, self._inbound, self._upstream = client, output, inbound, upstream

    def __iter__(self) -> Iterator[bytes]:
        with self._client._raising_for_the_sdk():
            yield from self._output

    def close(self) -> None:
        self._inbound.has_left = True
        try:
            self._output.close()
        except ValueError:  # Another thread is reading, and stops once its wait ends.
            self._upstream.close()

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


def mending(http: Any, policy: Policy | None, given: Json, sdk_error: type | None = None) -> MendingClient:
    inner, earlier = (http.inner, http.binding) if isinstance(http, MendingClient) else (http, None)
    return _view(inner, Binding(policy, given, earlier), sdk_error)


def _view(inner: Any, binding: Binding, sdk_error: type | None) -> MendingClient:
    """The SDKs insist on a subclass of their HTTP client, which is httpx2's or httpx's."""
    base = next(kind for kind in reversed(type(inner).__mro__) if kind.__name__ in ("Client", "AsyncClient"))
    kind: type[MendingClient] = _subclass(_AsyncClient if base.__name__ == "AsyncClient" else _SyncClient, base)
    return kind(inner, binding, sys.modules[base.__module__.partition(".")[0]], sdk_error)


@cache
def _subclass(own: type, *bases: type) -> Any:
    return type(f"Mending{bases[0].__name__}", (own, *bases), {})


@cache
def _also(ours: type, theirs: type) -> type[Exception]:
    """`ours`, as an error of the SDK too. It is pickled as plain `ours`, for task queues."""
    fields = {"__module__": ours.__module__, "__reduce__": lambda self: (ours, self.args, vars(self))}
    return type(ours.__name__, (ours, theirs), fields | {"__init__": Exception.__init__})
