"""OpenAI Responses."""

from collections.abc import Collection, Container, Sequence
from typing import Any

from msgspec import structs

from toolmend.core.call import SentCall
from toolmend.core.values import Json, text_of
from toolmend.wire.base import Wire, reached
from toolmend.wire.reply import Part, Reply, Result, Sort, derived_id, string, without
from toolmend.wire.requests import redefined
from toolmend.wire.streams.responses import ResponsesStream, message_item, part_of


class Responses(Wire):
    form = "responses"
    history_key = "input"
    system_keys = ("instructions",)
    hidden_history_keys = ("previous_response_id", "conversation", "prompt")

    def said(self, role: str, text: str) -> Json:
        return {"type": "message", "role": role, "content": text}  # llama.cpp needs the type.

    def tools(self, body: Json) -> tuple[Any, Collection[str]]:
        items = [item for item in self.history(body) if type(item) is dict and "tools" in item]
        later = [tool for item in items if _adds_tools(item) for tool in item["tools"]]
        return redefined(body.get("tools"), later) if later else body.get("tools"), ()

    def has_unlisted_tools(self, body: Json) -> bool:
        entries = (one for one in (*(body.get("tools") or ()), *self.history(body)) if isinstance(one, dict))
        is_hidden = any(map(body.get, self.hidden_history_keys))
        return bool(body.get("prompt")) or (is_hidden and any(map(_adds_tools, entries)))

    def is_out_of_reach(self, body: Json) -> bool:
        return bool(body.get("background") and body.get("tools") and not body.get("stream"))

    def keeps_input(self, body: Json) -> bool:
        return bool(body.get("conversation"))

    def corrected(self, body: Json, reply: Reply, replay: Reply, results: Sequence[Result]) -> Json:
        if self.keeps_input(body):
            known = {call.id for call in reply.message.calls}
            return body | {"input": [*calls_besides(replay, known), *outputs(reply, results)]}
        items = self.items(replay)
        if body.get("store") is False and any(_is_on_server(item) for item in items):
            # Nothing was stored, so an id that leads to such reasoning would lead nowhere.
            items = [without(item, "id") for item in items if item.get("type") != "reasoning"]
        return self.extended(body, [*items, *outputs(replay, results)])

    def addressed(self, mended: Reply, sent: Reply, body: Json) -> Reply:
        groups: dict[str, set[str]] = {}
        for tool in self.tools(body)[0] or ():
            space = string(tool.get("name")) if tool.get("type") == "namespace" else ""
            groups.setdefault(space, set()).update(one.get("name") for one in tool.get("tools") or [tool])
        written, parts = {call.id: call.name for call in sent.message.calls}, list(mended.parts)
        for at, part in enumerate(parts):
            # A namespace that exists is the model's choice, and another one's tool may be another action.
            if part.sort is Sort.CALL and (part.raw.get("namespace") or None) not in groups:
                homes = [space for space, names in groups.items() if part.call.name in names]
                homes = [space for space in homes if space and f"{space}." in written.get(part.call.id, "")] or homes
                if len(homes) == 1 and homes[0]:
                    parts[at] = structs.replace(part, raw=part.raw | {"namespace": homes[0]})
        return self._assembled(mended, parts)

    def allowed(self, body: Json) -> list[str] | None:
        if (body.get("prompt_cache_options") or {}).get("prewarm"):
            return []  # It asks for no reply, and a yes must wait for the request after it.
        choice = body.get("tool_choice")
        if not isinstance(choice, dict):
            return [] if choice == "none" else None
        return [string(one.get("name")) for one in choice.get("tools") or [choice]]

    def is_structured(self, body: Json) -> bool:
        return bool(((body.get("text") or {}).get("format") or {}).get("type", "text") != "text")

    def results(self, results: Sequence[Result]) -> list[Json]:
        return [{"type": "function_call_output", "call_id": one.id, "output": one.text} for one in results]

    def items(self, reply: Reply) -> list[Json]:
        items = [part.raw for part in reply.parts]
        while items and items[-1].get("type") == "reasoning":
            items.pop()  # The server refuses reasoning that nothing follows.
        return items

    def stream(self, body: Json) -> ResponsesStream:
        return ResponsesStream(self, body)

    def error(self, status: int, code: str, message: str) -> Json:
        # An error event has these fields at the top, but the SDK raises only for `error`.
        fields = {"code": code, "message": message, "param": None}
        return {"type": "error", **fields, "error": {"type": "toolmend_error", **fields}}

    def _user_text(self, text: str) -> Json:
        return {"type": "input_text", "text": text}

    def _parts(self, payload: Json) -> list[Part]:
        return [part_of(item) for item in payload.get("output") or ()]

    def _finish(self, payload: Json, body: Json) -> str | None:
        if reached(payload.get("usage"), "output_tokens", body.get("max_output_tokens")):
            return "incomplete"
        statuses = {payload.get("status"), *(part.raw.get("status") for part in self._parts(payload) if part.call.name)}
        return "completed" if statuses.isdisjoint({"incomplete", "failed", "cancelled"}) else "incomplete"

    def _with_parts(self, payload: Json, parts: list[Part]) -> Json:
        # `output_text` is a copy that some servers add.
        new = without(payload, "output_text") | {"output": [part.raw for part in parts]}
        if any(part.sort is Sort.CALL for part in self._parts(payload)) and payload.get("status") == "incomplete":
            return new | {"status": "completed", "incomplete_details": None}
        return new

    def _text(self, text: str, like: Json | None, payload: Json) -> Json:
        new = message_item(text, payload.get("id"))
        return like | {"content": new["content"]} if like else new

    def _call(self, call: SentCall, like: Json | None) -> Json:
        raw = like or {"type": "function_call", "id": f"fc_{derived_id(call.id)}", "status": "completed"}
        field = "input" if raw["type"] == "custom_tool_call" else "arguments"
        return raw | {"call_id": call.id, "name": call.name, field: text_of(call.arguments)}

    def invented(self, body: Json, model: str, seed: str, created: int, calls: Sequence[Json] = ()) -> Reply:
        unbound = [self._unbound(part_of(raw), None).raw for raw in calls]
        return super().invented(body, model, seed, created, unbound)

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
        new = inherited or f"{old.partition('_')[0]}_{derived_id(old, part.call.id)}"
        return structs.replace(part, raw=part.raw | {"id": new})


def _adds_tools(entry: Json) -> bool:
    """A search that the server runs finds only tools that are listed."""
    return entry.get("type") == "additional_tools" or entry.get("execution") == "client"


def _is_on_server(item: Json) -> bool:
    return item.get("type") == "reasoning" and not item.get("encrypted_content") and not item.get("content")


def calls_besides(reply: Reply, known: Container[str]) -> list[Json]:
    """As input for a server that holds only the calls with the `known` ids."""
    return [without(part.raw, "id") for part in reply.parts if part.sort is Sort.CALL and part.call.id not in known]


def outputs(reply: Reply, results: Sequence[Result]) -> list[Json]:
    """Each of the type that its call in `reply` needs."""
    kinds = {part.call.id: part.raw["type"] for part in reply.parts if part.sort is Sort.CALL}
    return [
        {"type": f"{kinds.get(one.id, 'function_call')}_output", "call_id": one.id, "output": one.text}
        for one in results
    ]
