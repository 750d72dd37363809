"""OpenAI Responses."""

from collections.abc import Collection, Container, Sequence
from typing import Any

from msgspec import structs

from toolmend.core.call import SentCall
from toolmend.core.conversation import Message
from toolmend.core.values import Json, text_of
from toolmend.schema.toolset import Offer
from toolmend.wire.base import Wire, reached_cap
from toolmend.wire.chat.quirks import error_type
from toolmend.wire.chat.strict import OpenAISubset
from toolmend.wire.reply import Part, Reply, Result, Sort, has_call, message_of, string, without
from toolmend.wire.requests import OnServer, redefined
from toolmend.wire.responses.history import HISTORY
from toolmend.wire.responses.items import CALLS, message_item, output_for, output_text, own_id, part_of
from toolmend.wire.responses.namespaces import Namespaces, qualified
from toolmend.wire.responses.stream import ResponsesStream
from toolmend.wording.history import SET_ASIDE

_BROKEN = ("incomplete", "failed", "cancelled")
_NO_VALUES = {"arguments": "{}", "input": ""}


class ResponsesWire(Wire):
    form = "responses"
    path_endings = ("/responses",)
    replyless_endings = ("/responses/input_tokens", "/responses/compact")
    shape = HISTORY
    stream_type = ResponsesStream
    subset = OpenAISubset()
    history_key = "input"
    system_keys = ("instructions",)
    hidden_history_keys = ("previous_response_id", "conversation", "prompt")
    reply_keys = ("output",)

    # Requests

    def tools(self, body: Json) -> tuple[Any, Collection[str]]:
        items = [item for item in self.history(body) if type(item) is dict and "tools" in item]
        later = [tool for item in items if _adds_tools(item) for tool in item["tools"]]
        return redefined(body.get("tools"), later) if later else body.get("tools"), ()

    def tool_sources(self, listed: Any) -> Any:
        return spaces.sources() if (spaces := Namespaces(listed)).qualified else listed

    def allowed(self, body: Json) -> list[str] | None:
        if (body.get("prompt_cache_options") or {}).get("prewarm"):
            return []  # It asks for no reply, and a yes must wait for the request after it.
        choice = body.get("tool_choice")
        if not isinstance(choice, dict):
            return [] if choice == "none" else None
        chosen, spaces = choice.get("tools") or [choice], Namespaces(self.tools(body)[0])
        names = [string(spaces.known_as(one)) for one in chosen]
        names += [known for known, (_, name) in spaces.qualified.items() if name in names]
        if any(one.get("type") == "programmatic_tool_calling" for one in chosen):
            members = (one for tool in self.tools(body)[0] or () for one in tool.get("tools") or [tool])
            names += [one["name"] for one in members if "programmatic" in (one.get("allowed_callers") or ())]
        return names

    def requires_call(self, body: Json) -> bool:
        choice = body.get("tool_choice")
        if isinstance(choice, dict):
            return choice.get("mode") == "required" or choice.get("type") in ("function", "custom")
        return bool(choice == "required")

    def is_structured(self, body: Json) -> bool:
        return bool(((body.get("text") or {}).get("format") or {}).get("type", "text") != "text")

    def has_unlisted_tools(self, body: Json) -> bool:
        entries = (one for one in (*(body.get("tools") or ()), *self.history(body)) if isinstance(one, dict))
        is_hidden = any(map(body.get, self.hidden_history_keys))
        return bool(body.get("prompt")) or (is_hidden and any(map(_adds_tools, entries)))

    def is_out_of_reach(self, body: Json) -> bool:
        return bool(body.get("background") and body.get("tools") and not body.get("stream"))

    def on_server(self, body: Json) -> OnServer:
        named = body.get("conversation")
        conversation = named.get("id") if isinstance(named, dict) else named
        return OnServer(conversation, body.get("previous_response_id"), body.get("store") is not False)

    def with_previous(self, body: Json, previous: str | None) -> Json:
        return body | {"previous_response_id": previous} if previous else without(body, "previous_response_id")

    def keeps_input(self, body: Json) -> bool:
        return bool(body.get("conversation"))

    def said(self, role: str, text: str) -> Json:
        return {"type": "message", "role": role, "content": text}  # llama.cpp needs the type.

    def results(self, results: Sequence[Result]) -> list[Json]:
        return [{"type": "function_call_output", "call_id": one.id, "output": one.text} for one in results]

    def failure_of(self, call: Json, text: str) -> Json:
        return output_for(call, text)

    def _messages(self, items: list[Any], body: Json) -> list[Message]:
        if any(type(item) is dict and item.get("namespace") for item in items):
            known_as = Namespaces(self.tools(body)[0]).known_as
            items = [
                one | {"name": known_as(one)} if type(one) is dict and "namespace" in one else one for one in items
            ]
        return super()._messages(items, body)

    def _definition(self, offer: Offer) -> Json:
        return {"type": "function", **offer.definition("parameters"), "strict": False}

    def _plain_fields(self, body: Json, model: str, max_tokens: int) -> Json:
        return {"max_output_tokens": max_tokens, "store": False}

    def _text_block(self, text: str) -> Json:
        return {"type": "input_text", "text": text}

    # Replies

    def read(self, payload: Json, body: Json) -> Reply:
        reply = super().read(payload, body)
        if not any(part.raw.get("namespace") for part in reply.parts):
            return reply
        known_as = Namespaces(self.tools(body)[0]).known_as
        parts = [
            structs.replace(part, call=structs.replace(part.call, name=string(known_as(part.raw))))
            for part in reply.parts
        ]
        return structs.replace(reply, parts=parts, message=message_of(parts))

    def refusal(self, reply: Reply) -> str:
        entries = (entry for part in reply.parts if part.sort is Sort.TEXT for entry in part.raw.get("content") or ())
        return "".join(string(entry.get("refusal")) for entry in entries)

    def corrected(self, body: Json, reply: Reply, replay: Reply, results: Sequence[Result]) -> Json:
        if self.keeps_input(body):
            known = {call.id for call in reply.message.calls}
            return body | {"input": [*_calls_besides(replay, known), *self.results_for(reply, results)]}
        items = self.items(replay)
        if body.get("store") is False and any(_is_on_server(item) for item in items):
            # Nothing was stored, so an id that leads to such reasoning would lead nowhere.
            items = [without(item, "id") for item in items if item.get("type") != "reasoning"]
        return self.extended(body, [*items, *self.results_for(replay, results)])

    def results_for(self, reply: Reply, results: Sequence[Result]) -> list[Json]:
        # Each has the type that its call needs, and names the program that made that call, if one did.
        calls = {part.call.id: part.raw for part in reply.parts if part.sort is Sort.CALL}
        return [
            output_for(calls.get(one.id, {"type": "function_call", "call_id": one.id}), one.text) for one in results
        ]

    def stand_ins(self, reply: Reply, known: Container[str]) -> list[Json]:
        return [{key: _NO_VALUES.get(key, value) for key, value in raw.items()} for raw in _calls_besides(reply, known)]

    def redrafted(self, body: Json, reply: Reply, note: str) -> Json:
        if not self.keeps_input(body):
            return super().redrafted(body, reply, note)
        # The conversation on the server holds the request and the calls already.
        closing = self.results_for(reply, [Result(call.id, call.name, SET_ASIDE) for call in reply.message.calls])
        return body | {"input": [*closing, self.said("user", note)]}

    def addressed(self, mended: Reply, body: Json) -> Reply:
        spaces = Namespaces(self.tools(body)[0])
        parts = list(mended.parts)
        for at, part in enumerate(parts):
            if part.call.name in spaces.qualified:
                space, name = spaces.qualified[part.call.name]
                parts[at] = structs.replace(part, raw=part.raw | {"namespace": space, "name": name})
            elif part.sort is Sort.CALL and (home := spaces.lacked_by(part.raw)):
                parts[at] = structs.replace(part, raw=part.raw | {"namespace": home})
        return self._assembled(mended, parts)

    def grafted(self, first: Reply, *later: Reply) -> Reply:
        if first.message.text and not later[-1].message.text:
            # The reasoning is tied to the message after it, which is gone, so no call may take over an id beside it.
            first = structs.replace(first, parts=[part for part in first.parts if part.sort is not Sort.CALL])
        return super().grafted(first, *later)

    def invented(self, body: Json, model: str, seed: str, created: int, calls: Sequence[Json] = ()) -> Reply:
        unbound = [self._unbound(part_of(raw), None).raw for raw in calls]
        return super().invented(body, model, seed, created, unbound)

    def item_for(self, call: SentCall) -> Json:
        return without(self._call(call, None), "id", "status")

    def items(self, reply: Reply) -> list[Json]:
        items = [part.raw for part in reply.parts]
        while items and items[-1].get("type") == "reasoning":
            items.pop()  # The server refuses reasoning that nothing follows.
        return items

    def error(self, status: int, code: str, message: str, *, final: bool = False) -> Json:
        # An error event has these fields at the top, but the SDK raises only for `error`. Vercel wants the number.
        fields = {"code": code, "message": message, "param": None}
        return {"type": "error", "sequence_number": 0, **fields, "error": {"type": error_type(final), **fields}}

    def _parts(self, payload: Json) -> list[Part]:
        return [part_of(item) for item in payload.get("output") or ()]

    def _finish(self, payload: Json, body: Json) -> str | None:
        if reached_cap(payload.get("usage"), "output_tokens", body.get("max_output_tokens")):
            return "incomplete"
        calls = (item for item in payload.get("output") or () if item.get("type") in CALLS)
        if (status := string(payload.get("status"))) != "completed":
            return status or None
        return "incomplete" if any(call.get("status") in _BROKEN for call in calls) else status

    def _with_parts(self, payload: Json, parts: list[Part]) -> Json:
        # `output_text` is a copy that some servers add.
        new = without(payload, "output_text") | {"output": [part.raw for part in parts]}
        # What was cut has gone, and our own words end the reply.
        if has_call(self._parts(payload)) and not has_call(parts) and payload.get("status") == "incomplete":
            return new | {"status": "completed", "incomplete_details": None}
        return new

    def _text(self, text: str, like: Json | None, payload: Json) -> Json:
        return like | {"content": [output_text(text, [like])]} if like else message_item(text, payload.get("id"))

    def _call(self, call: SentCall, like: Json | None) -> Json:
        raw = like or {"type": "function_call", "id": own_id("fc", call.id), "status": "completed"}
        is_qualified = call.name == qualified(string(raw.get("namespace")), string(raw.get("name")))
        name = raw["name"] if is_qualified else call.name
        return raw | {"call_id": call.id, "name": name, CALLS[raw["type"]]: text_of(call.arguments)}

    def _program_of(self, raw: Json) -> str | None:
        return raw.get("call_id") if raw.get("type") == "program_output" else (raw.get("caller") or {}).get("caller_id")

    def _program_failure(self, program: str) -> Json:
        head = {"type": "program_output", "id": own_id("cmo", program), "call_id": program}
        return head | {"result": SET_ASIDE, "status": "incomplete"}

    def _blank(self, body: Json, model: str, unique: str, created: int) -> Json:
        details = {"input_tokens_details": {"cached_tokens": 0}, "output_tokens_details": {"reasoning_tokens": 0}}
        echoed = {"tools": [], "tool_choice": "auto", "parallel_tool_calls": True, "previous_response_id": None}
        return {
            "id": f"resp_{unique}",
            "object": "response",
            "created_at": created,
            "model": model,
            "status": "completed",
            "output": [],
            "usage": {"input_tokens": 0, "output_tokens": 0, "total_tokens": 0, **details},
        } | {key: body.get(key, default) for key, default in echoed.items()}

    def _unbound(self, part: Part, origin: Part | None) -> Part:
        # The server pairs an item with the reasoning before it by the item's id.
        old = string(part.raw.get("id"))
        if not old or part.sort not in (Sort.CALL, Sort.TEXT):
            return part
        inherited = origin and origin.raw.get("type") == part.raw.get("type") and origin.raw.get("id")
        new = inherited or own_id(old.partition("_")[0], old, part.call.id)
        return structs.replace(part, raw=part.raw | {"id": new})


def _adds_tools(entry: Json) -> bool:
    """A search that the server runs finds only tools that are listed."""
    return entry.get("type") == "additional_tools" or entry.get("execution") == "client"


def _is_on_server(item: Json) -> bool:
    return item.get("type") == "reasoning" and not item.get("encrypted_content") and not item.get("content")


def _calls_besides(reply: Reply, known: Container[str]) -> list[Json]:
    """As input for a server that holds only the calls with the `known` ids."""
    return [without(part.raw, "id") for part in reply.parts if part.sort is Sort.CALL and part.call.id not in known]
