"""Responses requests."""

from collections.abc import Collection, Sequence
from typing import Any

from toolmend.core.conversation import Message
from toolmend.core.values import Json
from toolmend.wire.chat.strict import OpenAISubset
from toolmend.wire.reply import Result, string
from toolmend.wire.requests import Requests, redefined
from toolmend.wire.responses.namespaces import Namespaces


class ResponsesRequests(Requests):
    definition_form = "responses"
    subset = OpenAISubset()
    history_key = "input"
    system_keys = ("instructions",)
    hidden_history_keys = ("previous_response_id", "conversation", "prompt")
    stores_replies = True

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

    def keeps_input(self, body: Json) -> bool:
        return bool(body.get("conversation"))

    def said(self, role: str, text: str) -> Json:
        return {"type": "message", "role": role, "content": text}  # llama.cpp needs the type.

    def results(self, results: Sequence[Result]) -> list[Json]:
        return [{"type": "function_call_output", "call_id": one.id, "output": one.text} for one in results]

    def _messages(self, items: list[Any], body: Json) -> list[Message]:
        if any(type(item) is dict and item.get("namespace") for item in items):
            known_as = Namespaces(self.tools(body)[0]).known_as
            items = [
                one | {"name": known_as(one)} if type(one) is dict and "namespace" in one else one for one in items
            ]
        return super()._messages(items, body)

    def _plain_fields(self, body: Json, model: str, max_tokens: int) -> Json:
        return {"max_output_tokens": max_tokens, "store": False}

    def _user_text(self, text: str) -> Json:
        return {"type": "input_text", "text": text}


def _adds_tools(entry: Json) -> bool:
    """A search that the server runs finds only tools that are listed."""
    return entry.get("type") == "additional_tools" or entry.get("execution") == "client"
