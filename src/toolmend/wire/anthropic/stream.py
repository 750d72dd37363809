"""Anthropic Messages events."""

from typing import Any

from toolmend.core.values import Json, text_of
from toolmend.wire.reply import Reply, string, without
from toolmend.wire.streams import CALL, END, FREE, OPENING, BlockStream, Flow, Piece, Reader

_STREAMED = {"text_delta": "text", "thinking_delta": "thinking", "input_json_delta": "partial_json"}
_OPENING = ("id", "type", "role", "model", "content", "usage")
_ENDING = ("stop_reason", "stop_sequence", "stop_details", "container")


class AnthropicStream(BlockStream):
    def __init__(self, wire: Reader, body: Json) -> None:
        super().__init__(wire, body)
        self._blocks: dict[Any, Json] = {}
        self._pieces: dict[Any, list[str]] = {}
        self._open: set[Any] = set()

    def say(self, text: str, payload: Json) -> list[Json]:
        events, index = self._start(payload), self._next_index - 1
        if not self._is_in_text:
            index += 1
            events += [*self._stops(), _event("start", index, content_block={"type": "text", "text": ""})]
        return self._sent([*events, _event("delta", index, delta={"type": "text_delta", "text": text})])

    def finish(self, reply: Reply, *, last: bool = True) -> list[Json]:
        payload = reply.payload
        events = self._start(payload)
        for citation in self._uncited(reply, _citations_in) if self._is_in_text else ():
            events.append(
                _event("delta", self._next_index - 1, delta={"type": "citations_delta", "citation": citation})
            )
        events += self._stops()
        for index, part in enumerate(self._unsent(reply), self._next_index):
            events += _block_events(index, part.raw)
        ending = {"stop_sequence": None} | {key: payload[key] for key in _ENDING if key in payload}
        usage = {"output_tokens": 0} | (payload.get("usage") or {})
        late = without(payload, *_ENDING, *_OPENING)
        late = {key: value for key, value in late.items() if value != self._head.get(key)}
        return [*events, late | {"type": "message_delta", "delta": ending, "usage": usage}, {"type": "message_stop"}]

    def _add(self, event: Json) -> Piece:
        kind = string(event.get("type"))
        is_of_block = kind.startswith("content_block_")
        index = self._place(event.get("index") or 0, opens=kind.endswith("_start")) if is_of_block else None
        if kind == "content_block_delta":
            return self._add_delta(index, event["delta"])
        if kind == "content_block_start":
            block = self._blocks[index] = dict(event["content_block"])
            self._pieces[index] = []
            self._open.add(index)
            self.is_pinned |= block.get("type") in ("thinking", "redacted_thinking")
            if block.get("type") == "text":
                return Piece(Flow.FREE, block["text"]) if block.get("text") else OPENING
            return CALL if block.get("type") == "tool_use" else FREE
        if kind == "content_block_stop":
            self._open.discard(index)
        elif kind == "message_start":
            self._head = event["message"]
            for at, block in enumerate(self._head.get("content") or ()):
                self._blocks[self._place(at, opens=True)], self._pieces[at] = dict(block), []
            # Calls that the model's own code makes come whole, in the first event.
            self.is_pinned = bool(self._blocks)
            return CALL if self._blocks else FREE
        elif kind == "message_delta":
            # These counts are totals so far, not increments.
            counts = {key: value for key, value in (event.get("usage") or {}).items() if value is not None}
            usage = (self._head.get("usage") or {}) | counts
            self._head = self._head | without(event, "type", "delta") | event["delta"] | {"usage": usage}
            if reason := self._head.get("stop_reason"):
                self._end(reason)
            return END
        elif kind == "message_stop":
            self._end(self._reason or self._head.get("stop_reason"))
            return END
        return FREE

    def _add_delta(self, index: Any, delta: Json) -> Piece:
        block, kind = self._blocks[index], delta.get("type")
        if kind in _STREAMED:
            self._pieces[index].append(piece := string(delta.get(_STREAMED[kind])))
            if kind == "text_delta":
                return Piece(Flow.FREE, piece)
        elif kind == "citations_delta":
            block["citations"] = [*(block.get("citations") or ()), delta["citation"]]
        else:
            block |= without(delta, "type")
        return CALL if block.get("type") == "tool_use" else FREE

    def _payload(self) -> Json:
        content = [self._whole(block, self._pieces[at]) for at, block in self._blocks.items()]
        has_call = self._reason != "pause_turn" and any(block.get("type") == "tool_use" for block in content)
        return self._head | {"content": content, "stop_reason": self._standard_reason(has_call, "tool_use")}

    def _whole(self, block: Json, pieces: list[str]) -> Json:
        if (kind := block.get("type")) in ("text", "thinking"):
            return block | {kind: string(block.get(kind)) + "".join(pieces)}
        if any(pieces):
            return block | {"input": self._arguments(pieces)}
        return {"input": {}} | block if kind == "tool_use" else block

    @property
    def _is_in_text(self) -> bool:
        index = self._next_index - 1
        return index in self._open and self._blocks[index].get("type") == "text"

    def _start(self, payload: Json) -> list[Json]:
        usage = {"input_tokens": 0, "output_tokens": 0} | (payload.get("usage") or {})
        message: Json = payload | {"content": [], "stop_reason": None, "usage": usage}
        return [] if self._head else [{"type": "message_start", "message": message}]

    def _stops(self) -> list[Json]:
        return [_event("stop", index) for index in sorted(self._open)]


def _citations_in(block: Json) -> list[Json]:
    return block["citations"] if isinstance(block.get("citations"), list) else []


def _block_events(index: int, block: Json) -> list[Json]:
    deltas = []
    if "input" in block:
        deltas = [{"type": "input_json_delta", "partial_json": text_of(block["input"])}]
        block = block | {"input": {}}
    elif block.get("type") == "thinking":
        deltas = [{"type": f"{key}_delta", key: block.get(key, "")} for key in ("thinking", "signature")]
        block = block | {"thinking": "", "signature": ""}
    middle = [_event("delta", index, delta=delta) for delta in deltas]
    return [_event("start", index, content_block=block), *middle, _event("stop", index)]


def _event(step: str, index: int, **fields: Any) -> Json:
    return {"type": f"content_block_{step}", "index": index, **fields}
