"""What one entry of a log holds: a whole conversation, or one request with its response."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime
from itertools import groupby
from typing import Any

from msgspec import Struct, structs

from toolmend.core.conversation import Conversation, Message, Now
from toolmend.core.errors import InputError
from toolmend.core.now import in_zone
from toolmend.core.values import Json
from toolmend.logs.entries import LogEntry
from toolmend.logs.exports import RESPONSE_KEYS
from toolmend.reading.blocks import first
from toolmend.reading.messages import read_assistant, read_messages
from toolmend.turn.http.whole import replies_from
from toolmend.wire import WIRES, Reply, Wire
from toolmend.wire.codec import decode

_FORMS = "expected {messages, tools?}, {request, response}, a list of messages or an OpenTelemetry GenAI span"
_TIME_KEYS = ("timestamp", "time", "created", "created_at", "createTime", "startTime")
_SECONDS = 1e9, 1e11
"""The range of a timestamp. A smaller number is a duration or a stand-in, and a larger one is in a finer unit."""


class LoggedReply(Struct, frozen=True):
    at: int
    """How many of the transcript's messages came before it."""
    message: Message


class Transcript(Struct, frozen=True):
    place: str
    messages: Sequence[Message]
    """The whole conversation, with the system prompt and the replies."""
    replies: Sequence[LoggedReply]
    """Those to review: each of the model's in a whole conversation, and else the choices of the response."""
    new_from: int
    """Where a request's messages start to be news: at its last reply, whose results no earlier request has shown."""
    complete: bool
    """False if the server held earlier messages."""
    wire: Wire
    request: Json
    """In the format of `wire`."""
    allowed: list[str] | None = None
    """The tools that a request's tool choice leaves, or None for all. It says nothing of earlier replies."""
    model: str = ""
    now: str | Now | None = None
    time: float | None = None
    """Seconds since the epoch."""
    context: Json | None = None
    id: str = ""
    conversation: str = ""

    @property
    def tools(self) -> list[Any]:
        """The logged definitions, as a `Mender` takes them."""
        return self.wire.tool_sources(self.wire.tools(self.request)[0]) or []

    def before(self, reply: LoggedReply) -> Conversation:
        return Conversation(self.messages[: reply.at], self.complete and reply.at > 0)


def transcript_of(entry: LogEntry) -> Transcript:
    """Raises `InputError` for an entry in no known form."""
    record = {"messages": entry.record} if isinstance(entry.record, list) else entry.record
    if not isinstance(record, dict):
        raise record if isinstance(record, InputError) else InputError(f"not a JSON object: {_FORMS}")
    try:
        return _read(entry.place, record)
    except (AttributeError, LookupError, TypeError, ValueError, RecursionError) as error:
        if isinstance(error, InputError):
            raise
        raise InputError(f"in no provider's format ({type(error).__name__}: {error})") from None


def _read(place: str, record: Json) -> Transcript:
    is_wrapped = "request" in record or isinstance(record.get("input"), dict)
    request = _body(first(record, "request", "input")) if is_wrapped else record
    response = _body(first(record, *RESPONSE_KEYS))
    if response is None and is_wrapped and record.get("error"):
        response = {"error": record["error"]}
    if isinstance(request, dict) and "contents" in request:
        request, response = _as_geminis_api(request, response)
    if not (wires := [wire for wire in WIRES.values() if isinstance(request, dict) and request.get(wire.history_key)]):
        raise InputError(f"it holds no messages: {_FORMS}")
    if response is None:
        if is_wrapped:
            raise InputError("it has a request, but no response")
        wire = _wire_of(request, wires)
        conversation = _conversation(wire, request)
        messages, replies, new_from = conversation.messages, _replies_among(conversation.messages, wire, request), 0
    else:
        wire, choices, response = _choices(request, response, wires)
        conversation = _conversation(wire, request)
        messages, replies = conversation.messages, [LoggedReply(len(conversation.messages), one) for one in choices]
        new_from = max((at for at, one in enumerate(messages) if one.role == "assistant"), default=0)
        while new_from and messages[new_from - 1].role == "assistant":
            new_from -= 1
        messages = [*messages, *choices[:1]]
    about = (response if isinstance(response, dict) else {}) | request | record
    stamp = next(filter(None, (_instant(about[key]) for key in _TIME_KEYS if key in about)), None)
    now, context = record.get("now"), record.get("context")
    moment = in_zone(now, None) if now else stamp
    return Transcript(
        place,
        messages,
        replies,
        new_from,
        conversation.complete,
        wire,
        request,
        allowed=None if response is None else wire.allowed(request),
        model=str(first(about, "model", "modelId", "modelVersion", default="")),
        # A timestamp says nothing of the user's time zone.
        now=now or (Now(stamp, local=False) if stamp else None),
        time=moment.timestamp() if moment else None,
        context=context if isinstance(context, dict) else None,
        id=str(first(about, "id", "responseId", default="")),
        conversation=str(record.get("conversation") or ""),
    )


def _body(logged: Any) -> Any:
    """A logger may keep a body as text, or beside its status and headers."""
    if isinstance(logged, dict) and "body" in logged:
        logged = logged["body"]
    return decoded if isinstance(logged, str) and isinstance(decoded := decode(logged), (dict, list)) else logged


def _as_geminis_api(request: Json, response: Any) -> tuple[Json, Any]:
    """Its SDK takes the tools and the system prompt in `config`, and dumps a response in snake case."""

    def respelled(chunk: Any) -> Any:
        if not (isinstance(chunk, dict) and chunk.get("candidates")):
            return chunk
        return chunk | {"candidates": [{"finishReason": one.get("finish_reason")} | one for one in chunk["candidates"]]}

    request = (request.get("config") or {}) | request
    return request, list(map(respelled, response)) if isinstance(response, list) else respelled(response)


def _instant(stamp: Any) -> datetime | None:
    with suppress(InputError, OverflowError, OSError, ValueError):
        if not (type(stamp) in (int, float) or (isinstance(stamp, str) and stamp.isdigit())):
            return in_zone(stamp, UTC)
        for seconds in (float(stamp) / 1000**finer for finer in range(4)):
            if _SECONDS[0] <= seconds < _SECONDS[1]:
                return datetime.fromtimestamp(seconds, UTC)
    return None


def _wire_of(request: Json, wires: Sequence[Wire]) -> Wire:
    """Messages read alike in all formats, which differ in where they keep the tools and the system prompt."""
    return max(wires, key=lambda wire: len(request.keys() & {*wire.system_keys, *wire.tool_keys})).for_request(request)


def _conversation(wire: Wire, request: Json) -> Conversation:
    if not (conversation := wire.conversation(request)).messages:
        read_messages(wire.history(request))  # A front goes on without a history that it cannot read. This says why.
    return conversation


def _replies_among(messages: Sequence[Message], wire: Wire, request: Json) -> list[LoggedReply]:
    replies = [LoggedReply(at, one) for at, one in enumerate(messages) if one.role == "assistant"]
    if not any(isinstance(item, dict) and item.get("type") == "function_call" for item in wire.history(request)):
        return replies
    # In Responses, the text and each call of one reply are items of their own.
    runs = ([reply for _, reply in run] for _, run in groupby(enumerate(replies), lambda pair: pair[1].at - pair[0]))
    return [LoggedReply(run[0].at, _joined([one.message for one in run])) for run in runs]


def _joined(parts: Sequence[Message]) -> Message:
    calls = tuple(call for part in parts for call in part.calls)
    return structs.replace(parts[-1], text="".join(part.text for part in parts), calls=calls)


def _choices(request: Json, response: Any, wires: Sequence[Wire]) -> tuple[Wire, list[Message], Any]:
    """The response may be a provider's, whole or streamed, or just the model's message or text. It comes back whole."""
    for wire in (one.for_request(request) for one in wires):
        if replies := _replies_in(wire, request, response):
            return wire, [structs.replace(one.message, finish_reason=one.finish) for one in replies], replies[0].payload
    wire = _wire_of(request, wires)
    if isinstance(response, dict) and response.get("error"):
        return wire, [], response
    if isinstance(response, str) and response.lstrip().startswith(("data:", "event:")):
        raise InputError("its response is a stream that broke off, or is in no known format")
    is_listed = isinstance(response, list) and all(isinstance(one, dict) and "role" in one for one in response)
    choices = [read_assistant(one) for one in (response if is_listed else [response])]
    if not (is_listed or isinstance(response, str) or any(one.text or one.calls for one in choices)):
        raise InputError("its response holds no message in a known format")
    return wire, choices, response


def _replies_in(wire: Wire, request: Json, response: Any) -> list[Reply]:
    """Empty unless the response is in this format."""
    if not isinstance(response, dict):
        with suppress(AttributeError, LookupError, TypeError, ValueError):
            events = response if isinstance(response, list) else wire.framing.events_in(response.encode())
            return replies_from(wire, request, events)
        return []
    if refused := wire.refused(response, request):
        return [refused]
    if not wire.is_reply(response):
        return []
    return [wire.read(one, request) for one in wire.split(response)]
