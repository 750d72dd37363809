"""The providers' formats. Each has a folder, with its requests, replies, streams, histories and endpoints.

A payload is patched, never rebuilt, so fields that we do not know survive. Nothing changes its input.
"""

from functools import lru_cache

from toolmend.wire.anthropic import Anthropic
from toolmend.wire.base import Wire
from toolmend.wire.bedrock import Bedrock
from toolmend.wire.chat import Chat
from toolmend.wire.endpoints import Endpoint, plain_path
from toolmend.wire.gemini import Gemini
from toolmend.wire.ollama import Ollama
from toolmend.wire.reply import Reply, Result
from toolmend.wire.responses import Responses

__all__ = ["WIRES", "Reply", "Result", "Wire", "endpoint_of"]

WIRES: dict[str, Wire] = {wire.form: wire for wire in (Chat(), Responses(), Anthropic(), Gemini(), Ollama(), Bedrock())}


@lru_cache(maxsize=256)
def endpoint_of(method: str, path: str, alt: str | None) -> Endpoint | None:
    """None for a request that asks no model for a reply. `alt` is the query parameter of that name."""
    if method != "POST":
        return None
    path = plain_path(path)
    return next(filter(None, (wire.endpoint(path, alt) for wire in WIRES.values())), None)
