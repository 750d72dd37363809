"""OpenAI Chat Completions, and the servers that imitate it."""

from toolmend.core.values import Json
from toolmend.wire.base import Wire
from toolmend.wire.chat.functions import OldFunctions
from toolmend.wire.chat.history import ChatHistory
from toolmend.wire.chat.reply import ChatReplies
from toolmend.wire.chat.request import ChatRequests
from toolmend.wire.chat.stream import ChatStream


class ChatWire(ChatRequests, ChatReplies):
    form = "openai"
    path_endings = ("/chat/completions",)
    shape = ChatHistory()
    stream_type = ChatStream

    def for_request(self, body: Json) -> Wire:
        return FUNCTIONS if body.get("functions") else self


class FunctionsWire(OldFunctions, ChatWire):
    pass


FUNCTIONS = FunctionsWire()
