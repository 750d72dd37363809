"""One upstream stream, read into its relays. If it breaks, nothing that was held goes out."""

from collections.abc import Callable, Sequence

from toolmend.turn.http.effects import OFF_THE_LOOP, HttpSteps, Read, UpstreamError
from toolmend.turn.http.relay import Relay
from toolmend.turn.http.whole import by_choice, checked_size, strictly
from toolmend.wire import Reply, Wire


class NoReply(Exception):
    """The upstream gave no reply to review. The arguments are the effects that pass on what it did give."""


def read_stream(
    wire: Wire, relays: Sequence[Relay], check_time: Callable[[], None] | None = None
) -> HttpSteps[list[Reply]]:
    """Yields what may go out, and returns the reply of each relay. Ends off the event loop, for their review."""
    splitter, size, has_ended = wire.framing.splitter(), 0, False
    while not has_ended:
        try:
            chunk = yield Read()
        except Exception:
            if not all(relay.stream.complete for relay in relays):
                raise
            chunk = b""
        size, has_ended = checked_size(size + len(chunk)), not chunk
        if check_time and chunk:
            check_time()
        with strictly():
            ready = _feed(wire, relays, splitter.feed(chunk))
        if ready:
            yield ready
    for relay in relays:
        if relay.stream.error:
            raise NoReply(wire.framing.frame(relay.stream.error))
    if all(relay.stream.complete for relay in relays):
        yield OFF_THE_LOOP
        with strictly():
            return [relay.stream.reply() for relay in relays]
    if any(relay.is_behind for relay in relays):
        raise UpstreamError("the provider's stream ended in the middle of a reply, so no call was passed on")
    raise NoReply


def _feed(wire: Wire, relays: Sequence[Relay], raws: list[bytes]) -> bytes:
    if not raws:
        return b""
    events = list(map(wire.framing.data_of, raws))
    if len(relays) == 1:
        return relays[0].feed(raws, events)
    return b"".join(
        relays[at].feed([raw if one is event else wire.framing.frame(one)], [one])
        for raw, event in zip(raws, events, strict=True)
        for at, one in (by_choice(wire, event) if isinstance(event, dict) else [(0, event)])
    )
