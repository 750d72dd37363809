"""A streamed reply, put together from its events.

The same object can go on with a stream: given the events that an application has had, it writes those that remain.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from enum import Enum, auto
from itertools import pairwise
from typing import Any, ClassVar, Protocol

import jiter
from msgspec import Struct

from toolmend.core.call import SentCall
from toolmend.core.endings import ended_normally
from toolmend.core.values import Json, text_of
from toolmend.wire.codec import decode_exactly
from toolmend.wire.framing import GARBLED
from toolmend.wire.reply import Part, Reply, Sort
from toolmend.wire.streamed_arguments import joined_arguments, supersedes


class Flow(Enum):
    """What an event means for the events that an application may have now."""

    FREE = auto()
    OPENING = auto()
    """Opens a block of text. It waits for the text, since a history with an empty block is refused."""
    CALL = auto()
    END = auto()


class Piece(Struct, frozen=True):
    flow: Flow
    text: str = ""


FREE, OPENING, CALL, END = Piece(Flow.FREE), Piece(Flow.OPENING), Piece(Flow.CALL), Piece(Flow.END)


class Reader(Protocol):
    def read(self, payload: Json, body: Json) -> Reply: ...
    def refused(self, error: Any, body: Json) -> Reply | None: ...
    def rewritten(self, reply: Reply, text: str, calls: Sequence[tuple[int | None, SentCall]]) -> Reply: ...


class Stream(ABC):
    """One choice of one response."""

    ordered: ClassVar[bool] = True
    """Whether events say where they belong, so that text cannot pass a call without being written anew."""

    def __init__(self, wire: Reader, body: Json) -> None:
        self._wire, self._body = wire, body
        self._refused: Reply | None = None
        self._head: Json = {}
        self._reason: Any = None
        self.index = 0
        """Which choice the events that it writes belong to."""
        self.complete = False
        """Whether the end was seen. The calls of a stream that broke must not run."""
        self.error: Json | None = None
        self.irregular = False
        """Whether an SDK would put these events together wrongly, so that they are written anew. `reply` settles it."""
        self.is_pinned = False
        """Whether the order of the parts has to stay, as it does once there is signed reasoning."""

    def add(self, event: Json) -> Piece:
        if event is GARBLED:
            if not self.complete:
                raise ValueError("an event is not JSON")
            self.irregular = True
            return END
        if self._is_error(event):
            self._refused = self._wire.refused(event, self._body)
            self.complete, self.error = (True, None) if self._refused else (False, event)
            return END
        return END if self.error else self._add(event)

    def reply(self) -> Reply:
        reply = self._refused or self._wire.read(self._payload(), self._body)
        calls = reply.message.calls
        # The last snapshot of a call takes the place of the first, which has the signature, if there is one.
        placed = list(enumerate(calls[:1]))
        for at, (call, later) in enumerate(pairwise(calls), 1):
            placed.append((placed.pop()[0] if _is_snapshot(call, later) else at, later))
        if len(placed) == len(calls):
            return reply
        self.irregular = True
        return self._wire.rewritten(reply, reply.message.text, placed)

    @abstractmethod
    def say(self, text: str, payload: Json) -> list[Json]:
        """Events that add `text`. `payload` supplies the id and model if nothing has been sent yet."""

    @abstractmethod
    def finish(self, reply: Reply, *, last: bool = True) -> list[Json]:
        """Events for all of `reply` that has not been sent, but for its text. Only the `last` choice ends a stream."""

    def head(self) -> Json:
        """What is known of the payload before its content."""
        return self._head

    @abstractmethod
    def _add(self, event: Json) -> Piece: ...

    @abstractmethod
    def _payload(self) -> Json: ...

    def _is_error(self, event: Json) -> bool:
        return bool(event.get("error")) or event.get("type") == "error"

    def _end(self, reason: Any) -> None:
        """A gateway may add an end of its own, which must not hide that the reply broke off."""
        self.irregular |= self.complete and bool(reason) and reason != self._reason
        self.complete = True
        if reason and (self._reason is None or ended_normally(self._reason)):
            self._reason = reason

    def _standard_reason(self, has_call: bool, reason_for_calls: str) -> Any:
        """Applications drop the calls of a reply that ends like a text."""
        if has_call and self._reason != reason_for_calls and ended_normally(self._reason):
            self.irregular = True
            return reason_for_calls
        return self._reason

    def _joined(self, pieces: list[str]) -> str:
        text, is_regular = joined_arguments(pieces)
        self.irregular |= not is_regular
        return text

    def _arguments(self, pieces: list[str]) -> Any:
        """Where arguments are an object. An SDK would close cut JSON; as text it is seen for what it is."""
        text = self._joined(pieces) or "{}"
        try:
            value = jiter.from_json(text.encode(), allow_inf_nan=False, catch_duplicate_keys=True)
        except ValueError:
            return text
        return decode_exactly(text) if isinstance(value, dict) else text

    def _uncited(self, reply: Reply, citations_in: Callable[[Json], list[Json]]) -> list[Json]:
        """The citations of `reply` that have not been sent."""
        sent = [one for part in self.reply().parts for one in citations_in(part.raw)]
        return [one for part in reply.parts for one in citations_in(part.raw) if one not in sent]

    def _sent(self, events: list[Json]) -> list[Json]:
        for event in events:
            self._add(event)
        return events

    def _unsent(self, reply: Reply) -> list[Part]:
        """Edits keep the order of all that is not text, and what was sent of it is the start."""
        sent = sum(part.sort is not Sort.TEXT for part in self.reply().parts)
        return [part for part in reply.parts if part.sort is not Sort.TEXT][sent:]


class BlockStream(Stream):
    """Of a format whose events give the index of their block."""

    def __init__(self, wire: Reader, body: Json) -> None:
        super().__init__(wire, body)
        self._next_index = 0
        self._places: dict[int, int] = {}

    def _place(self, index: int, *, opens: bool) -> int:
        """Some gateways give every block one index. A call must not hide the one before it from the review."""
        if opens:
            self._places[index] = max(index, self._next_index)
        place = self._places.get(index, index)
        self._next_index = max(self._next_index, place + 1)
        self.irregular |= place != index
        return place


def _is_snapshot(call: SentCall, later: SentCall) -> bool:
    is_same = bool(call.id) and (call.id, call.name) == (later.id, later.name)
    return is_same and supersedes(text_of(later.arguments), text_of(call.arguments))
