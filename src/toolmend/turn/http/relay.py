"""A streamed response on its way to the application, over all the rounds that it takes.

The first round's events pass as the bytes that they came in. Calls, the end, and text that may be a call wait for
the verdict, and if nothing changes they pass too. Otherwise they are dropped and the rest of the stream is written.
Text that follows a call goes ahead of it, unless signed reasoning pins the order.
"""

from collections import deque
from collections.abc import Callable, Sequence
from typing import Any

from toolmend.core.values import Json
from toolmend.turn.gate import Gate
from toolmend.wire import Reply, Wire
from toolmend.wire.streams import FREE, Flow, Piece, Stream


class Relay:
    """Relays one choice."""

    def __init__(self, wire: Wire, body: Json, new_gate: Callable[[], Gate], index: int = 0) -> None:
        self._wire, self._body, self._new_gate, self._index = wire, body, new_gate, index
        self.stream = wire.stream(body)
        """The current round's."""
        self._gate = new_gate()
        self._passed: list[bytes] = []
        """The events that went out as they came."""
        self._waiting: deque[tuple[int, int, bytes]] = deque()
        """Events that wait for the gate: the characters that must pass first, those shown with it, and its bytes."""
        self._held: list[bytes] = []
        """Events that wait for the verdict."""
        self._has_held_text = self._has_text_behind = False
        """Whether a held event has text, and whether one is held only for coming after a call."""
        self._received = self._shown = 0
        self._writer: Stream | None = None
        """Writes the rest of the stream, once the upstream's own events no longer can."""
        self._separator = ""

    def feed(self, raws: Sequence[bytes], events: Sequence[Any]) -> bytes:
        """What the application may have now, given events that arrived together and the bytes of each."""
        stream = self.stream
        pieces = [stream.add(event) if isinstance(event, dict) else FREE for event in events]
        if text := "".join([piece.text for piece in pieces]):
            text = self._gate.feed(text)
        if self._writer:
            return self._say(text, stream.head())
        self._queue(raws, pieces)
        waiting, passed, ready = self._waiting, self._gate.passed, []
        while waiting and waiting[0][0] <= passed:
            _, self._shown, raw = waiting.popleft()
            ready.append(raw)
        self._passed += ready
        if self._has_text_behind and text.strip() and not (stream.complete or stream.is_pinned):
            ready.append(self._start_writing(stream.head()))
        return b"".join(ready)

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
        return text + b"".join(map(self._wire.framing.frame, self._writer.finish(reply, last=last)))

    def _queue(self, raws: Sequence[bytes], pieces: Sequence[Piece]) -> None:
        held, may_overtake = self._held, not (self.stream.ordered or self.stream.complete)
        for raw, piece in zip(raws, pieces, strict=True):
            flow, text = piece.flow, piece.text
            self._received += len(text)
            overtakes = text and may_overtake and not self._has_held_text
            if flow in (Flow.CALL, Flow.END) or (held and not overtakes):
                held.append(raw)
                if text:
                    self._has_held_text = True
                    self._has_text_behind |= flow is Flow.FREE
            else:
                self._waiting.append((self._received + (flow is Flow.OPENING), self._received, raw))

    def _start_writing(self, payload: Json) -> bytes:
        if self._writer:
            return b""
        self._writer = self._wire.stream(self._body)
        self._writer.index = self._index
        for event in self._wire.framing.events_in(b"".join(self._passed)):
            self._writer.add(event)
        return self._say(self._gate.shown[self._shown :], payload)

    def _say(self, text: str, payload: Json) -> bytes:
        if not (text and self._writer):
            return b""
        text, self._separator = self._separator + text, ""
        return b"".join(map(self._wire.framing.frame, self._writer.say(text, payload)))
