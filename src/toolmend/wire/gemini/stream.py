"""Gemini chunks, each of which has the shape of a whole response."""

from itertools import groupby

from toolmend.core.call import SentCall
from toolmend.core.values import Json
from toolmend.wire.reply import Part, Reply, Sort, string, without
from toolmend.wire.streams import END, FREE, Flow, Piece, Reader, Stream


def candidate_of(payload: Json) -> Json:
    candidates = payload.get("candidates")
    return candidates[0] if candidates else {}


def parts_in(payload: Json) -> list[Json]:
    return (candidate_of(payload).get("content") or {}).get("parts") or []


def part_of(raw: Json) -> Part:
    # The SDK reads either spelling, and some gateways write the second.
    if (call := raw.get("functionCall", raw.get("function_call"))) is not None:
        arguments = {} if call.get("args") is None else call["args"]
        return Part(Sort.CALL, raw, "", SentCall(string(call.get("id")), string(call.get("name")), arguments))
    text = string(raw.get("text"))
    if raw.get("thought") or ("thoughtSignature" in raw and not text and raw.keys() <= {"text", "thoughtSignature"}):
        return Part(Sort.REASONING, raw, text)
    return Part(Sort.TEXT if "text" in raw else Sort.OTHER, raw, text)


class GeminiStream(Stream):
    ordered = False

    def __init__(self, wire: Reader, body: Json) -> None:
        super().__init__(wire, body)
        self._candidate: Json = {}
        self._parts: list[Json] = []

    def say(self, text: str, payload: Json) -> list[Json]:
        return self._sent([self._chunk([{"text": text}], {}, payload)])

    def finish(self, reply: Reply, *, last: bool = True) -> list[Json]:
        parts = [part.raw for part in self._unsent(reply)] or [{"text": ""}]
        chunk = self._chunk(parts, candidate_of(reply.payload), reply.payload)
        return [without(reply.payload, *["usageMetadata"] * (not last)) | chunk]

    def _add(self, event: Json) -> Piece:
        self._head |= event
        candidate = candidate_of(event)
        self._candidate |= candidate
        if not candidate:
            # A prompt that is blocked gets no candidate.
            self.complete |= bool((event.get("promptFeedback") or {}).get("blockReason"))
            return END if self.complete else FREE
        self._parts += (raws := parts_in(event))
        parts = [part_of(raw) for raw in raws]
        text = "".join(part.text for part in parts if part.sort is Sort.TEXT)
        if reason := candidate.get("finishReason"):
            self._end(reason)
            return Piece(Flow.END, text)
        return Piece(Flow.CALL if any(part.sort is Sort.CALL for part in parts) else Flow.FREE, text)

    def _payload(self) -> Json:
        parts: list[Json] = []
        for is_plain, group in groupby(self._parts, lambda raw: raw.keys() == {"text"}):
            run = list(group)
            parts += [{"text": "".join(string(raw["text"]) for raw in run)}] if is_plain else run
        candidate = self._candidate | {"content": {"role": "model", "parts": parts}}
        candidate |= {"finishReason": self._reason} if self._reason else {}
        return self._head | {"candidates": [candidate] if self._candidate else []}

    def _chunk(self, parts: list[Json], candidate: Json, payload: Json) -> Json:
        head = {key: value for key, value in (payload | self._head).items() if key in ("modelVersion", "responseId")}
        return head | {"candidates": [candidate | {"content": {"role": "model", "parts": parts}, "index": self.index}]}
