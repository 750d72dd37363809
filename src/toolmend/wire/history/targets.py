"""What each provider demands of a history."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from msgspec import Struct, structs

from toolmend.core.values import Json
from toolmend.schema.toolset import Format
from toolmend.wire.anthropic import Anthropic
from toolmend.wire.gemini import Gemini
from toolmend.wire.history.shapes import UNSIGNED, gemini_field
from toolmend.wire.reply import without
from toolmend.wire.requests import Requests
from toolmend.wording.history import NO_REPLY

Quirk = Callable[[list[Json], Json], list[Json]]
"""Takes a history and its request; returns the same list if there is nothing to change."""


class Target(Struct, frozen=True):
    is_name: Callable[[str], Any]
    is_id: Callable[[str], Any]
    unique_ids: bool = False
    """Whether ids must differ across the whole history, and not only within one reply."""
    takes_objects: bool = False
    """Whether arguments that are text elsewhere may be an object."""
    quirks: tuple[tuple[str, Quirk], ...] = ()


def _no_empty_calls(history: list[Json], body: Json) -> list[Json]:
    if not any(message.get("tool_calls") == [] for message in history):
        return history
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
    return history if len(bridged) == len(history) else bridged


def _no_empty_replies(history: list[Json], body: Json) -> list[Json]:
    def is_empty(message: Json) -> bool:
        return message.get("role") == "assistant" and not (message.get("content") or message.get("tool_calls"))

    if not any(map(is_empty, history)):
        return history
    return [message | {"content": NO_REPLY} if is_empty(message) else message for message in history]


def _reasoning_on_every_reply(history: list[Json], body: Json) -> list[Json]:
    def lacks(message: Json) -> bool:
        return message.get("role") == "assistant" and message.get("reasoning_content") is None

    if not (body.get("tools") and any(map(lacks, history))):
        return history
    return [message | {"reasoning_content": ""} if lacks(message) else message for message in history]


def _own_item_ids(history: list[Json], body: Json) -> list[Json]:
    """An item id is optional, so a foreign or repeated one is left out."""
    seen, changed = set(), history
    for at, item in enumerate(history):
        if item.get("type") == "function_call" and (item_id := item.get("id")) is not None:
            if item_id in seen or not item_id.startswith("fc"):
                changed = list(history) if changed is history else changed
                changed[at] = without(item, "id")
            seen.add(item_id)
    return changed


def _signed_current_turn(history: list[Json], body: Json) -> list[Json]:
    """Only the first call of each reply is signed, and only the turn since the user last spoke is checked."""
    start = len(history)
    while start and (
        history[start - 1].get("role") == "model" or _place_of("functionResponse", history[start - 1]) >= 0
    ):
        start -= 1
    changed, is_first = history, True
    for at, content in enumerate(history[start:], start):
        if content.get("role") != "model":
            is_first = True
        elif is_first and (place := _place_of("functionCall", content)) >= 0:
            is_first, parts = False, list(content["parts"])
            if not gemini_field(parts[place], "thoughtSignature"):
                parts[place] = without(parts[place], "thought_signature") | UNSIGNED
                changed = list(history) if changed is history else changed
                changed[at] = content | {"parts": parts}
    return changed


def cannot_think(history: list[Json], body: Json) -> bool:
    """Whether the turn in progress began without thinking, as one does whose call a yes released.

    Anthropic refuses to start thinking in the middle of a turn. A server that never signed any is not Anthropic's.
    """
    if (body.get("thinking") or {}).get("type") != "enabled":
        return False
    opening, has_thought = None, "claude" in str(body.get("model"))
    for message in history:
        content = message["content"]
        kind = content[0]["type"] if content and isinstance(content, list) else "text"
        if message["role"] == "assistant":
            opening, has_thought = opening or kind, has_thought or "thinking" in kind
        elif message["role"] == "user" and kind != "tool_result":
            opening = None
    return has_thought and opening is not None and "thinking" not in opening


def _place_of(field: str, content: Json) -> int:
    return next((at for at, part in enumerate(content.get("parts") or ()) if gemini_field(part, field)), -1)


def _whole(pattern: str) -> Callable[[str], Any]:
    return re.compile(pattern, re.DOTALL).fullmatch


_NAME = Requests.legal_name.fullmatch
_EMPTY_CALLS = ("history_empty_calls", _no_empty_calls)
# Gateways to Gemini keep its signature in the id.
_CHAT = Target(_NAME, _whole(r".{1,64}|.+__thought__.+"), quirks=(_EMPTY_CALLS,))
# OpenAI has refused ids of over 40 characters, and makes none itself.
_OPENAI = structs.replace(_CHAT, is_id=_whole(r".{1,40}"))
_DEEPSEEK = structs.replace(_CHAT, quirks=(_EMPTY_CALLS, ("history_reasoning", _reasoning_on_every_reply)))
_MISTRAL = Target(
    _NAME,
    _whole(r"[A-Za-z0-9]{9}"),
    takes_objects=True,
    quirks=(_EMPTY_CALLS, ("history_empty_reply", _no_empty_replies), ("history_order", _reply_after_results)),
)
_RESPONSES = Target(_NAME, _whole(r".{1,64}"), unique_ids=True, quirks=(("history_id", _own_item_ids),))
_ANTHROPIC = Target(Anthropic.legal_name.fullmatch, _whole(r"[A-Za-z0-9_-]+"), unique_ids=True)
_GEMINI = Target(Gemini.legal_name.fullmatch, _whole(r".*"))
_GEMINI_3 = structs.replace(_GEMINI, quirks=(("history_signature", _signed_current_turn),))

# The first row whose pattern is found in "host model" applies.
_TARGETS: dict[Format, list[tuple[str, Target]]] = {
    "openai": [
        (r"(mis|mix|minis|magis|codes|devs|pix)tral", _MISTRAL),
        (r"deepseek\.com\S* | deepseek-", _DEEPSEEK),
        (r"(openai|azure)\.com\S* | gpt-\d| o\d", _OPENAI),
        ("", _CHAT),
    ],
    "responses": [(r"deepseek", structs.replace(_RESPONSES, quirks=())), ("", _RESPONSES)],
    "anthropic": [("", _ANTHROPIC)],
    "gemini": [(r"gemini-([3-9]|\d\d|[a-z-]+latest)", _GEMINI_3), ("", _GEMINI)],
}


def target_of(form: Format, host: str, model: str) -> Target:
    return _target_of(form, f"{host[:255]} {model[:255]}".lower())


@lru_cache(maxsize=256)
def _target_of(form: Format, address: str) -> Target:
    return next(target for pattern, target in _TARGETS[form] if re.search(pattern, address))
