"""One upstream stream, read into its relays. If it breaks, nothing that was held goes out."""

from collections.abc import Callable, Sequence

from toolmend.turn.http import Read, UpstreamError
from toolmend.turn.records import Steps
from toolmend.turn.relay import Relay
from toolmend.turn.upstream import Reading, by_choice, checked_size
from toolmend.wire import Reply, Wire
from toolmend.wire.sse import Splitter, data_of, frame


class Answered(Exception):
    """The upstream gave no reply to review. The arguments are the effects that pass on what it did give."""


def listen(wire: Wire, relays: Sequence[Relay], check_time: Callable[[], None] | None = None) -> Steps[list[Reply]]:
    """Yields what may go out, and returns the reply of each relay."""
    splitter, size, chunk = Splitter(), 0, b"..."
    while chunk:
        try:
            chunk = yield Read.SOME
        except Exception:
            if not all(relay.stream.complete for relay in relays):
                raise
            chunk = b""
        size = checked_size(size + len(chunk))
        if check_time and chunk:
            check_time()
        with Reading():
            ready = _feed(wire, relays, splitter.feed(chunk))
        if ready:
            yield ready
    for relay in relays:
        if relay.stream.error:
            raise Answered(frame(relay.stream.error))
    if all(relay.stream.complete for relay in relays):
        with Reading():
            return [relay.stream.reply() for relay in relays]
    if any(relay.is_behind for relay in relays):
        raise UpstreamError("the provider's stream ended in the middle of a reply, so no call was passed on")
    raise Answered


def _feed(wire: Wire, relays: Sequence[Relay], raws: list[bytes]) -> bytes:
    if not raws:
        return b""
    events = list(map(data_of, raws))
    if len(relays) == 1:
        return relays[0].feed(raws, events)
    return b"".join(
        relays[at].feed([raw if one is event else frame(one)], [one])
        for raw, event in zip(raws, events, strict=True)
        for at, one in (by_choice(wire, event) if type(event) is dict else [(0, event)])
    )
