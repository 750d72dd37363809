"""HTTP for the scripted model."""

import itertools
import json
import re
import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import unquote

from toolmend.testing.providers import PROVIDERS
from toolmend.testing.providers.base import ScriptedProvider
from toolmend.testing.providers.rules import BadRequest
from toolmend.testing.request import Json, Request
from toolmend.testing.script import Failure, ScriptedReply


class ScriptedServer(ThreadingHTTPServer):
    request_queue_size = 1024

    def __init__(self, answer: Callable[[Request], ScriptedReply | Failure]) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.answer = answer
        self.numbers = itertools.count()
        self.providers = {provider.form: provider() for provider in PROVIDERS}
        self.connections: set[socket.socket] = set()
        self.gate = threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def release(self) -> None:
        gate, self.gate = self.gate, threading.Event()
        gate.set()

    def close(self) -> None:
        self.shutdown()
        self.server_close()
        for connection in list(self.connections):
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)
        self.gate.set()


class _Handler(BaseHTTPRequestHandler):
    server: ScriptedServer
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self) -> None:
        self.server.connections.add(self.connection)
        # Clients that give up on a stalled reply are part of the tests.
        with suppress(ConnectionError):
            super().handle()
        self.server.connections.discard(self.connection)

    def do_POST(self) -> None:
        gate = self.server.gate
        request = self._request()
        if request is None:
            return self._send(404, {"error": {"message": f"the scripted model does not serve {self.path}"}})
        provider = self.server.providers[request.form]
        answer = self.server.answer(request)
        if isinstance(answer, Failure):
            return self._send(answer.status, provider.error(answer.status, answer.message), **answer.headers)
        if request.stream:
            return self._stream(provider, answer, request, gate)
        if answer.stall_after is not None:
            gate.wait()
        if answer.drop_after is not None:
            raise ConnectionAbortedError
        return self._send(200, provider.whole(answer, request))

    def log_message(self, format: str, *args: Any) -> None:
        pass

    def _request(self) -> Request | None:
        raw, path = self._body(), self.path.partition("?")[0]
        matches = [(one, found) for one in self.server.providers.values() if (found := re.search(f"{one.path}$", path))]
        if not matches:
            return None
        provider, found = matches[0]
        headers = {name.lower(): value for name, value in self.headers.items()}
        request = Request(provider.form, self.path, headers, raw, {}, "", False, next(self.server.numbers))
        try:
            request.body = json.loads(raw)
            request.model = unquote(found[1] or "") or request.body["model"]
            request.stream = provider.is_streamed(request.body, path)
            provider.read(request)
        except BadRequest as refused:
            request.refusal = str(refused)
        except (AttributeError, LookupError, TypeError, ValueError) as malformed:
            request.refusal = f"malformed request: {malformed!r}"
        return request

    def _body(self) -> bytes:
        if "chunked" not in self.headers.get("transfer-encoding", ""):
            return self.rfile.read(int(self.headers.get("content-length", 0)))
        chunks = []
        while size := int(self.rfile.readline(), 16):
            chunks.append(self.rfile.read(size + 2)[:-2])
        self.rfile.readline()
        return b"".join(chunks)

    def _send(self, status: int, body: Json, **headers: str) -> None:
        data = json.dumps(body).encode()
        self._begin(status, {"content-type": "application/json", "content-length": str(len(data)), **headers})
        self.wfile.write(data)

    def _stream(
        self, provider: ScriptedProvider, reply: ScriptedReply, request: Request, gate: threading.Event
    ) -> None:
        events = list(map(provider.frame, provider.events(reply, request)))
        events[-1] += provider.last_event
        stall = None if reply.stall_after is None else len(events[: reply.stall_after])
        if stall == 0:
            gate.wait()
        self._begin(200, {"content-type": provider.media_type, "transfer-encoding": "chunked"})
        for count, event in enumerate(events[: reply.drop_after], 1):
            self.wfile.write(b"%x\r\n%s\r\n" % (len(event), event))
            if count == stall:
                gate.wait()
        if reply.drop_after is not None:
            raise ConnectionAbortedError
        self.wfile.write(b"0\r\n\r\n")

    def _begin(self, status: int, headers: dict[str, str]) -> None:
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
