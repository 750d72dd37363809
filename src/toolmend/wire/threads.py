"""Anthropic's message threads, which its tool runner uses by default.

A request that continues a thread shows neither the tools nor the history, and the server holds the model's calls
and not the mended ones. So none is made with tools that we check. A server may lose a thread at any time, and a
client that is told so sends the whole conversation instead, as the SDK does by itself.
"""

from toolmend.core.values import Json, leaves

_TOOL_BLOCKS = frozenset({"tool_use", "tool_result", "tool_addition", "tool_removal"})

LOST: Json = {
    "type": "error",
    "error": {
        "type": "not_found_error",
        "message": "toolmend: calls on a thread cannot be checked; send the tools and the whole history again",
        "details": {"error_code": "thread_not_found"},
    },
}


def continues_thread(body: Json) -> bool:
    return isinstance(thread := body.get("thread"), dict) and thread.get("type") != "create"


def speaks_of_tools(body: Json) -> bool:
    return bool(body.get("tools")) or any(value in _TOOL_BLOCKS for _, value in leaves(body.get("messages")))
