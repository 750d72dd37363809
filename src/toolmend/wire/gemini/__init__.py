"""Gemini generateContent, on the Gemini API and on Vertex AI."""

from toolmend.wire.endpoints import Endpoint, vertex_path
from toolmend.wire.gemini.history import GeminiHistory
from toolmend.wire.gemini.reply import GeminiReplies
from toolmend.wire.gemini.request import GeminiRequests
from toolmend.wire.gemini.stream import GeminiEvents, GeminiStream

_PATH = vertex_path("generateContent", "streamGenerateContent")


class GeminiWire(GeminiRequests, GeminiReplies):
    form = "gemini"
    replyless_endings = (":counttokens", "/cachedcontents")
    key_header = "x-goog-api-key"
    shape = GeminiHistory()
    stream_type = GeminiStream
    framing = GeminiEvents()

    def endpoint(self, path: str, alt: str | None) -> Endpoint | None:
        if not (found := _PATH.search(path)):
            return super().endpoint(path, alt)
        chunked = found[2].lower().startswith("stream")
        return Endpoint(self, found[1], chunked and alt == "sse", chunked and alt != "sse")

    def path_for(self, path: str, model: str, streamed: bool = True) -> str:
        name = model.removeprefix("models/")
        return _PATH.sub(lambda found: f"/{name}:{found[2] if streamed else 'generateContent'}", path)
