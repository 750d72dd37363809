"""A streamed response on its way to the application, over all the rounds that it takes.

The first round's events pass as the bytes that they came in. Calls, the end, and text that may be a call wait for
the verdict, and if nothing changes they pass too. Otherwise they are dropped and the rest of the stream is written.
Text that follows a call goes ahead of it, unless signed reasoning pins the order.
"""

from collections import deque
from collections.abc import Callable

from toolmend.core.values import Json
from toolmend.turn.gate import Gate
from toolmend.wire import Reply, Wire
from toolmend.wire.sse import events_in, frame
from toolmend.wire.streams import FREE, Flow, Stream

# These are read for every event, and an enum's members are slow to look up.
_OPENING, _CALL, _END = Flow.OPENING, Flow.CALL, Flow.END


class Relay:
    """For one choice."""

    def __init__(self, wire: Wire, body: Json, new_gate: Callable[[], Gate], index: int = 0) -> None:
        self._wire, self._body, self._new_gate, self._index = wire, body, new_gate, index
        self.stream = wire.stream(body)
        """The current round's."""
        self._gate = new_gate()
        self._passed: list[bytes] = []
        self._waiting: deque[tuple[int, int, bytes]] = deque()
        """Each after the number of characters that the gate has to let through first, and the length of the text."""
        self._held: list[bytes] = []
        self._may_overtake = not self.stream.ordered
        self._has_ended = False
        self._received = self._shown = 0
        self._writer: Stream | None = None
        self._separator = ""

    def feed(self, raw: bytes, event: Json | None) -> bytes:
        """What the application may have now."""
        piece = FREE if event is None else self.stream.add(event)
        if text := piece.text:
            self._received += len(text)
            text = self._gate.feed(text)
        if self._writer:
            return self._say(text, self.stream.head())
        flow = piece.flow
        if flow is _CALL or flow is _END or (self._held and not (piece.text and self._may_overtake)):
            if text.strip() and flow is Flow.FREE and not (self._has_ended or self.stream.is_pinned):
                return self._start_writing(self.stream.head())
            self._has_ended |= flow is _END
            self._may_overtake &= not (piece.text or self._has_ended)
            self._held.append(raw)
            return b""
        waiting, passed, needed = self._waiting, self._gate.passed, self._received + (flow is _OPENING)
        if waiting or needed > passed:
            waiting.append((needed, self._received, raw))
            raw = b""
            while waiting and waiting[0][0] <= passed:
                _, self._shown, ready = waiting.popleft()
                raw += ready
        else:
            self._shown = self._received
        self._passed.append(raw)
        return raw

    @property
    def response_id(self) -> str | None:
        """The one that the application has been given."""
        return (self._writer or self.stream).head().get("id")

    @property
    def is_behind(self) -> bool:
        """Whether the application has had less, or other, than the upstream has sent."""
        return bool(self._held or self._waiting or self._writer)

    def unchanged(self) -> bytes | None:
        """The rest of the stream as it came, or None if that cannot follow what has gone out."""
        if self._writer or self.stream.irregular:
            return None
        return b"".join([*(raw for *_, raw in self._waiting), *self._held])

    def next_round(self) -> bytes:
        caught_up = self._start_writing(self.stream.head())
        self._separator = "\n\n" if self._gate.passed else self._separator
        self.stream, self._gate = self._wire.stream(self._body), self._new_gate()
        return caught_up

    def end(self, reply: Reply, *, last: bool = True) -> bytes:
        """The rest of the stream, so that the application ends up with `reply`."""
        text = self._start_writing(reply.payload)
        rest = self._gate.rest(reply.message.text)
        text += self._say(rest, reply.payload) if rest.strip() else b""
        assert self._writer
        return text + b"".join(map(frame, self._writer.finish(reply, last=last)))

    def _start_writing(self, payload: Json) -> bytes:
        if self._writer:
            return b""
        self._writer = self._wire.stream(self._body)
        self._writer.index = self._index
        for event in events_in(b"".join(self._passed)):
            self._writer.add(event)
        return self._say(self._gate.shown[self._shown :], payload)

    def _say(self, text: str, payload: Json) -> bytes:
        if not (text and self._writer):
            return b""
        text, self._separator = self._separator + text, ""
        return b"".join(map(frame, self._writer.say(text, payload)))
