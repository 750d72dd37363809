"""Streamable HTTP for hosts, on loopback. The SDK's own endpoint needs a server's handlers, which a relay has not."""

import secrets
import socket
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import uvicorn
from mcp.server.transport_security import (
    RequestBodyLimitMiddleware,
    TransportSecurityMiddleware,
    TransportSecuritySettings,
)
from mcp.shared import inbound
from sse_starlette import EventSourceResponse
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from toolmend.core.errors import InputError
from toolmend.core.values import Json
from toolmend.files import MAX_LINE
from toolmend.fronts.mcp import messages
from toolmend.fronts.mcp.sessions import Serve, Session, Sessionless

MAX_SESSIONS = 64

_SESSION = "mcp-session-id"
_LOCAL = ["127.0.0.1", "127.0.0.1:*", "localhost", "localhost:*"]
# A web page can reach loopback too.
_SECURITY = TransportSecurityMiddleware(
    TransportSecuritySettings(allowed_hosts=_LOCAL, allowed_origins=[f"http://{host}" for host in _LOCAL])
)


def listen(port: int, token: str, serve: Serve) -> None:
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        raise InputError(f"cannot listen on port {port}: {error.strerror}") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    print(f"toolmend: listening on http://127.0.0.1:{listener.getsockname()[1]}/mcp", file=sys.stderr)
    config = uvicorn.Config(make_app(token, serve), log_level="error", timeout_graceful_shutdown=1)
    uvicorn.Server(config).run([listener])


def make_app(token: str, serve: Serve) -> RequestBodyLimitMiddleware:
    endpoint = _Listener(token, serve)
    routes = [Route("/mcp", endpoint.handle, methods=["GET", "POST", "DELETE"])]
    return RequestBodyLimitMiddleware(Starlette(routes=routes, lifespan=endpoint.lifespan), MAX_LINE)


class _Listener:
    def __init__(self, token: str, serve: Serve) -> None:
        self._token, self._serve = token, serve
        self._sessions: dict[str, Session] = {}
        self._shared: dict[str, Sessionless] = {}

    @asynccontextmanager
    async def lifespan(self, app: Starlette) -> AsyncIterator[None]:
        try:
            yield
        finally:
            for session in *self._sessions.values(), *self._shared.values():
                session.hang_up()

    async def handle(self, request: Request) -> Response:
        if refusal := await _SECURITY.validate_request(request, is_post=request.method == "POST"):
            return refusal
        given = request.headers.get("authorization", "").encode("latin-1")
        if self._token and not secrets.compare_digest(given, f"Bearer {self._token}".encode()):
            return _refusal(401, "Send the token as 'Authorization: Bearer TOKEN'")
        # JSON has line breaks only between its tokens.
        line = (await request.body()).replace(b"\r", b" ").replace(b"\n", b" ") + b"\n"
        message = messages.read(line) if request.method == "POST" else {}
        if not isinstance(message, dict) or not messages.is_id(message.get("id", "")):
            return _refusal(400, "A request's body is one JSON-RPC message in UTF-8")
        if _SESSION in request.headers:
            session = self._sessions.get(request.headers[_SESSION])
            return _in_session(session, request.method, message, line) if session else _refusal(404, "No such session")
        if request.method != "POST":
            return Response(status_code=405, headers={"allow": "POST"})
        if "id" not in message:
            return Response(status_code=202)  # With no session, a notification could only be about another's request.
        if message.get("method") == "initialize":
            return self._open(message, line)
        return await self._alone(request, message)

    def _open(self, message: Json, line: bytes) -> Response:
        if len(self._sessions) >= MAX_SESSIONS:
            return _refusal(503, f"The limit of {MAX_SESSIONS} sessions is reached")
        name = secrets.token_hex(16)
        session = self._sessions[name] = Session(name, self._serve, self._sessions.pop)
        return _events(session.exchange(message["id"], line), {_SESSION: name})

    async def _alone(self, request: Request, message: Json) -> Response:
        verdict = inbound.classify_inbound_request(message, headers=request.headers)
        if isinstance(verdict, inbound.InboundLadderRejection):
            error = {"code": verdict.code, "message": verdict.message, "data": verdict.data}
            return Response(messages.write({"id": message["id"], "error": error}), 400, media_type="application/json")
        if not self._shared:
            self._shared[""] = Sessionless("", self._serve, self._shared.pop)
        lines = self._shared[""].ask(message)
        # A tool may take long, and only an open stream shows that its host has left.
        if message.get("method") == "tools/call" or (first := await anext(lines, None)) is None:
            return _events(lines, {})
        code = messages.part(messages.read(first), "error").get("code")
        if isinstance(code, int) and (status := inbound.ERROR_CODE_HTTP_STATUS.get(code)):
            await lines.aclose()
            return Response(first, status, media_type="application/json")
        return _events(_following(first, lines), {})


async def _following(first: bytes, rest: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
    yield first
    async for line in rest:
        yield line


def _in_session(session: Session, method: str, message: Json, line: bytes) -> Response:
    if method == "DELETE":
        session.hang_up()
        return Response()
    if method == "GET" or ("method" in message and "id" in message):
        if message.get("id") in session.streams:
            return _refusal(409, "That stream is already open")
        return _events(session.exchange(message.get("id"), line if message else None), {})
    session.tell(line)
    cancelled = messages.part(message, "params").get("requestId")
    if message.get("method") == "notifications/cancelled" and messages.is_id(cancelled):
        session.close_stream(cancelled)
    return Response(status_code=202)


def _events(lines: AsyncIterator[bytes], headers: dict[str, str]) -> Response:
    return EventSourceResponse(
        (b"event: message\ndata: %b\n\n" % line.strip() async for line in lines), headers=headers
    )


def _refusal(status: int, text: str) -> Response:
    return Response(messages.error(None, messages.INVALID_REQUEST, text), status, media_type="application/json")
