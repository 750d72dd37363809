"""An exchange driven with no sockets: the upstream's responses are given as bytes."""

import json
from dataclasses import dataclass, field

from toolmend import Policy
from toolmend.fronts.gateway import Gateway, Scope, endpoint_of
from toolmend.turn import Block
from toolmend.turn.http import Forward, Head, Open, Read, Respond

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


def exchange(form, body, *responses, policy=None, gateway=None, piece=2**16, path=None, alt=None, seen=None):
    """A response is a dict, the bytes of a stream, or a status and a dict."""
    content = body if isinstance(body, bytes) else json.dumps(body, indent=1).encode()
    endpoint = endpoint_of("POST", path or PATHS[form], alt)
    steps = (gateway or Gateway(policy or Policy())).steps(endpoint, content, Scope, "key", "")
    seen, responses, result, rest, read = seen or Seen(), list(responses), None, b"", 0
    while True:
        try:
            effect, result = steps.send(result), None
        except StopIteration:
            return seen
        if isinstance(effect, (Open, Forward)):
            seen.sent.append(effect.content)
            response = responses.pop(0)
            status, rest = response if isinstance(response, tuple) else (200, response)
            rest = rest if isinstance(rest, bytes) else json.dumps(rest, indent=1).encode()
            is_json = rest.lstrip().startswith((b"{", b"["))
            result = Head(status, "application/json" if is_json else "text/event-stream")
            if isinstance(effect, Forward):
                effect = Respond(status, {}, rest)
        if effect is Read.SOME:
            result, rest = rest[:piece], rest[piece:]
            read += len(result)
        elif isinstance(effect, Block):
            result = effect.work()
        elif isinstance(effect, Respond):
            seen.status, seen.headers = effect.status, effect.headers
            seen.writes.append((effect.content or b"", read))
        elif isinstance(effect, bytes):
            seen.writes.append((effect, read))
