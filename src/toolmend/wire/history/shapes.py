"""Where each format keeps calls and results.

An exchange is what the model `said` in a row, and what came `after` that until it spoke again.
"""

import json
from abc import ABC, abstractmethod
from typing import Any

from toolmend.core.values import Json
from toolmend.schema.toolset import Format
from toolmend.wire.quirks import SKIP_SIGNATURE
from toolmend.wording.history import EARLIER_CALL, NO_RESULT

UNSIGNED = {"thoughtSignature": SKIP_SIGNATURE}


class Shape(ABC):
    history = "messages"
    call_id = "id"
    result_id: str
    arguments = "arguments"
    arguments_are_text = True
    pairs_by_name = False

    def is_model(self, item: Json) -> bool:
        return item.get("role") == "assistant"

    def is_partial(self, body: Json) -> bool:
        """Whether the server holds calls that the request does not show."""
        return False

    def is_paused(self, body: Json) -> bool:
        """Whether the model is to go on with the last message, which has to stay as it is."""
        return False

    def function(self, call: Json) -> Json:
        """What holds the call's name and arguments."""
        return call

    def answer(self, result: Json) -> Json:
        """What holds the result's id and name."""
        return result

    def user(self, text: str) -> Json:
        return {"role": "user", "content": text}

    @abstractmethod
    def calls(self, said: list[Json]) -> list[Json]: ...

    @abstractmethod
    def results(self, after: list[Json]) -> list[Json]: ...

    @abstractmethod
    def no_result(self, call: Json) -> Json: ...

    @abstractmethod
    def stand_in(self, call_id: str, arguments: Json) -> Json:
        """A message of the model's with one call."""

    def in_place(self, said: list[Json], after: list[Json], results: list[Json]) -> bool:
        """Whether the results come straight after their calls."""
        return after[: len(results)] == results

    def without(self, item: Json, results: set[int]) -> list[Json]:
        """What is left of an item without the results that have these identities."""
        return [] if id(item) in results else [item]

    def joined(self, said: list[Json], results: list[Json], rest: list[Json]) -> list[Json]:
        """An exchange with one result for each call, in the order of the calls."""
        return said + results + rest


class _Chat(Shape):
    result_id = "tool_call_id"

    def function(self, call: Json) -> Json:
        return call.get("function") or call["custom"]  # type: ignore[no-any-return]

    def calls(self, said: list[Json]) -> list[Json]:
        return [call for message in said for call in message.get("tool_calls") or ()]

    def results(self, after: list[Json]) -> list[Json]:
        return [message for message in after if message.get("role") == "tool"]

    def no_result(self, call: Json) -> Json:
        return {"role": "tool", "tool_call_id": call["id"], "content": NO_RESULT}

    def stand_in(self, call_id: str, arguments: Json) -> Json:
        call = {
            "id": call_id,
            "type": "function",
            "function": {"name": EARLIER_CALL, "arguments": json.dumps(arguments)},
        }
        return {"role": "assistant", "content": None, "tool_calls": [call]}

    def in_place(self, said: list[Json], after: list[Json], results: list[Json]) -> bool:
        return after[: len(results)] == results and (len(said) < 2 or not self.calls(said[:-1]))

    def joined(self, said: list[Json], results: list[Json], rest: list[Json]) -> list[Json]:
        waiting = iter(results)
        return [item for one in said for item in (one, *(next(waiting) for _ in self.calls([one])))] + rest


class _Responses(Shape):
    history = "input"
    call_id = result_id = "call_id"

    def is_model(self, item: Json) -> bool:
        if role := item.get("role"):
            return bool(role == "assistant")
        return not str(item.get("type")).endswith(("_output", "_response"))

    def is_partial(self, body: Json) -> bool:
        if body.get("previous_response_id") or body.get("conversation"):
            return True
        # An asynchronous call is answered whenever it ends, and a reference may stand for a call.
        return any(item.get("async") or item.get("type") == "item_reference" for item in body["input"])

    def calls(self, said: list[Json]) -> list[Json]:
        kinds = ("function_call", "custom_tool_call")
        return [item for item in said if item.get("type") in kinds and not item.get("async")]

    def results(self, after: list[Json]) -> list[Json]:
        return [item for item in after if item.get("type") in ("function_call_output", "custom_tool_call_output")]

    def no_result(self, call: Json) -> Json:
        return {"type": f"{call['type']}_output", "call_id": call["call_id"], "output": NO_RESULT}

    def stand_in(self, call_id: str, arguments: Json) -> Json:
        return {"type": "function_call", "call_id": call_id, "name": EARLIER_CALL, "arguments": json.dumps(arguments)}

    def in_place(self, said: list[Json], after: list[Json], results: list[Json]) -> bool:
        # The outputs of built-in tools may stand between.
        return after[: len(results)] == results or super().in_place(said, self._spoken(after), results)

    def _spoken(self, after: list[Json]) -> list[Json]:
        return [item for item in after if item.get("role") or self.results([item])]


class _Blocks(Shape):
    """Formats whose results are parts of a user's message."""

    parts: str
    arguments_are_text = False

    def blocks(self, items: list[Json]) -> list[Any]:
        """A message that is only text counts as one empty block."""
        blocks = []
        for item in items:
            blocks += parts if type(parts := item.get(self.parts)) is list else [{}]
        return blocks

    def without(self, item: Json, results: set[int]) -> list[Json]:
        if type(parts := item.get(self.parts)) is not list:
            return [item]
        left = [part for part in parts if id(part) not in results]
        return [item | {self.parts: left}] if left else []

    def joined(self, said: list[Json], results: list[Json], rest: list[Json]) -> list[Json]:
        return [*said, {"role": "user", self.parts: results}, *rest] if results else said + rest


class _Anthropic(_Blocks):
    parts = "content"
    result_id = "tool_use_id"
    arguments = "input"

    def is_partial(self, body: Json) -> bool:
        # With this tool a call can stay open and be answered again, turns later.
        return any(str(tool.get("type")).startswith("wait_") for tool in body.get("tools") or ())

    def is_paused(self, body: Json) -> bool:
        return bool((body.get("resumption") or {}).get("token"))

    def calls(self, said: list[Json]) -> list[Json]:
        return [block for block in self.blocks(said) if block.get("type") == "tool_use"]

    def results(self, after: list[Json]) -> list[Json]:
        return [block for block in self.blocks(after) if block.get("type") == "tool_result"]

    def no_result(self, call: Json) -> Json:
        return {"type": "tool_result", "tool_use_id": call["id"], "content": NO_RESULT, "is_error": True}

    def stand_in(self, call_id: str, arguments: Json) -> Json:
        use = {"type": "tool_use", "id": call_id, "name": EARLIER_CALL, "input": arguments}
        return {"role": "assistant", "content": [use]}

    def in_place(self, said: list[Json], after: list[Json], results: list[Json]) -> bool:
        # Consecutive messages of one role are one turn.
        return self.blocks(after)[: len(results)] == results


class _Gemini(_Blocks):
    history = "contents"
    parts = "parts"
    result_id = "id"
    arguments = "args"
    pairs_by_name = True

    def is_model(self, item: Json) -> bool:
        return item.get("role") == "model"

    def is_partial(self, body: Json) -> bool:
        return bool(gemini_field(body, "cachedContent"))

    def answer(self, result: Json) -> Json:
        return gemini_field(result, "functionResponse")  # type: ignore[no-any-return]

    def user(self, text: str) -> Json:
        return {"role": "user", "parts": [{"text": text}]}

    def calls(self, said: list[Json]) -> list[Json]:
        return [call for part in self.blocks(said) if (call := gemini_field(part, "functionCall"))]

    def results(self, after: list[Json]) -> list[Json]:
        return [part for part in self.blocks(after) if self.answer(part)]

    def no_result(self, call: Json) -> Json:
        named = {key: call[key] for key in ("id", "name") if call.get(key)}
        return {"functionResponse": named | {"response": {"error": NO_RESULT}}}

    def stand_in(self, call_id: str, arguments: Json) -> Json:
        call = {"id": call_id, "name": EARLIER_CALL, "args": arguments}
        return {"role": "model", "parts": [{"functionCall": call, **UNSIGNED}]}

    def in_place(self, said: list[Json], after: list[Json], results: list[Json]) -> bool:
        return self.results(after[:1]) == results


_SNAKE = {
    "functionCall": "function_call",
    "functionResponse": "function_response",
    "thoughtSignature": "thought_signature",
    "cachedContent": "cached_content",
}


def gemini_field(holder: Json, name: str) -> Any:
    return holder.get(name) or holder.get(_SNAKE[name])


SHAPES: dict[Format, Shape] = {
    "openai": _Chat(),
    "responses": _Responses(),
    "anthropic": _Anthropic(),
    "gemini": _Gemini(),
}
