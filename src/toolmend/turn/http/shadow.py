"""An exchange in shadow mode: every byte passes as it comes, and a fault of ours can only cost a record."""

import logging
from collections.abc import Callable

from toolmend.turn.effects import Block, TurnSteps
from toolmend.turn.http.effects import Afterwards, HttpRequest, HttpSteps, Open, Read, Respond
from toolmend.turn.http.headers import headers_for
from toolmend.turn.http.whole import MAX_REPLY, is_stream, read_all, replies_from, replies_in
from toolmend.turn.machine import Turn
from toolmend.turn.outcome import Outcome
from toolmend.wire import Reply

_SHADOW = {"x-toolmend-mode": "shadow"}
_log = logging.getLogger("toolmend")


def shadow_exchange(request: HttpRequest, turn: Turn) -> HttpSteps[None]:
    wire, body = request.wire, turn.request.body
    head = yield Open(request.content)
    if not is_stream(head, request):
        content = yield from read_all()
        outcomes = _review(turn, lambda: replies_in(wire, body, head, content))
        yield Respond(head.status, headers_for(outcomes, turn.healing) | _SHADOW, content)
        return
    seen = bytearray()
    # An SDK hangs up as soon as it has the last event.
    yield Afterwards(lambda: _review(turn, lambda: replies_from(wire, body, wire.framing.events_in(bytes(seen)))))
    yield Respond(head.status, _SHADOW)
    while chunk := (yield Read()):
        seen += chunk if len(seen) < MAX_REPLY else b""
        yield chunk


def _review(turn: Turn, read: Callable[[], list[Reply]]) -> list[Outcome]:
    try:
        return [_without_a_model(turn.conclude(reply)) for reply in read()]
    except Exception as error:
        _log.error("a reply could not be reviewed in shadow mode (%s)", type(error).__name__)
        return []


def _without_a_model(steps: TurnSteps[Outcome]) -> Outcome:
    result = None
    while True:
        try:
            effect = steps.send(result)
        except StopIteration as stop:
            outcome: Outcome = stop.value
            return outcome
        result = effect.work() if isinstance(effect, Block) else None
