"""Making a conversation shorter. Half goes at once, so that prompt caches are lost as seldom as can be."""

import re

from toolmend.core.values import Json
from toolmend.reading.messages import read_messages
from toolmend.wire import Wire

_TOO_LONG = re.compile(
    r"context.(length|size|window|limit)|(prompt|input) is too long|input token count.{0,40}exceeds|request_too_large",
    re.IGNORECASE,
)


def is_overflow(error: Exception) -> bool:
    """Whether a provider refused a request for its length. Most say so only in words."""
    return bool(_TOO_LONG.search(str(error)))


def halved(history: list[Json], wire: Wire, note: str) -> tuple[list[Json], list[Json]] | None:
    """The older half of the turns, and what remains, with `note`. None if there is only one turn."""
    roles = ([message.role for message in read_messages([item])] for item in history)
    starts = [at for at, found in enumerate(roles) if found[:1] == ["user"]]
    if len(starts) < 2:
        return None
    cut = starts[len(starts) // 2]
    system = [item for item in history[:cut] if _is_system(item)]
    kept = [*system, wire.with_note(history[cut], note), *history[cut + 1 :]]
    if wire.form == "anthropic":
        kept = [item for item in map(_without_thinking, kept) if item["content"]]
    return [item for item in history[:cut] if not _is_system(item)], kept


def _is_system(item: Json) -> bool:
    return item.get("role") in ("system", "developer")


def _without_thinking(message: Json) -> Json:
    """Its signature covers the messages before it."""
    if isinstance(message["content"], str):
        return message
    return message | {"content": [block for block in message["content"] if "thinking" not in block["type"]]}
