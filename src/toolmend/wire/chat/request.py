"""Chat Completions requests."""

from collections.abc import Sequence
from typing import ClassVar

from toolmend.core.values import Json
from toolmend.wire.chat import quirks
from toolmend.wire.chat.strict import OpenAISubset
from toolmend.wire.reply import Result, string, without
from toolmend.wire.requests import Requests
from toolmend.wire.strict import Subset


class ChatRequests(Requests):
    definition_form = "openai"
    subset: ClassVar[Subset | None] = OpenAISubset()

    def allowed(self, body: Json) -> list[str] | None:
        choice = body.get("tool_choice")
        if not isinstance(choice, dict):
            return [] if choice == "none" else None
        chosen = (choice.get("allowed_tools") or {}).get("tools") or [choice]
        # Some servers take a bare name, or `{"type": "auto"}`, which names none.
        names = (string((one.get("function") or one.get("custom") or one).get("name")) for one in chosen)
        return list(filter(None, names)) or None

    def requires_call(self, body: Json) -> bool:
        choice = body.get("tool_choice")
        if isinstance(choice, dict) and choice.get("allowed_tools"):
            choice = choice["allowed_tools"].get("mode")
        return choice in ("required", "any") or forces_one_tool({"tool_choice": choice})

    def is_structured(self, body: Json) -> bool:
        kind = (body.get("response_format") or {}).get("type", "text")
        return kind != "text" or any(map(body.get, quirks.STRUCTURED_OUTPUT))

    def choice_count(self, body: Json) -> int:
        return count if type(count := body.get("n")) is int else 1

    def results(self, results: Sequence[Result]) -> list[Json]:
        return [{"role": "tool", "tool_call_id": result.id, "content": result.text} for result in results]

    def with_one_choice(self, body: Json) -> Json:
        return without(body, "n")

    def with_system_line(self, body: Json, line: str) -> Json:
        # Many chat templates take one system message only, and only at the start.
        messages = self.history(body)
        if messages and messages[0].get("role") in ("system", "developer") and messages[0].get("content"):
            return body | {"messages": [self.with_note(messages[0], line), *messages[1:]]}
        return body | {"messages": [self.said("system", line), *messages]}

    def _opening(self, model: str, stream: bool, host: str) -> Json:
        # Mistral counts unasked, and refuses the field.
        counted = {"stream_options": {"include_usage": True}} if stream and "mistral" not in host else {}
        return super()._opening(model, stream, host) | counted

    def _plain_fields(self, body: Json, model: str, max_tokens: int) -> Json:
        is_new = quirks.NEW_CAP_ONLY.search(model) or ("max_completion_tokens" in body and "max_tokens" not in body)
        kept = {key: body[key] for key in quirks.ROUTING if key in body}
        return kept | {"max_completion_tokens" if is_new else "max_tokens": max_tokens}


def forces_one_tool(body: Json) -> bool:
    choice = body.get("tool_choice") or body.get("function_call")
    return isinstance(choice, dict) and bool((choice.get("function") or choice.get("custom") or choice).get("name"))
