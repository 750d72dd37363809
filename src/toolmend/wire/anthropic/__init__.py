"""Anthropic Messages, at Anthropic and on Vertex AI."""

from toolmend.wire.anthropic.history import AnthropicHistory
from toolmend.wire.anthropic.reply import AnthropicReplies
from toolmend.wire.anthropic.request import AnthropicRequests
from toolmend.wire.anthropic.stream import AnthropicEvents, AnthropicStream
from toolmend.wire.endpoints import Endpoint, vertex_path

_ON_VERTEX = vertex_path("rawPredict", "streamRawPredict")


class AnthropicWire(AnthropicRequests, AnthropicReplies):
    form = "anthropic"
    path_endings = ("/messages",)
    replyless_endings = ("/messages/count_tokens", "/count-tokens:rawpredict")
    key_header = "x-api-key"
    shape = AnthropicHistory()
    stream_type = AnthropicStream
    framing = AnthropicEvents()

    def endpoint(self, path: str, alt: str | None) -> Endpoint | None:
        found = "/anthropic/" in path and _ON_VERTEX.search(path)
        return super().endpoint(path, alt) or (Endpoint(self, found[1]) if found else None)

    def path_for(self, path: str, model: str, streamed: bool = True) -> str:
        return _ON_VERTEX.sub(lambda found: f"/{model}:{found[2] if streamed else 'rawPredict'}", path)
