"""From an upstream response that has all arrived to its replies."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from toolmend.core.values import Json
from toolmend.turn.http.effects import OFF_THE_LOOP, Head, HttpRequest, HttpSteps, Read, UpstreamError
from toolmend.wire import Reply, Wire
from toolmend.wire.codec import decode_exactly

MAX_REPLY = 256 * 2**20
"""Bytes in one upstream response."""

MAX_CHOICES = 128


@contextmanager
def strictly() -> Iterator[None]:
    """Around code that takes a payload's shape on trust. Calls in a shape that we cannot read must not pass."""
    try:
        yield
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        raise UpstreamError("the provider's reply is not in the format of this endpoint") from error


def is_stream(head: Head, request: HttpRequest) -> bool:
    is_labelled = request.wire.framing.media_type in head.content_type
    return head.is_success and (is_labelled or (request.streamed and "json" not in head.content_type))


def checked_size(size: int) -> int:
    if size > MAX_REPLY:
        raise UpstreamError(f"the provider's reply is longer than the limit of {MAX_REPLY // 2**20} MiB")
    return size


def read_all(check_time: Callable[[], None] | None = None) -> HttpSteps[bytes]:
    """Ends off the event loop, since a review comes next."""
    chunks, size = [], 0
    while chunk := (yield Read()):
        chunks.append(chunk)
        size = checked_size(size + len(chunk))
        if check_time:
            check_time()
    yield OFF_THE_LOOP
    return b"".join(chunks)


def replies_in(wire: Wire, body: Json, head: Head, content: bytes) -> list[Reply]:
    """One for each choice, or none if the response is an error."""
    payload = decode_exactly(content)
    with strictly():
        if not head.is_success:
            return [reply] if head.status in (400, 500) and (reply := wire.refused(payload, body)) else []
        if isinstance(payload, dict):
            return [wire.read(one, body) for one in wire.split(payload)]
        # The SDKs read a stream as one whatever its content type says.
        events = payload if isinstance(payload, list) else wire.framing.events_in(content)
        if replies := replies_from(wire, body, events):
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
    if not event.get(wire.choices_key):
        return [(0, event)]
    return [(single[wire.choices_key][0].get("index") or 0, single) for single in wire.split(event)]
