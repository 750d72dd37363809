"""Amazon Bedrock's Converse and ConverseStream."""

import re
from urllib.parse import quote

from toolmend.wire.bedrock.event_stream import EventStream
from toolmend.wire.bedrock.history import BedrockHistory
from toolmend.wire.bedrock.reply import BedrockReplies
from toolmend.wire.bedrock.request import BedrockRequests
from toolmend.wire.bedrock.stream import BedrockStream
from toolmend.wire.endpoints import Endpoint

_PATH = re.compile(r"/model/(.+)/(converse|converse-stream|count-tokens)/*\Z", re.IGNORECASE)
"""A model's id may be an ARN, with slashes of its own."""


class BedrockWire(BedrockRequests, BedrockReplies):
    form = "bedrock"
    shape = BedrockHistory()
    stream_type = BedrockStream
    framing = EventStream()

    def endpoint(self, path: str, alt: str | None) -> Endpoint | None:
        if not (found := _PATH.search(path)):
            return None
        action = found[2].lower()
        return Endpoint(self, found[1], action == "converse-stream", asks_no_reply=action == "count-tokens")

    def path_for(self, path: str, model: str, streamed: bool = True) -> str:
        return _PATH.sub(lambda found: f"/model/{quote(model, safe='')}/{found[2] if streamed else 'converse'}", path)
