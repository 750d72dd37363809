"""Chat Completions histories, and what each provider demands of one."""

import re

from toolmend.core.values import Json
from toolmend.wire.chat import quirks
from toolmend.wire.claude import began_without_thinking
from toolmend.wire.gemini.fields import SIGNING_MODELS
from toolmend.wire.history_shape import Demands, HistoryShape, Quirk
from toolmend.wire.reply import without
from toolmend.wording.history import NO_REPLY


def _no_empty_calls(history: list[Json], body: Json) -> list[Json]:
    return [
        without(message, "tool_calls") | {"content": message.get("content") or ""}
        if message.get("tool_calls") == []
        else message
        for message in history
    ]


def _reply_after_results(history: list[Json], body: Json) -> list[Json]:
    bridged: list[Json] = []
    for message in history:
        if bridged and bridged[-1].get("role") == "tool" and message.get("role") == "user":
            bridged.append({"role": "assistant", "content": NO_REPLY})
        bridged.append(message)
    return bridged


def _no_empty_replies(history: list[Json], body: Json) -> list[Json]:
    def is_empty(message: Json) -> bool:
        return message.get("role") == "assistant" and not (message.get("content") or message.get("tool_calls"))

    return [message | {"content": NO_REPLY} if is_empty(message) else message for message in history]


def _reasoning_on_every_reply(history: list[Json], body: Json) -> list[Json]:
    def lacks(message: Json) -> bool:
        return message.get("role") == "assistant" and message.get("reasoning_content") is None

    return [one | {"reasoning_content": ""} if lacks(one) else one for one in history] if body.get("tools") else history


def _reasoning_on_every_call(history: list[Json], body: Json) -> list[Json]:
    """Kimi takes an empty one for none."""
    return [
        one | {"reasoning_content": " "} if one.get("tool_calls") and not one.get("reasoning_content") else one
        for one in history
    ]


def _signed_current_turn(history: list[Json], body: Json) -> list[Json]:
    """Gemini 3 checks the first call of each reply since the user last spoke."""
    start = max((at for at, one in enumerate(history) if one.get("role") == "user"), default=0)
    sign = _signed_in_details if any(one.get("reasoning_details") for one in history) else _signed_beside_call
    return history[:start] + [sign(one) if one.get("tool_calls") else one for one in history[start:]]


def _signed_beside_call(message: Json) -> Json:
    first, *others = message["tool_calls"]
    is_signed = "__thought__" in first["id"] or any(map(first.get, (quirks.SIGNATURE, "provider_specific_fields")))
    return message if is_signed else message | {"tool_calls": [first | quirks.UNSIGNED, *others]}


def _signed_in_details(message: Json) -> Json:
    """OpenRouter finds a signature by its call's id. One that has lost its call is from the same place in the turn."""
    details, first = message.get("reasoning_details") or [], message["tool_calls"][0]["id"]
    signatures = [one for one in details if one.get("type") == quirks.UNSIGNED_DETAIL["type"]]
    if any(one.get("id") in (first, None) for one in signatures):
        return message
    old = signatures[0] if signatures else quirks.UNSIGNED_DETAIL
    return message | {"reasoning_details": [*(one for one in details if one is not old), old | {"id": first}]}


def _as_claudes(message: Json) -> tuple[str, list[str]]:
    if message["role"] == "tool":
        return "user", ["tool_result"]
    return message["role"], ["thinking" if message.get("thinking_blocks") else "text"]


class ChatHistory(HistoryShape):
    result_id = "tool_call_id"

    def fitted(self, body: Json, history: list[Json]) -> tuple[str, Json] | None:
        """Claude behind LiteLLM, which is known by its blocks of thinking or by a provider before the model's name."""
        if "claude" not in (model := str(body.get("model"))):
            return None
        kind = thinking.get("type") if isinstance(thinking := body.get("thinking"), dict) else None
        if not (kind == "enabled" if kind else body.get("reasoning_effort")):
            return None
        if not began_without_thinking(map(_as_claudes, history), is_claude=bool(kind) and "/" in model):
            return None
        return "history_thinking", without(body, "thinking", "reasoning_effort")

    def function(self, call: Json) -> Json:
        return call.get("function") or call["custom"]  # type: ignore[no-any-return]

    def functions(self, items: list[Json]) -> list[Json]:
        return super().functions(items) + [old for item in items if isinstance(old := item.get("function_call"), dict)]

    def calls(self, said: list[Json]) -> list[Json]:
        return [call for message in said for call in message.get("tool_calls") or ()]

    def results(self, after: list[Json]) -> list[Json]:
        return [message for message in after if message.get("role") == "tool"]

    def in_place(self, said: list[Json], after: list[Json], results: list[Json]) -> bool:
        return after[: len(results)] == results and (len(said) < 2 or not self.calls(said[:-1]))

    def joined(self, said: list[Json], results: list[Json], rest: list[Json]) -> list[Json]:
        waiting = iter(results)
        return [item for one in said for item in (one, *(next(waiting) for _ in self.calls([one])))] + rest


def _demands(
    *more: tuple[str, Quirk], ids: str = r"(?s).{1,64}|.+__thought__.+", takes_objects: bool = False
) -> Demands:
    """A long id passes if a gateway to Gemini keeps its signature in it."""
    return Demands(
        re.compile(ids), takes_objects=takes_objects, quirks=(("history_empty_calls", _no_empty_calls), *more)
    )


_MISTRAL = ("history_empty_reply", _no_empty_replies), ("history_order", _reply_after_results)
_PROVIDERS = {
    r"(mis|mix|minis|magis|codes|devs|pix)tral": _demands(*_MISTRAL, ids=r"[A-Za-z0-9]{9}", takes_objects=True),
    r"deepseek\.com\S* | deepseek-": _demands(("history_reasoning", _reasoning_on_every_reply)),
    r"(moonshot|kimi)\.\w+\S* | kimi-(k2\.|k[3-9]|.*thinking)": _demands(
        ("history_reasoning", _reasoning_on_every_call)
    ),
    SIGNING_MODELS: _demands(("history_signature", _signed_current_turn)),
    # OpenAI has refused ids of over 40 characters, and makes none itself.
    r"(openai|azure)\.com\S* | gpt-\d| o\d": _demands(ids=r"(?s).{1,40}"),
}
HISTORY = ChatHistory(_demands(), _PROVIDERS)
