"""A turn on the bytes of one HTTP request and its response. `wrap` and the proxy both drive this."""

from collections.abc import Callable, Sequence
from functools import reduce

from msgspec import structs

from toolmend.turn.http import Head, Open, Request, Respond
from toolmend.turn.listening import Answered, listen
from toolmend.turn.machine import Turn
from toolmend.turn.records import Outcome, Send, Steps, answering
from toolmend.turn.relay import Relay
from toolmend.turn.server_history import ServerHistory
from toolmend.turn.summary import comment_for, headers_for
from toolmend.turn.upstream import MAX_CHOICES, is_stream, read_all, replies_in
from toolmend.wire import Reply
from toolmend.wire.codec import decode, encode
from toolmend.wire.sse import frame
from toolmend.wire.usage import added

_EVENTS, _JSON = {"content-type": "text/event-stream"}, {"content-type": "application/json"}


class Exchange:
    def __init__(self, request: Request, turn: Turn, clock: Callable[[], float], history: ServerHistory | None) -> None:
        self._request, self._wire, self._turn, self._clock, self._history = request, request.wire, turn, clock, history
        self._relays: list[Relay] = []
        """One for each choice, once the application's stream has begun."""
        self._whole = Respond(200, {}, b"")
        """The first response, if it came whole."""
        self._latest: Reply | None = None

    def run(self) -> Steps[None]:
        outcomes: list[Outcome] = []
        try:
            if resumed := (yield from self._turn.resume(self._history.owed.approval if self._history else "")):
                firsts, outcomes = [], [resumed]
            else:
                firsts = yield from self._ask_first()
            for index, first in enumerate(firsts):
                self._latest = first
                outcomes.append((yield from self._conclude(first, index)))
        except Answered as answered:
            yield from self._remember(None)
            yield from answered.args
        except Exception:
            yield from self._remember(None)
            raise
        else:
            # Before the application has the end, since it may go on from there at once.
            yield from self._remember(outcomes[0])
            yield from self._respond(firsts, outcomes)

    def _conclude(self, first: Reply, index: int) -> Steps[Outcome]:
        def ask(send: Send) -> Steps[Reply | None]:
            reply = yield from self._ask_again(send, index)
            self._latest = reply or self._latest
            return reply

        return answering(self._turn.conclude(first), ask)

    def _ask_first(self) -> Steps[list[Reply]]:
        request, body = self._request, self._turn.request.body
        head = yield Open(request.content if body is request.body else encode(body))
        if not is_stream(head, request):
            self._whole = Respond(head.status, {}, content := (yield from read_all()))
            return replies_in(self._wire, body, head, content) or self._pass_on(head, content)
        self._open_relays(min(max(self._wire.choice_count(body), 1), MAX_CHOICES))
        yield Respond(head.status, headers_for((), self._turn.healing))
        return (yield from listen(self._wire, self._relays))

    def _ask_again(self, send: Send, index: int) -> Steps[Reply | None]:
        deadline = self._clock() + (send.seconds or 0)

        def check_time() -> None:
            if self._clock() >= deadline:
                raise TimeoutError

        try:
            if self._relays and (text := self._relays[index].next_round()):
                yield text
            head = yield Open(encode(send.body), False, send.model if send.fallback else None, send.seconds)
            if not is_stream(head, self._request):
                content = yield from read_all(check_time)
                return (replies_in(self._wire, send.body, head, content) or self._pass_on(head, content))[0]
            if not self._relays:
                # The first reply was a refusal, which comes whole even for a stream.
                self._open_relays(1)
                self._relays[index].next_round()
                yield Respond(head.status, {})
            return (yield from listen(self._wire, [self._relays[index]], check_time))[0]
        except Exception as error:
            # A fallback's errors are about a model, a key or a host that the application knows nothing of.
            if send.fallback or (self._clock() >= deadline and not isinstance(error, Answered)):
                return None
            raise

    def _pass_on(self, head: Head, content: bytes) -> list[Reply]:
        """A response that is no reply is the application's to deal with, as if we were not there."""
        if not self._relays:
            raise Answered(Respond(head.status, {}, content))
        event = self._wire.error(
            head.status, "upstream_error", f"the provider answered a correction with {head.status}"
        )
        own = payload.get("error") if isinstance(payload := decode(content), dict) else None
        raise Answered(frame(event | {"error": own} if isinstance(own, dict) else event))

    def _open_relays(self, count: int) -> None:
        self._relays = [Relay(self._wire, self._request.body, self._turn.gate, index) for index in range(count)]

    def _remember(self, outcome: Outcome | None) -> Steps[None]:
        if self._history:
            streamed_id = self._relays[0].response_id if self._relays else None
            shown_id = streamed_id or (outcome.reply.payload.get("id") if outcome else None)
            yield from self._history.remember(self._latest, outcome, shown_id, self._turn.setting)

    def _respond(self, firsts: Sequence[Reply], outcomes: Sequence[Outcome]) -> Steps[None]:
        wire, request = self._wire, self._request
        replies, headers = [outcome.reply for outcome in outcomes], headers_for(outcomes, self._turn.healing)
        if len(replies) > 1:
            replies[0] = wire.with_usage(replies[0], reduce(added, (outcome.usage for outcome in outcomes)))
        same = [bool(firsts) and reply is firsts[index] for index, reply in enumerate(replies)]
        if not self._relays:
            if all(same):
                yield structs.replace(self._whole, headers=headers)
                return
            if not request.streamed:
                payload = wire.joined([reply.payload for reply in replies])
                yield Respond(200, headers | _JSON, encode([payload] if request.listed else payload))
                return
            self._open_relays(len(replies))
            same = [False] * len(replies)
            yield Respond(200, headers | _EVENTS)
        ends = [
            rest if is_same and (rest := relay.unchanged()) is not None else relay.end(reply, last=not index)
            for index, (relay, reply, is_same) in enumerate(zip(self._relays, replies, same, strict=True))
        ]
        yield (b"" if all(same) else comment_for(wire, headers)) + b"".join(reversed(ends))
