"""Ollama's chat requests, whose messages and tools are those of Chat Completions."""

import re
from collections.abc import Sequence

from toolmend.core.values import Json
from toolmend.wire.chat.request import ChatRequests
from toolmend.wire.reply import Result
from toolmend.wire.requests import ToolChoice


class OllamaRequests(ChatRequests):
    legal_name = re.compile(r"(?s).+")
    subset = None

    def allowed(self, body: Json) -> list[str] | None:
        return None if body.get("messages") else []  # With no messages, it only loads the model.

    def requires_call(self, body: Json) -> bool:
        return False

    def is_structured(self, body: Json) -> bool:
        return bool(body.get("format"))

    def is_streamed(self, body: Json) -> bool:
        return body.get("stream") is not False

    def choice_count(self, body: Json) -> int:
        return 1

    def results(self, results: Sequence[Result]) -> list[Json]:
        return [
            {"role": "tool", "tool_name": one.name, "content": one.text} | ({"tool_call_id": one.id} if one.id else {})
            for one in results
        ]

    def with_note(self, item: Json, note: str) -> Json:
        return super().with_note(item | {"content": item.get("content") or ""}, note)

    def _opening(self, model: str, stream: bool, host: str) -> Json:
        return {"model": model, "stream": stream}

    def _tool_fields(self, tools: list[Json], choice: ToolChoice, parallel: bool | None, strict: bool) -> Json:
        return {} if choice == "none" else {"tools": tools}

    def _plain_fields(self, body: Json, model: str, max_tokens: int) -> Json:
        # With another context size the server would load the model anew, and thinking would use up the cap.
        size = {key: value for key, value in (body.get("options") or {}).items() if key == "num_ctx"}
        return {"think": False, "options": size | {"num_predict": max_tokens}}
