"""OpenAI Responses."""

from toolmend.wire.responses.history import ResponsesHistory
from toolmend.wire.responses.reply import ResponsesReplies, calls_besides, outputs
from toolmend.wire.responses.request import ResponsesRequests
from toolmend.wire.responses.stream import ResponsesStream

__all__ = ["ResponsesWire", "calls_besides", "outputs"]


class ResponsesWire(ResponsesRequests, ResponsesReplies):
    form = "responses"
    path_endings = ("/responses",)
    replyless_endings = ("/responses/input_tokens", "/responses/compact")
    shape = ResponsesHistory()
    stream_type = ResponsesStream
