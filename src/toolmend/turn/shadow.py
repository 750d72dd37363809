"""An exchange in shadow mode: every byte passes as it comes, and a fault of ours can only cost a record."""

import logging
from collections.abc import Callable

from toolmend.turn.http import Open, Read, Request, Respond
from toolmend.turn.machine import Turn
from toolmend.turn.records import Outcome, Steps
from toolmend.turn.summary import headers_for
from toolmend.turn.upstream import MAX_REPLY, is_stream, read_all, replies_from, replies_in
from toolmend.wire import Reply
from toolmend.wire.sse import events_in

_SHADOW = {"x-toolmend-mode": "shadow"}
_log = logging.getLogger("toolmend")


def observe(request: Request, turn: Turn) -> Steps[None]:
    wire, body = request.wire, turn.request.body
    head = yield Open(request.content)
    if not is_stream(head, request):
        content = yield from read_all()
        outcomes = _review(turn, lambda: replies_in(wire, body, head, content))
        yield Respond(head.status, headers_for(outcomes, turn.healing) | _SHADOW, content)
        return
    seen = bytearray()
    try:
        yield Respond(head.status, _SHADOW)
        while chunk := (yield Read.SOME):
            seen += chunk if len(seen) < MAX_REPLY else b""
            yield chunk
    finally:
        # An SDK hangs up as soon as it has the last event.
        _review(turn, lambda: replies_from(wire, body, events_in(bytes(seen))))


def _review(turn: Turn, read: Callable[[], list[Reply]]) -> list[Outcome]:
    try:
        return [_without_effects(turn.conclude(reply)) for reply in read()]
    except Exception as error:
        _log.error("a reply could not be reviewed in shadow mode (%s)", type(error).__name__)
        return []


def _without_effects(steps: Steps[Outcome]) -> Outcome:
    try:
        raise AssertionError(next(steps))
    except StopIteration as stop:
        outcome: Outcome = stop.value
        return outcome
