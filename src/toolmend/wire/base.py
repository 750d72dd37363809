"""What every provider format offers for a reply, and the edits that are the same in all of them.

No method changes its input. An edit copies the containers on the way to what it replaces and shares the rest.
"""

import re
from abc import abstractmethod
from collections.abc import Container, Sequence
from typing import Any, ClassVar, Literal

from msgspec import structs

from toolmend.core.call import SentCall
from toolmend.core.conversation import Message
from toolmend.core.endings import ended_normally
from toolmend.core.limits import MAX_CALLS
from toolmend.core.values import Json, text_of
from toolmend.wire.endpoints import Endpoint
from toolmend.wire.framing import Framing
from toolmend.wire.reply import Part, Reply, Result, Sort, derived_id, message_of, string, without
from toolmend.wire.requests import Requests
from toolmend.wire.sse import ServerSentEvents
from toolmend.wire.streams import Stream

_OVERSHOOT = 8
"""Tokens that a server may write past its cap, to end a character or a speculated run."""

_DEPLOYMENT = re.compile(r"/deployments/[^/]+/")

Placed = tuple[int | None, SentCall]
"""A call, and which of the reply's own calls it takes the place of."""


class Wire(Requests):
    path_endings: ClassVar[tuple[str, ...]] = ()
    replyless_endings: ClassVar[tuple[str, ...]] = ()
    reply_keys: ClassVar[tuple[str, ...]]
    """A reply has at least one of them."""
    finish_key: ClassVar[str] = ""
    key_header: ClassVar[str] = "authorization"
    habit: ClassVar[str] = ""
    """A header or a query parameter that only this format's clients send."""
    framing: ClassVar[Framing] = ServerSentEvents()
    stream_type: ClassVar[type[Stream]]
    choices_key: ClassVar[str] = ""
    usage_key: ClassVar[str] = "usage"
    id_shape: ClassVar[tuple[str, int]] = ("call_", 24)
    """The prefix and length of the ids that we make."""
    needs_ids: ClassVar[bool] = True
    most_calls: ClassVar[int] = MAX_CALLS
    arguments_type: ClassVar[type] = str
    call_finishes: ClassVar[tuple[str, ...]] = ()
    """The finish reasons which say that the reply holds a call."""

    def endpoint(self, path: str, alt: str | None) -> Endpoint | None:
        """None unless a POST to `path` asks for a reply in this format. `alt` is the query parameter of that name."""
        if path.lower().endswith(self.replyless_endings):
            return Endpoint(self, asks_no_reply=True)
        return Endpoint(self) if path.lower().endswith(self.path_endings) else None

    def path_for(self, path: str, model: str, streamed: bool = True) -> str:
        """The same endpoint for another model, and for a whole reply unless `streamed`. Azure's paths name a model."""
        return _DEPLOYMENT.sub(lambda _: f"/deployments/{model}/", path)

    def for_request(self, body: Json) -> "Wire":
        """This format, or the variant of it that `body` is in."""
        return self

    def stream(self, body: Json) -> Stream:
        return self.stream_type(self, body)

    def redrafted(self, body: Json, reply: Reply, note: str) -> Json:
        """The request once more, as if it had not had `reply`, with `note` after the user's words."""
        return self.noted(self._unresumed(body), note)

    def corrected(self, body: Json, reply: Reply, replay: Reply, results: Sequence[Result]) -> Json:
        """The request after `body`. `replay` is `reply` with the calls that `results` answer."""
        return self.extended(body, [*self.items(replay), *self.results_for(replay, results)])

    def results_for(self, reply: Reply, results: Sequence[Result]) -> list[Json]:
        """As `results`, for calls of `reply`."""
        return self.results(results)

    def stand_ins(self, reply: Reply, known: Container[str]) -> list[Json]:
        """The calls of `reply` without their values, for a server that keeps only those with the `known` ids."""
        return []

    def is_reply(self, payload: Json) -> bool:
        """For a payload that may be in any format, or a bare message."""
        return not payload.keys().isdisjoint(self.reply_keys)

    def read(self, payload: Json, body: Json) -> Reply:
        if payload.keys().isdisjoint(self.reply_keys) and not payload.get("error"):
            raise ValueError("the reply is in another format")
        parts = self._parts(payload)
        reply = Reply(payload, parts, message_of(parts), self._finish(payload, body))
        return reply if (attempt := self._refused_call(reply)) is None else _malformed(reply, attempt)

    def stated_finish(self, payload: Json) -> str | None:
        """The provider's own word for the end, in a reply or in the event that ends its stream."""
        return string(payload.get(self.finish_key)) or None

    def refused(self, error: Any, body: Json) -> Reply | None:
        """The reply behind an error which only says that the model's call was bad."""
        if not isinstance(error, dict) or (attempt := self._call_in_error(error.get("error"))) is None:
            return None
        seed = text_of([len(self.history(body)), attempt])
        return _malformed(self.invented(body, string(body.get("model")), seed, 0), attempt)

    def refusal(self, reply: Reply) -> str:
        """The words with which the model declined, where a format keeps them apart from its text."""
        return ""

    def is_paused(self, reply: Reply) -> bool:
        """Whether the provider wants the reply sent back as it is, to go on with it."""
        return False

    def omission(self, reply: Reply, body: Json) -> Literal["call", "answer"] | None:
        """What a reply owes and lacks: a call that was required or announced, or any words after a tool's result."""
        if any(part.sort in (Sort.CALL, Sort.ACTION) for part in reply.parts) or self.allowed(body) == []:
            return None
        # Asking again would not change a refusal, a filter or a cap.
        if not ended_normally(reply.finish) or self.refusal(reply) or self.is_paused(reply):
            return None
        if reply.finish in self.call_finishes:
            return "call"
        if any(part.sort is Sort.OTHER for part in reply.parts):
            return None  # The provider's own tool was called, or the answer is an image.
        if self.requires_call(body):
            return "call"
        if reply.message.text.strip():
            return None
        latest = self.conversation({self.history_key: self.history(body)[-1:]}).messages
        return "answer" if latest and latest[-1].role == "tool" else None

    def split(self, payload: Json) -> list[Json]:
        """A payload for each choice. The first keeps the usage."""
        choices = payload.get(self.choices_key)
        if not choices or len(choices) == 1:
            return [payload]
        shared = [payload, *[without(payload, self.usage_key)] * (len(choices) - 1)]
        return [head | {self.choices_key: [choice]} for head, choice in zip(shared, choices, strict=True)]

    def joined(self, payloads: Sequence[Json]) -> Json:
        if len(payloads) == 1:
            return payloads[0]
        choices = [one[self.choices_key][0] | {"index": index} for index, one in enumerate(payloads)]
        return payloads[0] | {self.choices_key: choices}

    def usage(self, reply: Reply) -> Json | None:
        return reply.payload.get(self.usage_key)

    def with_usage(self, reply: Reply, usage: Json | None) -> Reply:
        if usage == self.usage(reply):
            return reply
        return structs.replace(reply, payload=reply.payload | {self.usage_key: usage})

    def call_id(self, *seeds: object) -> str:
        prefix, length = self.id_shape
        return prefix + derived_id(*seeds)[:length]

    def rewritten(self, reply: Reply, text: str, calls: Sequence[Placed], *, actions: bool = True) -> Reply:
        """`reply` with this text and these calls. Without `actions`, it asks nothing else of the application."""
        places: dict[int | None, list[SentCall]] = {}
        for index, call in calls:
            places.setdefault(index, []).append(call)
        parts, index = [], 0
        for part in self._with_text(reply, text):
            if part.sort is Sort.CALL:
                for nth, call in enumerate(places.get(index, ())):
                    placed = part if call is part.call else Part(Sort.CALL, self._call(call, part.raw), call=call)
                    parts.append(self._unbound(placed, None) if nth else placed)
                index += 1
            elif actions or part.sort is not Sort.ACTION:
                parts.append(part)
        parts += [Part(Sort.CALL, self._call(call, None), call=call) for call in places.get(None, ())]
        return self._assembled(reply, self._with_programs_ended(parts, [reply]))

    def addressed(self, mended: Reply, body: Json) -> Reply:
        """`mended`, with whatever a call needs besides its name to reach its tool."""
        return mended

    def grafted(self, first: Reply, *later: Reply) -> Reply:
        """The text and calls of the last round on the reasoning of the first, after all work of the provider's tools.

        Signed reasoning is bound to the messages before it, and only the first round's are the application's own.
        """
        *between, last = later
        origins = {sort: iter([one for one in first.parts if one.sort is sort]) for sort in (Sort.CALL, Sort.TEXT)}
        parts = [part for part in first.parts if part.sort in (Sort.REASONING, Sort.OTHER)]
        rest = [part for reply in between for part in reply.parts if part.sort is Sort.OTHER]
        rest += [part for part in last.parts if part.sort is not Sort.REASONING]
        for part in rest:
            # Each draft tells anew how a program of the history went on, and the first has been believed.
            if (program := self._program_of(part.raw)) and self._has_ended(program, parts):
                if part.sort is Sort.OTHER:
                    continue
                part = structs.replace(part, raw=without(part.raw, "caller"))
            parts.append(self._unbound(part, next(origins.get(part.sort, iter(())), None)))
        return self._assembled(last, self._with_programs_ended(parts, [first, *later]))

    def invented(self, body: Json, model: str, seed: str, created: int, calls: Sequence[Json] = ()) -> Reply:
        """A reply that no model wrote, empty but for `calls`, which are in the provider's form."""
        calls = [without(raw, "caller") if self._program_of(raw) else raw for raw in calls]  # That program has ended.
        blank = self.read(self._blank(body, model, derived_id(seed), created), body)
        return self.read(self._with_parts(blank.payload, blank.parts + [Part(Sort.CALL, raw) for raw in calls]), body)

    def item_for(self, call: SentCall) -> Json:
        """A call that no model made, as it goes into a history."""
        (item,) = self.items(self.invented({}, "", "", 0, [self._call(call, None)]))
        return item

    @abstractmethod
    def items(self, reply: Reply) -> list[Json]:
        """The reply as it goes into a history."""

    @abstractmethod
    def error(self, status: int, code: str, message: str, *, final: bool = False) -> Json:
        """An error that the provider's SDK raises, as a body or as an event. If `final`, a retry cannot help."""

    def error_event(self, status: int, payload: Any) -> Json:
        """For a stream that has begun: the provider's error, which came as the body of a later response."""
        event = self.error(status, "upstream_error", f"the provider answered a later request with {status}")
        own = payload.get("error") if isinstance(payload, dict) else None
        return event | {"error": own} if own and type(own) is type(event.get("error")) else event

    @abstractmethod
    def _parts(self, payload: Json) -> list[Part]: ...

    @abstractmethod
    def _with_parts(self, payload: Json, parts: list[Part]) -> Json:
        """The payload with these parts, and a finish reason that fits them."""

    @abstractmethod
    def _text(self, text: str, like: Json | None, payload: Json) -> Json:
        """A part in the provider's form, with the other fields of the one that it is `like`. So too `_call`."""

    @abstractmethod
    def _call(self, call: SentCall, like: Json | None) -> Json: ...

    @abstractmethod
    def _blank(self, body: Json, model: str, unique: str, created: int) -> Json:
        """A payload with no parts."""

    def _finish(self, payload: Json, body: Json) -> str | None:
        return self.stated_finish(payload)

    def _refused_call(self, reply: Reply) -> str | None:
        """If the reply says that the provider could not read the model's call, what it shows of that call."""
        return None

    def _call_in_error(self, error: Any) -> str | None:
        """Likewise, where the provider says so with an error."""
        return None

    def _unbound(self, part: Part, origin: Part | None) -> Part:
        """`part` without its ties to the reasoning that it came with, and with those of `origin`."""
        return part

    def _program_of(self, raw: Json) -> str | None:
        """The id of the model's own program, if that made this call or ended with this result."""
        return None

    def _program_failure(self, program: str) -> Json:
        raise NotImplementedError

    def _has_ended(self, program: str, parts: list[Part]) -> bool:
        return any(part.sort is Sort.OTHER and self._program_of(part.raw) == program for part in parts)

    def _with_programs_ended(self, parts: list[Part], sources: Sequence[Reply]) -> list[Part]:
        """A program waits for its calls. One whose calls were taken out needs an end, or the history is refused."""
        waiting = dict.fromkeys(self._program_of(one.raw) for reply in sources for one in reply.parts if one.call.name)
        kept = {self._program_of(part.raw) for part in parts}
        ends = [Part(Sort.OTHER, self._program_failure(one)) for one in waiting if one and one not in kept]
        at = max((at for at, part in enumerate(parts, 1) if part.sort in (Sort.OTHER, Sort.REASONING)), default=0)
        return parts[:at] + ends + parts[at:]

    def _finish_for(self, old: Any, parts: list[Part], had_call: bool, usual: str) -> Any:
        """A finish reason that fits `parts`. `usual` is that of a text, and one that tells of a break is kept."""
        if any(part.sort in (Sort.CALL, Sort.ACTION) for part in parts):
            return self.call_finishes[0] if old is None or ended_normally(old) else old
        return usual if had_call or old in self.call_finishes else old

    def _assembled(self, reply: Reply, parts: list[Part]) -> Reply:
        return Reply(self._with_parts(reply.payload, parts), parts, message_of(parts), reply.finish)

    def _with_text(self, reply: Reply, text: str) -> list[Part]:
        parts, old = reply.parts, reply.message.text
        if text == old:
            return parts
        places = [at for at, part in enumerate(parts) if part.sort is Sort.TEXT]
        if places and text.startswith(old):
            # Earlier blocks keep their citations.
            places, text = places[-1:], parts[places[-1]].text + text[len(old) :]
        at, like = (places[0], parts[places[0]].raw) if places else (len(parts), None)
        new = [Part(Sort.TEXT, self._text(text, like, reply.payload), text)] if text.strip() else []
        return parts[:at] + new + [part for part in parts[at:] if part.sort is not Sort.TEXT]


def _malformed(reply: Reply, attempt: str) -> Reply:
    """The model ended the reply normally, and it was the provider that could not read the call."""
    return structs.replace(reply, message=Message("assistant", attempt), finish="stop", malformed=True)


def reached_cap(usage: Json | None, key: str, cap: Any) -> bool:
    """vLLM and llama.cpp report an ordinary end for a call that was cut, so the token count has to tell.

    A count well past the cap holds reasoning that the cap does not apply to, as on Alibaba's models.
    """
    if not (usage and type(cap) is int and type(count := usage.get(key)) is int and 0 < cap <= count):
        return False
    reasoning = (usage.get(f"{key}_details") or {}).get("reasoning_tokens")
    return count <= cap + _OVERSHOOT or type(reasoning) is not int or cap <= count - reasoning
