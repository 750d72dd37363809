"""The providers' formats. Each is one folder, and one entry in `WIRES`.

    NAME/__init__.py   its endpoints, requests and replies    a `Wire` (base.py, requests.py)
    NAME/stream.py     its events, read and written           a `Stream` (streams.py) and a `Framing` (framing.py)
    NAME/history.py    what it demands of a history           a `HistoryShape` (history_shape.py), for healer.py

A payload is patched, never rebuilt, so fields that we do not know survive. Nothing changes its input.
"""

from collections.abc import Container, Sequence
from functools import lru_cache

from toolmend.core.errors import DefinitionError
from toolmend.core.values import Json
from toolmend.schema.toolset import Offer
from toolmend.wire.anthropic import AnthropicWire
from toolmend.wire.base import Wire
from toolmend.wire.bedrock import BedrockWire
from toolmend.wire.chat import ChatWire
from toolmend.wire.endpoints import Endpoint, plain_path
from toolmend.wire.gemini import GeminiWire
from toolmend.wire.ollama import OllamaWire
from toolmend.wire.reply import Reply, Result
from toolmend.wire.responses import ResponsesWire

__all__ = ["WIRES", "Reply", "Result", "Wire", "definitions", "endpoint_of", "wire_by_habit"]

WIRES: dict[str, Wire] = {
    wire.form: wire
    for wire in (ChatWire(), ResponsesWire(), AnthropicWire(), GeminiWire(), OllamaWire(), BedrockWire())
}


@lru_cache(maxsize=256)
def endpoint_of(method: str, path: str, alt: str | None) -> Endpoint | None:
    """None for a request that asks no model for a reply. `alt` is the query parameter of that name."""
    if method != "POST":
        return None
    path = plain_path(path)
    return next(filter(None, (wire.endpoint(path, alt) for wire in WIRES.values())), None)


def wire_by_habit(names: Container[str]) -> Wire:
    """Whose client made a request whose path does not say, by the `names` of its headers and query parameters."""
    return max(WIRES.values(), key=lambda wire: bool(wire.habit) and wire.habit in names)


def definitions(offers: Sequence[Offer], form: str) -> list[Json]:
    """The tools as a request in one of the formats lists them, or as an MCP server does."""
    if form not in (forms := [*WIRES, "mcp"]):
        raise DefinitionError(f"form must be one of {', '.join(forms)}, not {form!r:.40}")
    return WIRES[form].definitions(offers) if form in WIRES else [offer.definition() for offer in offers]
