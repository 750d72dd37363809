"""Ollama's chunks: one JSON object a line, each in the shape of a whole reply. A call comes whole."""

from typing import Any

from toolmend.core.call import SentCall
from toolmend.core.values import Json
from toolmend.wire.codec import decode_exactly, encode
from toolmend.wire.framing import GARBLED, Framing
from toolmend.wire.reply import Part, Reply, Sort, has_call, message_of, string
from toolmend.wire.streams import Flow, Piece, Reader, Stream


def parts_of(message: Json) -> list[Part]:
    texts = (Sort.REASONING, "thinking"), (Sort.TEXT, "content")
    parts = [Part(sort, {key: text}, text) for sort, key in texts if (text := string(message.get(key)))]
    for raw in message.get("tool_calls") or ():
        function = raw["function"]
        arguments = {} if function.get("arguments") is None else function["arguments"]
        parts.append(Part(Sort.CALL, raw, "", SentCall(string(raw.get("id")), string(function.get("name")), arguments)))
    return parts


class JsonLines(Framing):
    media_type = "application/x-ndjson"

    def whole_events(self, data: bytearray, searched: int) -> list[bytes]:
        return bytes(data[: data.rfind(b"\n", searched) + 1]).splitlines(keepends=True)

    def data_of(self, raw: bytes) -> Any:
        if not raw.strip():
            return None
        return event if isinstance(event := decode_exactly(raw), dict) else GARBLED

    def frame(self, event: Json) -> bytes:
        return encode(event) + b"\n"


class OllamaStream(Stream):
    ordered = False

    def __init__(self, wire: Reader, body: Json) -> None:
        super().__init__(wire, body)
        self._parts: list[Part] = []

    def say(self, text: str, payload: Json) -> list[Json]:
        return self._sent([self._chunk({"content": text}, payload)])

    def finish(self, reply: Reply, *, last: bool = True) -> list[Json]:
        thought, sent = reply.message.reasoning, self.reply().message.reasoning
        rest: Json = {"thinking": thought[len(sent) :]} if thought != sent and thought.startswith(sent) else {}
        if calls := [part.raw for part in reply.parts if part.sort is Sort.CALL]:
            rest["tool_calls"] = calls
        end = reply.payload | {"message": {"role": "assistant", "content": ""}, "done": True}
        return [self._chunk(rest, reply.payload), end] if rest else [end]

    def _add(self, event: Json) -> Piece:
        self._head |= event
        self._parts += (parts := parts_of(event.get("message") or {}))
        text = "".join(part.text for part in parts if part.sort is Sort.TEXT)
        if event.get("done"):
            self._end(event.get("done_reason"))
            return Piece(Flow.END, text)
        return Piece(Flow.CALL if has_call(parts) else Flow.FREE, text)

    def _payload(self) -> Json:
        whole = message_of(self._parts)
        calls = [part.raw for part in self._parts if part.sort is Sort.CALL]
        more = {key: value for key, value in (("thinking", whole.reasoning), ("tool_calls", calls)) if value}
        message = {"role": "assistant", "content": whole.text} | more
        return self._head | {"message": message, "done_reason": self._reason}

    def _chunk(self, fields: Json, payload: Json) -> Json:
        head = {key: value for key, value in (payload | self._head).items() if key in ("model", "created_at")}
        return head | {"message": {"role": "assistant", "content": ""} | fields, "done": False}
