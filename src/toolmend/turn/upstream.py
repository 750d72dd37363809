"""From the bytes of an upstream response to replies."""

from collections.abc import Callable
from types import TracebackType

from toolmend.core.values import Json
from toolmend.turn.http import Head, Read, Request, UpstreamError
from toolmend.turn.records import Steps
from toolmend.wire import Reply, Wire
from toolmend.wire.codec import decode_exactly
from toolmend.wire.sse import DONE, events_in

MAX_REPLY = 256 * 2**20
"""Bytes in one upstream response."""

MAX_CHOICES = 128


class Reading:
    """Around code that takes a payload's shape on trust. Calls in a shape that we cannot read must not pass."""

    def __enter__(self) -> None:
        return None

    def __exit__(self, kind: object, error: BaseException | None, traceback: TracebackType | None) -> None:
        if isinstance(error, (AttributeError, LookupError, TypeError, ValueError)):
            raise UpstreamError("the provider's reply is not in the format of this endpoint") from error


def is_stream(head: Head, request: Request) -> bool:
    if not head.is_success:
        return False
    return "event-stream" in head.content_type or (request.streamed and "json" not in head.content_type)


def checked_size(size: int) -> int:
    if size > MAX_REPLY:
        raise UpstreamError(f"the provider's reply is longer than the limit of {MAX_REPLY // 2**20} MiB")
    return size


def read_all(check: Callable[[], None] | None = None) -> Steps[bytes]:
    chunks, size = [], 0
    while chunk := (yield Read.SOME):
        chunks.append(chunk)
        size = checked_size(size + len(chunk))
        if check:
            check()
    return b"".join(chunks)


def replies_in(wire: Wire, body: Json, head: Head, content: bytes) -> list[Reply]:
    """One for each choice, or none if the response is an error."""
    payload = decode_exactly(content)
    with Reading():
        if not head.is_success:
            return [reply] if head.status == 400 and (reply := wire.refused(payload, body)) else []
        if isinstance(payload, dict):
            return [wire.read(one, body) for one in wire.split(payload)]
        # The SDKs read a stream as one whatever its content type says.
        if replies := replies_from(wire, body, payload if isinstance(payload, list) else events_in(content)):
            return replies
    raise UpstreamError("the provider's reply broke off or is not JSON, so no call was passed on")


def replies_from(wire: Wire, body: Json, events: list[Json]) -> list[Reply]:
    """The choices of a stream that has all arrived, or none if it broke."""
    streams = {0: wire.stream(body)}
    for event in events:
        for index, single in by_choice(wire, event):
            (streams.get(index) or streams.setdefault(index, wire.stream(body))).add(single)
    return [streams[at].reply() for at in sorted(streams)] if all(one.complete for one in streams.values()) else []


def by_choice(wire: Wire, event: Json) -> list[tuple[int, Json]]:
    """An event for each choice that it speaks of. What belongs to none goes with the first, which ends last."""
    if event is DONE or not event.get(wire.choices_key):
        return [(0, event)]
    return [(single[wire.choices_key][0].get("index") or 0, single) for single in wire.split(event)]
