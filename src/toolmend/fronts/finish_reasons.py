"""Why a Chat Completions reply ended, where LiteLLM may have passed it on.

LiteLLM says "stop" or "tool_calls" for each reason that it does not know, such as vLLM's "abort", and for none at all.
"""

from typing import Any

from toolmend.core.endings import ended_normally


def of_choice(choice: Any) -> str | None:
    native = (getattr(choice, "provider_specific_fields", None) or {}).get("native_finish_reason")
    reason: str | None = choice.finish_reason
    return native if native and ended_normally(reason) else reason


def of_stream(stream: Any, reason: str | None) -> str | None:
    """`reason` is that of the chunk at hand. A router's stream, of a subclass, does not say what it has received."""
    if type(stream).__name__ != "CustomStreamWrapper" or not ended_normally(reason):
        return reason
    received = stream.received_finish_reason or stream.intermittent_finish_reason or "unknown"
    return reason if ended_normally(received) else str(received)
