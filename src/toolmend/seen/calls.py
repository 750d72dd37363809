"""Earlier calls, each with its answer."""

from functools import lru_cache
from typing import Any

from toolmend.core.call import SentCall
from toolmend.core.conversation import Conversation, Message, paired
from toolmend.core.memo import lazy
from toolmend.core.patterns import LazyPattern
from toolmend.core.policy import Policy
from toolmend.core.tool import Tool
from toolmend.core.values import Json
from toolmend.languages import patterns, words
from toolmend.reading import decoded
from toolmend.repair.names import known_tool
from toolmend.schema.toolset import Offer, Toolset
from toolmend.seen.results import data_in, reports_failure, says_no

_PASSING = LazyPattern(patterns(lambda one: one.records.PASSING))
_LONGEST_REASON = 400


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

    @property
    def called(self) -> Offer:
        """The same, or a stand-in with its name: what an agent did before a handoff still counts for a rule."""
        return self.offer or _unlisted(self.name)

    @property
    def data(self) -> Any:
        """The list or dict in its result, or None. Nobody may change it."""
        return data_in(self.result) if self.ran else None

    @property
    def succeeded(self) -> bool:
        return self.ran and self.may_have_acted and not says_no(self.result)

    @property
    def may_have_acted(self) -> bool:
        """Whether it did not fail. So it is also true if it timed out, or its result was lost."""
        if self.ran:
            return not self.is_error and not reports_failure(self.result)
        unsure = words(lambda one: (one.wording.agent.MAY_HAVE_ACTED, one.wording.agent.UNSENDABLE))
        return any(sentence in self.result for sentence in unsure)

    @property
    def refusal(self) -> str:
        """In lower case, what the tool said if it refused. A failure that may pass, such as a timeout, is none."""
        reason = self.result[:_LONGEST_REASON].lower() if self.ran and not self.may_have_acted else ""
        return "" if _PASSING.search(reason) else reason


@lru_cache(maxsize=1024)
def _unlisted(name: str) -> Offer:
    return Offer(Tool(name), name, name, "", Policy())


def past_calls(conversation: Conversation, toolset: Toolset) -> list[PastCall]:
    messages, start = conversation.messages, conversation.turn_start
    return [PastCall(sent, messages[end], at, end, at > start, toolset) for at, sent, end in paired(messages)]


def running_calls(conversation: Conversation, toolset: Toolset) -> list[PastCall]:
    """The calls that have no answer yet, as when an MCP host sends several at once."""
    messages, start = conversation.messages, conversation.turn_start
    answered = {(at, id(sent)) for at, sent, _ in paired(messages)}
    return [
        PastCall(sent, Message("assistant"), at, len(messages), at > start, toolset)
        for at, message in enumerate(messages)
        for sent in message.calls
        if (at, id(sent)) not in answered
    ]
