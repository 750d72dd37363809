"""Ollama's own chat API. Calls have no ids of their own in its clients, and arguments are an object."""

from toolmend.wire.ollama.history import OllamaHistory
from toolmend.wire.ollama.reply import OllamaReplies
from toolmend.wire.ollama.request import OllamaRequests
from toolmend.wire.ollama.stream import JsonLines, OllamaStream


class OllamaWire(OllamaRequests, OllamaReplies):
    form = "ollama"
    path_endings = ("/api/chat",)
    shape = OllamaHistory()
    stream_type = OllamaStream
    framing = JsonLines()
