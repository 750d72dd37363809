"""Servers reached through the MCP SDK: over streamable HTTP for the middleware, and in any way for a listing."""

import asyncio
import logging
import math
import os
import time
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from concurrent.futures import Future
from contextlib import asynccontextmanager, suppress
from typing import Any, NamedTuple

import httpx2
from mcp import Client, MCPError, StdioServerParameters
from mcp.client.streamable_http import MCP_SESSION_ID, streamable_http_client
from mcp.shared import inbound
from mcp.shared.exceptions import SessionNotFoundError
from mcp.shared.message import ClientMessageMetadata, SessionMessage
from mcp_types import jsonrpc_message_adapter

from toolmend.core.errors import InputError
from toolmend.core.values import Json
from toolmend.files import MAX_LINE
from toolmend.fronts.mcp import messages
from toolmend.fronts.mcp.catalogue import LISTING_TIME, MAX_TOOLS
from toolmend.fronts.mcp.pipes import GRACE
from toolmend.languages import Language
from toolmend.languages.marks import NOT_RUN

SIBLINGS = 1.0
"""Seconds after a call is told of a lost session, in which others count as sent with it, and are told as well."""

_log = logging.getLogger("toolmend")


class _Post(NamedTuple):
    line: bytes
    schema: Json | None = None
    lost_in: int | None = None
    """The session that the server no longer had when this was first sent."""


class Remote:
    """A server may lose its session, by a restart or a timeout. Our host cannot see that, so we begin a new one."""

    is_lossless = False

    def __init__(self, url: str, headers: Mapping[str, str], language: Language) -> None:
        self._url, self._headers, self._language = _checked(url), headers, language
        self._loop: Future[asyncio.AbstractEventLoop] = Future()
        self._outgoing: asyncio.Queue[_Post | None] = asyncio.Queue()
        self._unanswered: dict[Any, tuple[str, _Post, int]] = {}
        """The method and the session of each."""
        self._idle, self._greeted = asyncio.Event(), asyncio.Event()
        self._handshake: Json = {}
        self._negotiated: str | None = None
        self._session, self._is_used = 0, False
        """Its number, and whether a tool has been called in it."""
        self._refuses_until = 0.0

    def send(self, line: bytes, schema: Json | None = None) -> None:
        self._post(_Post(line, schema))

    def run(self, deliver: Callable[[bytes], None]) -> int:
        self._deliver = deliver
        asyncio.run(self._run())
        return 0

    def hang_up(self) -> None:
        self._post(None)

    def stop(self) -> None:
        """`run` has closed the session by the time that it ends."""

    def _post(self, post: _Post | None) -> None:
        with suppress(RuntimeError):  # The loop has ended.
            self._loop.result().call_soon_threadsafe(self._outgoing.put_nowait, post)

    async def _run(self) -> None:
        self._loop.set_result(asyncio.get_running_loop())
        self._idle.set()
        self._greeted.set()
        async with (
            _connected(self._url, self._headers, _log.error) as (incoming, self._transport),
            asyncio.TaskGroup() as group,
        ):
            reader = group.create_task(self._read(incoming))
            while post := await self._outgoing.get():
                if post.lost_in == self._session:
                    await self._renew()
                await self._pass_on(post)
            with suppress(TimeoutError):
                await asyncio.wait_for(self._idle.wait(), GRACE)
            reader.cancel()

    async def _pass_on(self, post: _Post) -> None:
        request = messages.part(messages.read(post.line))
        try:
            message = jsonrpc_message_adapter.validate_json(post.line, by_name=False)
        except ValueError:
            return self._deliver(messages.error(request.get("id"), messages.INVALID_REQUEST, "Not JSON-RPC"))
        if (method := request.get("method")) is not None:
            await self._greeted.wait()  # What follows `initialize` needs the session id.
        if post.lost_in is not None and not self._settle(request["id"]):
            return None  # It was cancelled meanwhile.
        if method == "tools/call" and time.monotonic() < self._refuses_until:
            # It may rely on what an earlier call opened or selected, and would mean something else without that.
            self._refuses_until = min(self._refuses_until, time.monotonic() + SIBLINGS)
            refusal = messages.tool_error(request, NOT_RUN + self._language.wording.mcp.SESSION_LOST)
            return self._deliver(messages.write(refusal))
        if method is not None and messages.is_id(request.get("id")):
            self._unanswered[request["id"]] = method, post, self._session
            self._idle.clear()
            if method == "initialize":
                self._handshake = request
                self._greeted.clear()
        elif method == "notifications/cancelled":
            self._settle(messages.part(request, "params").get("requestId"))
        headers = ClientMessageMetadata(headers=self._headers_for(request, post.schema))
        await self._transport.send(SessionMessage(message, headers))
        return None

    async def _renew(self) -> None:
        _log.warning("the server has lost the session, so a new one begins")
        if self._is_used:
            self._refuses_until = math.inf
        self._session, self._is_used = self._session + 1, False
        await self._pass_on(_Post(messages.write(self._handshake | {"id": (ours := messages.own_id())})))
        with suppress(TimeoutError):
            await asyncio.wait_for(self._greeted.wait(), LISTING_TIME)
        self._settle(ours)
        await self._pass_on(_Post(messages.write({"method": "notifications/initialized"})))

    async def _read(self, incoming: Any) -> None:
        async for item in incoming:
            if isinstance(item, Exception):
                _log.error("the server sent something unreadable (%s)", type(item).__name__)
                continue
            message = item.message
            if not hasattr(message, "method") and message.id in self._unanswered:
                method, post, session = self._unanswered[message.id]
                is_lost = getattr(item.metadata, "error_type", None) is SessionNotFoundError
                if is_lost and post.lost_in is None and self._handshake:
                    self._outgoing.put_nowait(post._replace(lost_in=session))
                    continue
                if method == "initialize":
                    self._negotiated = getattr(message, "result", {}).get("protocolVersion", self._negotiated)
                elif method == "tools/call" and not is_lost:
                    self._is_used = True
                self._settle(message.id)
            # The relay drops the answer to an `initialize` of ours.
            self._deliver(message.model_dump_json(by_alias=True, exclude_unset=True).encode() + b"\n")
        self._greeted.set()
        self._outgoing.put_nowait(None)

    def _settle(self, request_id: Any) -> bool:
        """Whether the request was still unanswered."""
        found = self._unanswered.pop(request_id, None) if messages.is_id(request_id) else None
        if found and found[0] == "initialize":
            self._greeted.set()
        if not self._unanswered:
            self._idle.set()
        return found is not None

    def _headers_for(self, request: Json, schema: Json | None) -> dict[str, str]:
        """From revision 2026-07-28 on, headers repeat parts of the body, so they are made from the mended call."""
        method, params = request.get("method", ""), messages.part(request, "params")
        if not isinstance(version := messages.envelope(request).get(messages.VERSION), str):
            if method == "initialize":
                return {MCP_SESSION_ID: ""}
            return {inbound.MCP_PROTOCOL_VERSION_HEADER: self._negotiated} if self._negotiated else {}
        headers = {inbound.MCP_PROTOCOL_VERSION_HEADER: version, inbound.MCP_METHOD_HEADER: method}
        if isinstance(name := params.get(inbound.NAME_BEARING_METHODS.get(method, "taskId")), str):
            headers[inbound.MCP_NAME_HEADER] = inbound.encode_header_value(name)
        if schema and inbound.find_invalid_x_mcp_header(schema) is None:
            headers |= inbound.mcp_param_headers(inbound.x_mcp_header_map(schema), messages.part(params, "arguments"))
        return headers


def list_with_sdk(target: Sequence[str] | str, headers: Mapping[str, str]) -> list[Json]:
    async def listing() -> list[Json]:
        async with asyncio.timeout(LISTING_TIME), Client(server) as client:
            page = await client.list_tools()
            tools = list(page.tools)
            while page.next_cursor is not None and len(tools) <= MAX_TOOLS:
                page = await client.list_tools(cursor=page.next_cursor)
                tools += page.tools
        return [tool.model_dump(mode="json", by_alias=True, exclude_none=True) for tool in tools]

    server: Any
    denials: list[str] = []
    if isinstance(target, str):
        server = _connected(_checked(target), headers, denials.append)
    else:
        server = StdioServerParameters(command=target[0], args=list(target[1:]), env=dict(os.environ))
    try:
        tools = asyncio.run(listing())
    except* (MCPError, OSError, ValueError, httpx2.HTTPError) as group:
        cause: Exception = group
        while isinstance(cause, ExceptionGroup):
            cause = cause.exceptions[0]
        reason = denials[-1] if denials else str(cause) or "it did not answer"
        raise InputError(f"cannot list the MCP server's tools: {reason}") from None
    if len(tools) > MAX_TOOLS:
        raise InputError(f"the MCP server lists more than the limit of {MAX_TOOLS} tools")
    return tools


@asynccontextmanager
async def _connected(url: str, headers: Mapping[str, str], denied: Callable[[str], None]) -> AsyncIterator[Any]:
    async def leave_session(request: httpx2.Request) -> None:
        # The SDK lets a message replace this header, but not leave it out.
        if request.headers.get(MCP_SESSION_ID) == "":
            del request.headers[MCP_SESSION_ID]

    async def watch(response: httpx2.Response) -> None:
        # The SDK's errors leave the status out.
        if response.status_code in (401, 403):
            denied(f"the server answered HTTP {response.status_code}; give its credentials with --header")

    # How long a tool may take is for the host to say.
    timeout = httpx2.Timeout(30, read=None)
    hooks: Json = {"request": [leave_session], "response": [watch]}
    async with (
        httpx2.AsyncClient(headers=dict(headers), timeout=timeout, event_hooks=hooks) as client,
        streamable_http_client(
            url, http_client=client, max_sse_event_size=MAX_LINE, keep_open_on_network_error=True
        ) as streams,
    ):
        yield streams


def _checked(url: str) -> str:
    with suppress(httpx2.InvalidURL):
        if (parsed := httpx2.URL(url)).scheme in ("http", "https") and parsed.host:
            return url
    raise InputError("an MCP server's URL starts with http:// or https:// and names a host")
