"""Servers reached through the MCP SDK: over streamable HTTP for the middleware, and in any way for a listing."""

import asyncio
import logging
import os
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from concurrent.futures import Future
from contextlib import asynccontextmanager, suppress
from typing import Any

import httpx2
from mcp import Client, MCPError, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client
from mcp.shared import inbound
from mcp.shared.message import ClientMessageMetadata, SessionMessage
from mcp_types import jsonrpc_message_adapter

from toolmend.core.errors import InputError
from toolmend.core.values import Json
from toolmend.files import MAX_LINE
from toolmend.fronts.mcp import messages
from toolmend.fronts.mcp.catalogue import LISTING_TIME, MAX_TOOLS
from toolmend.fronts.mcp.pipes import GRACE

_log = logging.getLogger("toolmend")


class Remote:
    is_lossless = False

    def __init__(self, url: str, headers: Mapping[str, str]) -> None:
        self._url, self._headers = _checked(url), headers
        self._loop: Future[asyncio.AbstractEventLoop] = Future()
        self._outgoing: asyncio.Queue[tuple[bytes, Json | None] | None] = asyncio.Queue()
        self._unanswered: dict[Any, Any] = {}
        self._idle = asyncio.Event()
        self._negotiated: str | None = None

    def send(self, line: bytes, schema: Json | None = None) -> None:
        self._post((line, schema))

    def run(self, deliver: Callable[[bytes], None]) -> int:
        asyncio.run(self._run(deliver))
        return 0

    def hang_up(self) -> None:
        self._post(None)

    def stop(self) -> None:
        """`run` has closed the session by the time that it ends."""

    def _post(self, item: tuple[bytes, Json | None] | None) -> None:
        with suppress(RuntimeError):  # The loop has ended.
            self._loop.result().call_soon_threadsafe(self._outgoing.put_nowait, item)

    async def _run(self, deliver: Callable[[bytes], None]) -> None:
        self._loop.set_result(asyncio.get_running_loop())
        self._idle.set()
        async with (
            _connected(self._url, self._headers, _log.error) as (incoming, outgoing),
            asyncio.TaskGroup() as group,
        ):
            reader = group.create_task(self._read(incoming, deliver))
            while item := await self._outgoing.get():
                request = messages.read(item[0])
                try:
                    message = jsonrpc_message_adapter.validate_json(item[0], by_name=False)
                except ValueError:
                    deliver(messages.error(messages.part(request).get("id"), messages.INVALID_REQUEST, "Not JSON-RPC"))
                    continue
                if "initialize" in self._unanswered.values() and "method" in request:
                    await self._idle.wait()  # What follows it needs the session id.
                if "method" in request and messages.is_id(request.get("id")):
                    self._unanswered[request["id"]] = request["method"]
                    self._idle.clear()
                elif request.get("method") == "notifications/cancelled":
                    self._settle(messages.part(request, "params").get("requestId"))
                headers = ClientMessageMetadata(headers=self._headers_for(request, item[1]))
                await outgoing.send(SessionMessage(message, headers))
            with suppress(TimeoutError):
                await asyncio.wait_for(self._idle.wait(), GRACE)
            reader.cancel()

    async def _read(self, incoming: Any, deliver: Callable[[bytes], None]) -> None:
        async for item in incoming:
            if isinstance(item, Exception):
                _log.error("the server sent something unreadable (%s)", type(item).__name__)
                continue
            message = item.message
            if not hasattr(message, "method") and self._settle(message.id) == "initialize":
                self._negotiated = getattr(message, "result", {}).get("protocolVersion")
            deliver(message.model_dump_json(by_alias=True, exclude_unset=True).encode() + b"\n")
        self._outgoing.put_nowait(None)

    def _settle(self, request_id: Any) -> Any:
        method = self._unanswered.pop(request_id, None) if messages.is_id(request_id) else None
        if not self._unanswered:
            self._idle.set()
        return method

    def _headers_for(self, request: Json, schema: Json | None) -> dict[str, str]:
        """From revision 2026-07-28 on, headers repeat parts of the body, so they are made from the mended call."""
        method, params = request.get("method", ""), messages.part(request, "params")
        if not isinstance(version := messages.envelope(request).get(messages.VERSION), str):
            known = self._negotiated if method != "initialize" else None
            return {inbound.MCP_PROTOCOL_VERSION_HEADER: known} if known else {}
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
            while page.next_cursor and len(tools) <= MAX_TOOLS:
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
    async def watch(response: httpx2.Response) -> None:
        # The SDK's errors leave the status out.
        if response.status_code in (401, 403):
            denied(f"the server answered HTTP {response.status_code}; give its credentials with --header")

    # How long a tool may take is for the host to say.
    timeout = httpx2.Timeout(30, read=None)
    async with (
        httpx2.AsyncClient(headers=dict(headers), timeout=timeout, event_hooks={"response": [watch]}) as client,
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
