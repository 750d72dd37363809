"""Earlier calls, each with its answer."""

from toolmend.core.call import SentCall
from toolmend.core.conversation import Conversation, Message, paired
from toolmend.core.memo import lazy
from toolmend.core.values import Json
from toolmend.reading import decoded
from toolmend.repair.names import known_tool
from toolmend.schema.toolset import Offer, Toolset


class PastCall:
    def __init__(self, sent: SentCall, answer: Message, at: int, answered_at: int, is_current: bool, toolset: Toolset):
        self._sent, self._toolset = sent, toolset
        self.name = sent.name
        self.result = answer.text
        """What the tool said, or what toolmend said in its place."""
        self.ran = answer.is_result
        self.is_error = answer.is_error
        self.at, self.answered_at = at, answered_at
        """The indexes of its message and of its answer. Parallel calls share the first."""
        self.is_current = is_current
        """Whether it was made since the user last spoke."""

    @lazy
    def arguments(self) -> Json:
        """Empty if they cannot be read."""
        return value if type(value := decoded(self._sent.arguments)) is dict else {}

    @lazy
    def offer(self) -> Offer | None:
        """Its tool, if that is still known."""
        return known_tool(self.name, self._toolset.whole)


def past_calls(conversation: Conversation, toolset: Toolset) -> list[PastCall]:
    messages, start = conversation.messages, conversation.turn_start
    return [PastCall(sent, messages[end], at, end, at > start, toolset) for at, sent, end in paired(messages)]
