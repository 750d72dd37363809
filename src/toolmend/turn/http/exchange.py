"""One request of an application, the requests to the model that its turn takes, and the response."""

from collections.abc import Callable, Sequence
from functools import partial, reduce

from msgspec import structs

from toolmend.turn.effects import Purpose, Send, answering
from toolmend.turn.http.effects import Head, HttpRequest, HttpSteps, Open, Respond
from toolmend.turn.http.headers import headers_for
from toolmend.turn.http.relay import Relay
from toolmend.turn.http.server_history import ServerHistory
from toolmend.turn.http.streamed import NoReply, read_stream
from toolmend.turn.http.whole import MAX_CHOICES, is_stream, read_all, replies_in
from toolmend.turn.machine import Turn
from toolmend.turn.outcome import Outcome
from toolmend.wire import Reply
from toolmend.wire.codec import decode, encode
from toolmend.wire.usage import added


class Exchange:
    def __init__(
        self, request: HttpRequest, turn: Turn, clock: Callable[[], float], history: ServerHistory | None
    ) -> None:
        self._request, self._wire, self._turn, self._clock, self._history = request, request.wire, turn, clock, history
        self.outcomes: list[Outcome] = []
        """One for each choice."""
        self._relays: list[Relay] = []
        """One for each choice, once the application's stream has begun."""
        self._whole = Respond(200, {}, b"")
        """The first response, if it came whole."""
        self._latest: Reply | None = None
        """The model's own last reply, which is the one that a server keeps."""

    def run(self) -> HttpSteps[None]:
        try:
            resuming = self._turn.resume(self._history.owed.approval if self._history else "")
            if resumed := (yield from answering(resuming, partial(self._ask_again, 0))):
                self.outcomes.append(resumed)
            firsts = [] if resumed else (yield from self._ask_first())
            for index, first in enumerate(firsts):
                self._latest = first
                self.outcomes.append(
                    (yield from answering(self._turn.conclude(first), partial(self._ask_again, index)))
                )
        except NoReply as instead:
            yield from self._remember(None)
            yield from instead.args
        except Exception:
            yield from self._remember(None)
            raise
        else:
            # Before the application has the end, since it may go on from there at once.
            yield from self._remember(self.outcomes[0])
            yield from self._respond(firsts)

    def _ask_first(self) -> HttpSteps[list[Reply]]:
        request, body = self._request, self._turn.request.body
        head = yield Open(request.content if body is request.body else encode(body))
        if not is_stream(head, request):
            self._whole = Respond(head.status, {}, content := (yield from read_all()))
            return replies_in(self._wire, body, head, content) or self._pass_on(head, content)
        self._open_relays(min(max(self._wire.choice_count(body), 1), MAX_CHOICES))
        yield Respond(head.status, headers_for((), self._turn.healing))
        return (yield from read_stream(self._wire, self._relays))

    def _ask_again(self, index: int, send: Send) -> HttpSteps[Reply | None]:
        """A correction, a second draft or an opinion, for the choice at `index`."""
        deadline = self._clock() + (send.seconds or float("inf"))

        def check_time() -> None:
            if self._clock() >= deadline:
                raise TimeoutError

        try:
            if send.purpose is Purpose.OPINION:
                head = yield Open(encode(send.body), send.purpose, send.model, seconds=send.seconds)
                replies = replies_in(self._wire, send.body, head, (yield from read_all(check_time)))
                return replies[0] if replies else None
            self._latest = yield from self._next_round(index, send, check_time)
            return self._latest
        except Exception as error:
            if send.is_optional or (self._clock() >= deadline and not isinstance(error, NoReply)):
                return None
            raise

    def _next_round(self, index: int, send: Send, check_time: Callable[[], None]) -> HttpSteps[Reply]:
        if self._relays and (text := self._relays[index].next_round()):
            yield text
        model = send.model if send.fallback else None
        head = yield Open(encode(send.body), send.purpose, model, send.fallback, send.seconds)
        if not is_stream(head, self._request):
            content = yield from read_all(check_time)
            return (replies_in(self._wire, send.body, head, content) or self._pass_on(head, content))[0]
        if not self._relays:
            # The first reply was a refusal, which comes whole even for a stream.
            self._open_relays(1)
            self._relays[index].next_round()
            yield Respond(head.status, {})
        return (yield from read_stream(self._wire, [self._relays[index]], check_time))[0]

    def _pass_on(self, head: Head, content: bytes) -> list[Reply]:
        """A response that is no reply is the application's to deal with, as if we were not there."""
        if not self._relays:
            raise NoReply(Respond(head.status, {}, content))
        raise NoReply(self._wire.framing.frame(self._wire.error_event(head.status, decode(content))))

    def _open_relays(self, count: int) -> None:
        self._relays = [Relay(self._wire, self._request.body, self._turn.gate, index) for index in range(count)]

    def _remember(self, outcome: Outcome | None) -> HttpSteps[None]:
        if self._history:
            streamed_id = self._relays[0].response_id if self._relays else None
            shown_id = streamed_id or (outcome.reply.payload.get("id") if outcome else None)
            yield from self._history.remember(self._latest, outcome, shown_id, self._turn.inputs)

    def _respond(self, firsts: Sequence[Reply]) -> HttpSteps[None]:
        wire, request, outcomes = self._wire, self._request, self.outcomes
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
                content = encode([payload] if request.listed else payload)
                yield Respond(200, headers | {"content-type": "application/json"}, content)
                return
            self._open_relays(len(replies))
            same = [False] * len(replies)
            yield Respond(200, headers | {"content-type": wire.framing.media_type})
        ends = [
            rest if is_same and (rest := relay.unchanged()) is not None else relay.end(reply, last=not index)
            for index, (relay, reply, is_same) in enumerate(zip(self._relays, replies, same, strict=True))
        ]
        # A stream's headers left before there was anything to say.
        has_news = not all(same) or any(outcome.opinion_usage for outcome in outcomes)
        yield (wire.framing.comment(headers) if has_news else b"") + b"".join(reversed(ends))
