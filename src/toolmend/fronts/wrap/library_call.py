"""An exchange over a library's own function, for libraries that sign or translate a request before they send it.

The function's keywords stand for the request's body, and what it returns for the response.
"""

from abc import ABC, abstractmethod
from collections.abc import AsyncGenerator, AsyncIterator, Generator, Iterator
from contextlib import aclosing, closing
from typing import Any

import anyio

from toolmend.core.values import Json
from toolmend.fronts.gateway import CallerScope, Endpoint
from toolmend.fronts.gateway.drivers import AsyncUpstream, drive, drive_async
from toolmend.fronts.gateway.inbound import Inbound
from toolmend.fronts.threads import threaded
from toolmend.fronts.wrap.awaiting import awaited, completed, first_of
from toolmend.fronts.wrap.binding import Binding
from toolmend.turn.http.effects import Forward, Head, Open
from toolmend.wire.codec import decode, encode


class LibraryCall(ABC):
    """One call by the application. A `result` is what the library returned, and a `chunk` an item of its stream."""

    endpoint: Endpoint
    body: Json
    credential = ""
    last_event: Json | None = None
    """What ends a stream in the endpoint's format, if the library leaves that out."""

    @abstractmethod
    def send(self, body: Json, effect: Open) -> Any: ...

    @abstractmethod
    def payload_of(self, result: Any) -> Json: ...

    @abstractmethod
    def chunks_of(self, result: Any) -> Any: ...

    @abstractmethod
    def event_of(self, chunk: Any) -> Json: ...

    @abstractmethod
    def result_for(self, payload: Json, latest: Any) -> Any:
        """`latest` is the library's own last result, or None if no model was asked."""

    @abstractmethod
    def chunk_for(self, event: Json) -> Any: ...

    @abstractmethod
    def stream_for(self, chunks: Any, latest: Any) -> Any: ...

    @abstractmethod
    def with_headers(self, result: Any, headers: dict[str, str]) -> Any: ...


def answer(call: LibraryCall, binding: Binding) -> Any:
    upstream = _SyncCalls(call)
    output: Generator[Any] = drive(binding.gateway, _inbound(call, binding), upstream)

    def chunks() -> Iterator[Any]:
        with closing(output):
            for content in output:
                yield from upstream.chunks_in(content)

    return completed(upstream.result(output, chunks()))


async def answer_async(call: LibraryCall, binding: Binding) -> Any:
    upstream = _AsyncCalls(call)
    output: AsyncGenerator[Any] = drive_async(binding.gateway, _inbound(call, binding), upstream)

    async def chunks() -> AsyncIterator[Any]:
        async with aclosing(output):
            async for content in output:
                for chunk in upstream.chunks_in(content):
                    yield chunk

    return await upstream.result(output, chunks())


def _inbound(call: LibraryCall, binding: Binding) -> Inbound:
    credential = "" if "principal" in binding.given else call.credential
    return Inbound(call.endpoint, encode(call.body), lambda: CallerScope.of(binding.given), credential)


class _Calls:
    def __init__(self, call: LibraryCall) -> None:
        self._call, self._framing = call, call.endpoint.wire.framing
        self._latest: Any = None
        self._latest_content = self._rest = b""
        """`_rest` is what follows the chunks: all of a whole response, or the end of a stream."""
        self._stream: Any = None

    def send(self, effect: Open) -> Any:
        return self._call.send(decode(effect.content), effect)

    async def result(self, output: Any, chunks: Any) -> Any:
        """For the application, from a driver's `output`. `chunks` are the rest of that, should it be a stream."""
        call, first = self._call, await first_of(output)
        if first.content is None:
            result = call.stream_for(chunks, self._latest)
        elif isinstance(first, Forward):
            result = await awaited(self.send(Open(first.content)))
        elif first.content == self._latest_content:
            result = self._latest
        else:
            result = call.result_for(decode(first.content), self._latest)
        return call.with_headers(result, first.headers)

    def chunks_in(self, content: bytes) -> list[Any]:
        return [
            self._call.chunk_for(one) for one in self._framing.events_in(content) if one is not self._call.last_event
        ]

    def _opened(self, result: Any, effect: Open) -> Head:
        call = self._call
        if call.endpoint.streamed and not effect.is_opinion:
            self._latest, self._stream = result, call.chunks_of(result)
            self._rest = self._framing.frame(call.last_event) if call.last_event else b""
            return Head(200, self._framing.media_type)
        self._rest = encode(call.payload_of(result))
        if not effect.is_opinion:
            self._latest, self._latest_content = result, self._rest
        return Head(200, "application/json")

    def _content_of(self, chunk: Any) -> bytes:
        if chunk is not None:
            return self._framing.frame(self._call.event_of(chunk))
        rest, self._rest, self._stream = self._rest, b"", None
        return rest


class _SyncCalls(_Calls):
    def open(self, effect: Open) -> Head:
        self.close()
        # boto3 has no time limit for one request, so the wait for it has one.
        result = threaded(lambda: self.send(effect)).result(effect.seconds) if effect.seconds else self.send(effect)
        head = self._opened(result, effect)
        self._chunks = iter(self._stream or ())
        return head

    def read(self) -> bytes:
        return self._content_of(next(self._chunks, None) if self._stream else None)

    def close(self) -> None:
        stream, self._stream = self._stream, None
        if hasattr(stream, "close"):
            stream.close()


class _AsyncCalls(_Calls, AsyncUpstream):
    async def open(self, effect: Open) -> Head:
        await self.close()
        with anyio.fail_after(effect.seconds):
            return self._opened(await self.send(effect), effect)

    async def read(self) -> bytes:
        return self._content_of(await anext(self._stream, None) if self._stream else None)

    async def close(self) -> None:
        stream, self._stream = self._stream, None
        if hasattr(stream, "aclose"):
            with anyio.CancelScope(shield=True):
                await stream.aclose()
