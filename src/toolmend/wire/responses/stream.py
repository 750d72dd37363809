"""Responses events. The last one repeats the whole response, so it has to agree with all that was sent."""

from itertools import takewhile
from typing import Any

from toolmend.core.call import SentCall
from toolmend.core.values import Json, text_of
from toolmend.wire.reply import Part, Reply, Sort, string
from toolmend.wire.responses.items import CALLS, is_own, message_item, output_text, part_of
from toolmend.wire.streams import CALL, END, FREE, OPENING, Flow, Piece, Reader, Stream

_CALL_EVENTS = {"function_call": "function_call_arguments", "custom_tool_call": "custom_tool_call_input"}
_CALL_STEPS = tuple(f"response.{step}." for step in _CALL_EVENTS.values())
_ENDS = ("response.completed", "response.incomplete")


class ResponsesStream(Stream):
    def __init__(self, wire: Reader, body: Json) -> None:
        super().__init__(wire, body)
        self._items: list[Json] = []
        self._open: dict[Any, int] = {}
        self._closed_parts: list[Json] = []
        self._text: list[str] | None = None
        """Of the latest message's open part."""
        self._annotations = 0
        """How many that part has had."""
        self._pieces: dict[Any, list[str]] = {}
        """Of each call's arguments."""
        self._sequence = -1

    def say(self, text: str, payload: Json) -> list[Json]:
        events = self._start(payload) + self._program_ends(payload)
        if self._text is None:
            events += self._close([])
            item = message_item("", self._head.get("id"), len(self._items)) | {"status": "in_progress"}
            events.append(self._event("output_item.added", output_index=len(self._items), item=item | {"content": []}))
            events.append(self._event("content_part.added", **self._text_place(), part=output_text("")))
        return [*events, self._event("output_text.delta", **self._text_place(), delta=text, logprobs=[])]

    def finish(self, reply: Reply, *, last: bool = True) -> list[Json]:
        unsent = self._unsent(reply)
        events = self._start(reply.payload) + self._close(reply.parts)
        for part in unsent:
            events += self._item_events(part.raw)
        response = reply.payload | {"id": self._head.get("id"), "output": list(self._items)}
        ending = "incomplete" if response.get("status") == "incomplete" else "completed"
        return [*events, self._event(ending, response=response)]

    def _add(self, event: Json) -> Piece:
        kind = string(event.get("type"))
        self._sequence = number if type(number := event.get("sequence_number")) is int else self._sequence + 1
        if kind == "response.output_text.delta":
            if self._text is None:
                self._text = []
            self._text.append(text := string(event.get("delta")))
            return Piece(Flow.FREE, text)
        if kind.startswith("response.output_item.") and (item := event.get("item")):
            return self._add_item(item, done=kind.endswith(".done"))
        if kind == "response.content_part.added" and event["part"].get("type") == "output_text":
            self._text, self._annotations = [], 0
            return OPENING
        self._annotations += kind == "response.output_text.annotation.added"
        if kind == "response.content_part.done" and event["part"].get("type") != "reasoning_text":
            self._closed_parts.append(event["part"])
            self._text = None
        elif response := event.get("response"):
            self._head = response
            if kind == "response.failed":
                output = [item for item in response.get("output") or () if not _is_for_application(item)]
                self.error = event | {"response": response | {"output": output}}
            if kind in _ENDS:
                self._end("incomplete" if kind == "response.incomplete" else response.get("status") or "completed")
                self._head = response | {"status": self._reason}
            self.irregular |= self.complete and not self._agrees_with_its_end()
            return END if self.complete or self.error else FREE
        if not kind.startswith(_CALL_STEPS):
            return FREE
        if kind.endswith(".delta"):
            self._pieces.setdefault(event.get("item_id"), []).append(string(event.get("delta")))
        return CALL

    def _agrees_with_its_end(self) -> bool:
        """The last event is what is reviewed, and applications also act on the items and pieces before it."""
        calls = _calls_in(self._payload()["output"])
        written = {"", *(text_of(call.arguments) for call in calls)}
        return _calls_in(self._items) == calls and all("".join(one) in written for one in self._pieces.values())

    def _add_item(self, item: Json, *, done: bool) -> Piece:
        # llama.cpp sends no `output_index`, and no `id` for a call.
        key = item.get("id") or item.get("call_id")
        if done and key in self._open:
            self._items[self._open.pop(key)] = item
        else:
            self._open |= {} if done else {key: len(self._items)}
            self._items.append(item)
        self.is_pinned |= item.get("type") == "reasoning"
        if item.get("type") == "message":
            self._text, self._closed_parts = None, []
            return FREE if done else OPENING
        return CALL if _is_for_application(item) else FREE

    def _payload(self) -> Json:
        listed = self.complete and self._head.get("output")
        return self._head if listed else self._head | {"output": self._items}

    def _start(self, payload: Json) -> list[Json]:
        response: Json = payload | {"status": "in_progress", "output": [], "usage": None}
        return [] if self._head else [self._event(step, response=response) for step in ("created", "in_progress")]

    def _program_ends(self, payload: Json) -> list[Json]:
        """Those that we wrote go before the rest of the text, since a question has to be the reply's last word."""
        if not any(item.get("type") == "program_output" and is_own(item) for item in payload.get("output") or ()):
            return []
        reply = self._wire.read(payload, self._body)
        hosted = list(takewhile(lambda part: part.sort is Sort.OTHER, self._unsent(reply)))
        events = self._close(reply.parts) if hosted else []
        return events + [event for part in hosted for event in self._item_events(part.raw)]

    def _close(self, parts: list[Part]) -> list[Json]:
        """End the open items: a message as far as it was sent, and others as `parts` have them."""
        events = []
        if self._text is not None:
            place, text = self._text_place(), "".join(self._text)
            cited = output_text(text, [part.raw for part in parts if part.sort is Sort.TEXT])
            for at, one in list(enumerate(cited["annotations"]))[self._annotations :]:
                events.append(self._event("output_text.annotation.added", **place, annotation_index=at, annotation=one))
            events.append(self._event("output_text.done", **place, text=text, logprobs=[]))
            events.append(self._event("content_part.done", **place, part=cited))
        whole = {part.raw.get("id"): part.raw for part in parts}
        for key, index in list(self._open.items()):
            item = self._items[index]
            if item.get("type") == "message":
                item = item | {"status": "completed", "content": self._closed_parts}
            else:
                item = whole.get(key, item)
            events.append(self._event("output_item.done", output_index=index, item=item))
        return events

    def _item_events(self, item: Json) -> list[Json]:
        index, kind = len(self._items), string(item.get("type"))
        if kind not in CALLS:
            return [self._event(f"output_item.{step}", output_index=index, item=item) for step in ("added", "done")]
        field, step = CALLS[kind], _CALL_EVENTS[kind]
        place = {"output_index": index, "item_id": item.get("id") or item.get("call_id")}
        return [
            self._event("output_item.added", output_index=index, item=item | {field: "", "status": "in_progress"}),
            self._event(f"{step}.delta", **place, delta=item.get(field)),
            self._event(f"{step}.done", **place, name=item.get("name"), **{field: item.get(field)}),
            self._event("output_item.done", output_index=index, item=item),
        ]

    def _text_place(self) -> Json:
        index = max((at for at, item in enumerate(self._items) if item.get("type") == "message"), default=0)
        item_id = self._items[index].get("id") if self._items else None
        return {"item_id": item_id, "output_index": index, "content_index": len(self._closed_parts)}

    def _event(self, kind: str, /, **fields: Any) -> Json:
        return self._sent([{"type": f"response.{kind}", "sequence_number": self._sequence + 1, **fields}])[0]


def _calls_in(items: list[Json]) -> list[SentCall]:
    return [part_of(item).call for item in items if item.get("type") in CALLS]


def _is_for_application(item: Json) -> bool:
    return part_of(item).sort in (Sort.CALL, Sort.ACTION)
