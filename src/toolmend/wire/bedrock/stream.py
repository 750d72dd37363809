"""ConverseStream events. Only a call's block, or that of a result or an image, has an event that opens it."""

from collections import defaultdict
from functools import reduce
from typing import Any

from toolmend.core.values import Json, text_of
from toolmend.wire.bedrock.blocks import call_in, citations_in, text_block
from toolmend.wire.bedrock.event_stream import is_exception
from toolmend.wire.reply import Reply, string, without
from toolmend.wire.streams import CALL, END, FREE, BlockStream, Flow, Piece, Reader


class _StreamedBlock:
    def __init__(self) -> None:
        self.start: Json = {}
        self.deltas: defaultdict[str, list[Any]] = defaultdict(list)
        self.is_open = True

    @property
    def is_text(self) -> bool:
        return not self.start and self.deltas.keys() <= {"text", "citation"}

    @property
    def flow(self) -> Piece:
        return CALL if call_in(self.start) is not None else FREE


class BedrockStream(BlockStream):
    def __init__(self, wire: Reader, body: Json) -> None:
        super().__init__(wire, body)
        self._has_begun = False
        self._blocks: defaultdict[int, _StreamedBlock] = defaultdict(_StreamedBlock)
        self._ending: Json = {}

    def say(self, text: str, payload: Json) -> list[Json]:
        events, index = self._start(), self._open_text()
        if index is None:
            events, index = events + self._stops(), self._next_index
        return self._sent([*events, _event("Delta", index, delta={"text": text})])

    def finish(self, reply: Reply, *, last: bool = True) -> list[Json]:
        payload, events = reply.payload, self._start()
        if (index := self._open_text()) is not None:
            events += [_event("Delta", index, delta={"citation": one}) for one in self._uncited(reply, citations_in)]
        events += self._stops()
        for index, part in enumerate(self._unsent(reply), self._next_index):
            events += _block_events(index, part.raw)
        stop = {key: payload[key] for key in ("stopReason", "additionalModelResponseFields") if key in payload}
        return [*events, {"messageStop": stop}, {"metadata": without(payload, "output", *stop)}]

    def _is_error(self, event: Json) -> bool:
        return is_exception(event)

    def _add(self, event: Json) -> Piece:
        ((kind, data),) = event.items()
        self._has_begun = True
        if kind in ("messageStop", "metadata"):
            self._ending |= without(data, "p")  # Padding, which hides the length of an event.
            if kind == "messageStop":
                self._end(data.get("stopReason"))
            return END
        if not kind.startswith("contentBlock"):
            return FREE
        block = self._blocks[self._place(data["contentBlockIndex"], opens=kind == "contentBlockStart")]
        block.start, block.is_open = data.get("start") or block.start, kind != "contentBlockStop"
        delta = data.get("delta") or {}
        for key, value in delta.items():
            block.deltas[key].append(value)
        if "toolUse" in delta and not block.start:
            raise ValueError("a call has no name")
        self.is_pinned |= "reasoningContent" in delta
        return Piece(Flow.FREE, string(delta["text"])) if "text" in delta else block.flow

    def _payload(self) -> Json:
        content = [self._whole(block) for block in self._blocks.values() if block.start or block.deltas]
        stop = self._standard_reason(any(call_in(block) is not None for block in content), "tool_use")
        return self._ending | {"output": {"message": {"role": "assistant", "content": content}}, "stopReason": stop}

    def _whole(self, block: _StreamedBlock) -> Json:
        deltas = dict(block.deltas)
        if use := block.start.get("toolUse"):
            return {"toolUse": use | {"input": self._arguments([one["input"] for one in deltas.get("toolUse", ())])}}
        if result := block.start.get("toolResult"):
            return {"toolResult": result | {"content": [one for some in deltas.get("toolResult", ()) for one in some]}}
        if image := block.start.get("image"):
            return {"image": reduce(dict.__or__, deltas.get("image", ()), image)}
        if thoughts := deltas.get("reasoningContent"):
            keys = dict.fromkeys(key for one in thoughts for key in one)
            whole = {key: "".join(one.get(key, "") for one in thoughts) for key in keys}
            return {
                "reasoningContent": whole if "redactedContent" in whole else {"reasoningText": {"text": ""} | whole}
            }
        return text_block("".join(deltas.get("text", ())), deltas.get("citation", []))

    def _open_text(self) -> int | None:
        index = max(self._blocks, default=None)
        return index if index is not None and self._blocks[index].is_open and self._blocks[index].is_text else None

    def _start(self) -> list[Json]:
        return [] if self._has_begun else [{"messageStart": {"role": "assistant"}}]

    def _stops(self) -> list[Json]:
        return [_event("Stop", index) for index, block in self._blocks.items() if block.is_open]


def _block_events(index: int, block: Json) -> list[Json]:
    ((kind, value),) = block.items()
    if kind == "reasoningContent":
        deltas = [{key: one} for key, one in (value.get("reasoningText") or value).items()]
        return [*(_event("Delta", index, delta={kind: one}) for one in deltas), _event("Stop", index)]
    streamed = {"toolUse": "input", "toolResult": "content"}.get(kind, "source")
    more = value.get(streamed)
    delta = more if kind == "toolResult" else {streamed: text_of(more) if kind == "toolUse" else more}
    start = _event("Start", index, start={kind: without(value, streamed)})
    return [start, _event("Delta", index, delta={kind: delta}), _event("Stop", index)]


def _event(step: str, index: int, **fields: Any) -> Json:
    return {f"contentBlock{step}": {"contentBlockIndex": index, **fields}}
