"""An exchange driven with no sockets: the upstream's responses are given as bytes."""

import json
from dataclasses import dataclass, field

from toolmend import Policy
from toolmend.fronts.gateway import CallerScope, Gateway
from toolmend.fronts.gateway.drivers import drive
from toolmend.fronts.gateway.inbound import Inbound
from toolmend.turn.http.effects import Forward, Head, Respond
from toolmend.wire import endpoint_of

PATHS = {
    "openai": "/v1/chat/completions",
    "responses": "/v1/responses",
    "anthropic": "/v1/messages",
    "gemini": "/v1beta/models/m:generateContent",
}


@dataclass
class Seen:
    sent: list = field(default_factory=list)
    """The bodies that went upstream."""
    status: int = 0
    headers: dict = field(default_factory=dict)
    writes: list = field(default_factory=list)
    """Each with the number of bytes that had been read by then."""

    @property
    def content(self):
        return b"".join(written for written, _ in self.writes)

    @property
    def json(self):
        return json.loads(self.content)

    @property
    def events(self):
        return [json.loads(line[5:]) for line in self.content.splitlines() if line.startswith(b"data: {")]

    def body(self, index):
        return json.loads(self.sent[index])


def sse(*events, done=False):
    names = [f"event: {event['type']}\n" if "type" in event else "" for event in events]
    frames = [f"{name}data: {json.dumps(event)}\n\n" for name, event in zip(names, events, strict=True)]
    return "".join(frames + ["data: [DONE]\n\n"] * done).encode()


class Canned:
    def __init__(self, responses, piece, sent):
        self.responses, self.piece, self.sent, self.rest, self.count = list(responses), piece, sent, b"", 0

    def open(self, effect):
        self.sent.append(effect.content)
        response = self.responses.pop(0)
        status, rest = response if isinstance(response, tuple) else (200, response)
        self.rest = rest if isinstance(rest, bytes) else json.dumps(rest, indent=1).encode()
        return Head(status, "application/json" if self.rest.lstrip().startswith((b"{", b"[")) else "text/event-stream")

    def read(self):
        chunk, self.rest = self.rest[: self.piece], self.rest[self.piece :]
        self.count += len(chunk)
        return chunk

    def close(self):
        pass


def exchange(form, body, *responses, policy=None, gateway=None, piece=2**16, path=None, alt=None, seen=None):
    """A response is a dict, the bytes of a stream, or a status and a dict."""
    content = body if isinstance(body, bytes) else json.dumps(body, indent=1).encode()
    inbound, seen = Inbound(endpoint_of("POST", path or PATHS[form], alt), content, CallerScope, "key"), seen or Seen()
    upstream = Canned(responses, piece, seen.sent)
    for output in drive(gateway or Gateway(policy or Policy()), inbound, upstream):
        if isinstance(output, Forward):
            output = Respond(upstream.open(output).status, output.headers, upstream.rest)
        if isinstance(output, Respond):
            seen.status, seen.headers, output = output.status, output.headers, output.content or b""
        seen.writes.append((output, upstream.count))
    return seen
