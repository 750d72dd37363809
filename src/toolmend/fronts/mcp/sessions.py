"""Hosts on HTTP, as the relay sees them: lines in, and lines out to the response stream that each belongs on."""

import asyncio
import logging
import secrets
import threading
from collections import deque
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Iterator
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Any

from toolmend.core.errors import ToolmendError
from toolmend.core.values import Json
from toolmend.fronts.mcp import messages
from toolmend.fronts.mcp.messages import Id, part
from toolmend.fronts.mcp.pipes import Host

IDLE = 1800
"""Seconds with no message and no open stream, after which a session ends."""

Serve = Callable[[Host, str], object]
"""Relays for a host, under a session's name, until either side ends."""

_Outbox = asyncio.Queue[bytes | None]
_SUBSCRIPTION = "io.modelcontextprotocol/subscriptionId"
_BACKLOG = 256
_log = logging.getLogger("toolmend")


class Session:
    """One host and its own server, up to revision 2025-11-25. All but `lines` and `send` belong to the event loop."""

    def __init__(self, name: str, serve: Serve, forget: Callable[[str], object]) -> None:
        self.name, self._forget = name, forget
        self._loop = asyncio.get_running_loop()
        self._inbox: SimpleQueue[bytes | None] = SimpleQueue()
        self.streams: dict[Id | None, _Outbox] = {}
        """By the id of their request. The one that a host opens with GET has None."""
        self._backlog: deque[bytes] = deque(maxlen=_BACKLOG)
        self._has_ended = False
        threading.Thread(target=self._run, args=[serve], name="toolmend-session").start()

    @property
    def lines(self) -> Iterator[bytes]:
        while True:
            try:
                yield from iter(lambda: self._inbox.get(timeout=IDLE), None)
                return
            except Empty:
                if not self.streams:
                    return

    def send(self, line: bytes) -> None:
        if isinstance(message := messages.read(line), dict):
            self._soon(self._route, message, line)

    def tell(self, line: bytes) -> None:
        self._inbox.put(line)

    def hang_up(self) -> None:
        self._inbox.put(None)

    async def exchange(self, request_id: Id | None, line: bytes | None) -> AsyncIterator[bytes]:
        """Pass a request on, and yield what comes back until its response has."""
        stream = self.streams[request_id] = _Outbox()
        if line:
            self.tell(line)
        if self._has_ended:
            self._end()
        try:
            while self._backlog:
                yield self._backlog.popleft()
            while item := await stream.get():
                yield item
        finally:
            if self.streams.get(request_id) is stream:
                del self.streams[request_id]
                self._abandoned(request_id)

    def close_stream(self, request_id: Id | None, last: bytes | None = None) -> None:
        if stream := self.streams.pop(request_id, None):
            stream.put_nowait(last)
            stream.put_nowait(None)

    def _abandoned(self, request_id: Id | None) -> None:
        """In these revisions a lost connection cancels nothing."""

    def _route(self, message: Json, line: bytes) -> None:
        if "method" not in message:
            if messages.is_id(message.get("id")):
                self.close_stream(message["id"], line)
        elif self.streams:
            # A line does not say which request it is about, and any stream reaches the one host.
            next(reversed(self.streams.values())).put_nowait(line)
        else:
            self._backlog.append(line)

    def _run(self, serve: Serve) -> None:
        try:
            serve(self, self.name)
        except ToolmendError as error:
            _log.error("a session failed: %s", error)
        finally:
            self.hang_up()
            self._soon(self._forget, self.name)
            self._soon(self._end)

    def _end(self) -> None:
        self._has_ended = True
        for request_id in list(self.streams):
            failure = messages.error(request_id, messages.INTERNAL_ERROR, "The server has ended")
            self.close_stream(request_id, None if request_id is None else failure)

    def _soon(self, action: Callable[..., object], *arguments: Any) -> None:
        with suppress(RuntimeError):  # The loop has ended.
            self._loop.call_soon_threadsafe(action, *arguments)


class Sessionless(Session):
    """From revision 2026-07-28 there are no sessions, and hosts share a server.

    Each request goes on under an id and a progress token of ours, so nothing reaches a stream that it is not for.
    """

    async def ask(self, request: Json) -> AsyncGenerator[bytes]:
        ours, meta = secrets.token_hex(16), part(request, "params", "_meta")
        if (token := meta.get("progressToken")) is not None:
            meta["progressToken"] = ours
        async for line in self.exchange(ours, messages.write(request | {"id": ours})):
            message = messages.read(line)
            for holder, key in _places(message):
                if holder.get(key) == ours:
                    holder[key] = token if key == "progressToken" else request["id"]
            yield messages.write(message)

    def _abandoned(self, request_id: Id | None) -> None:
        self.tell(messages.write({"method": "notifications/cancelled", "params": {"requestId": request_id}}))

    def _route(self, message: Json, line: bytes) -> None:
        if "method" not in message:
            return super()._route(message, line)
        for holder, key in _places(message):
            if isinstance(ours := holder.get(key), str) and (stream := self.streams.get(ours)):
                return stream.put_nowait(line)
        return None


def _places(message: Json) -> list[tuple[Json, str]]:
    """Where a server's message can name the request that it is about."""
    params = part(message, "params")
    subscriptions = [(part(holder, "_meta"), _SUBSCRIPTION) for holder in (params, part(message, "result"))]
    return [(message, "id"), (params, "progressToken"), (params, "requestId"), *subscriptions]
