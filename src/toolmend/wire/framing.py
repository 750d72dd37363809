"""How the events of a stream are laid out as bytes."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, ClassVar

from toolmend.core.values import Json

GARBLED: Json = {"data": "garbled"}
"""Stands for an event that cannot be read. A more lenient reader might find a call in it."""


class Splitter:
    """Cuts a stream apart without losing a byte, so that events can be passed on as they came."""

    def __init__(self, framing: "Framing") -> None:
        self._framing, self._rest = framing, bytearray()

    def feed(self, chunk: bytes) -> list[bytes]:
        """The events that `chunk` completes. An empty chunk ends the stream."""
        if not chunk:
            return [bytes(self._rest)] if self._rest else []
        searched = len(self._rest)
        self._rest += chunk
        events = self._framing.whole_events(self._rest, searched)
        del self._rest[: sum(map(len, events))]
        return events


class Framing(ABC):
    media_type: ClassVar[str]
    heartbeat = b""
    """What keeps a connection open and means nothing to the provider's SDK. Empty if there is no such thing."""

    @abstractmethod
    def whole_events(self, data: bytearray, searched: int) -> list[bytes]:
        """Those at the start of `data`. None ends within the first `searched` bytes."""

    @abstractmethod
    def data_of(self, raw: bytes) -> Any:
        """What an event carries, or None if it is only filling."""

    @abstractmethod
    def frame(self, event: Json) -> bytes: ...

    def splitter(self) -> Splitter:
        return Splitter(self)

    def comment(self, fields: Mapping[str, str]) -> bytes:
        """Header fields as part of a stream, where its SDK ignores such."""
        return b""

    def events_in(self, content: bytes) -> list[Json]:
        """Those of a stream that has all arrived."""
        splitter = self.splitter()
        raws = splitter.feed(content) + splitter.feed(b"")
        return [event for event in map(self.data_of, raws) if isinstance(event, dict)]
