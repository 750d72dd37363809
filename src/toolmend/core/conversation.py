"""A read-only view of a conversation, the same for every provider."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from operator import attrgetter
from typing import Literal

from msgspec import Struct

from toolmend.core.call import SentCall
from toolmend.core.policy import Policy
from toolmend.languages import ENGLISH, Language, language_of
from toolmend.languages.marks import NOT_RUN, NOTE

Role = Literal["system", "user", "assistant", "tool"]


class Message(Struct, frozen=True):
    role: Role
    text: str = ""
    calls: tuple[SentCall, ...] = ()
    answers: str = ""
    """For a tool result, the id of its call."""
    reasoning: str = ""
    opaque: bool = False
    """Whether it also holds an image, a file or audio, from which a model can take values that we cannot see."""
    finish_reason: str | None = None
    """For a reply that was given as a provider's whole response."""
    is_error: bool = False
    """For a tool result: whether its format marks it as a failure."""
    blocks: tuple[str, ...] = ()
    """For a user's message with several blocks of text, each of them. `text` is all of them joined."""

    @property
    def is_correction(self) -> bool:
        return self.role == "tool" and self.text.startswith(NOT_RUN)

    @property
    def is_result(self) -> bool:
        """Whether a tool said it, and not toolmend in a tool's place."""
        return self.role == "tool" and not self.text.startswith(NOT_RUN)


def paired(messages: Sequence[Message]) -> Iterator[tuple[int, SentCall, int]]:
    """Each call that has a result, between the index of its own message and that of the result.

    Some servers reuse an id in a later reply. Others, and Gemini, give parallel calls one id or none, and results then
    pair up in order.
    """
    waiting: dict[str, list[tuple[int, SentCall]]] = {}
    for at, message in enumerate(messages):
        if message.calls:
            waiting |= {call.id: [] for call in message.calls}
            for call in reversed(message.calls):
                waiting[call.id].append((at, call))
        elif message.role == "tool" and (calls := waiting.get(message.answers)):
            yield *calls.pop(), at


class Conversation(Struct, frozen=True):
    messages: Sequence[Message] = ()
    complete: bool = True
    """False if earlier messages are out of sight, as behind MCP. Checks that argue from absence then abstain."""

    @property
    def turn_start(self) -> int:
        """The index of the latest user message, or -1."""
        messages = self.messages
        index = len(messages) - 1
        while index >= 0 and messages[index].role != "user":
            index -= 1
        return index

    @property
    def turn(self) -> Sequence[Message]:
        """What has followed the latest user message."""
        return self.messages[self.turn_start + 1 :]

    @property
    def is_second_draft(self) -> bool:
        """Whether the reply answers a note of facts, which a turn puts after the calls that it held back."""
        messages = self.messages
        return len(messages) > 1 and messages[-2].is_correction and messages[-1].text.startswith(NOTE)

    @property
    def is_in_full_view(self) -> bool:
        """Whether a value that is in none of these texts was really never given."""
        return self.complete and not any(map(attrgetter("opaque"), self.messages))

    @property
    def request(self) -> str:
        """The text of the latest user message."""
        for message in reversed(self.messages):
            if message.role == "user":
                return message.text
        return ""

    @property
    def language(self) -> Language:
        """That of the latest user message with words in it: "1004" says nothing about language."""
        for message in reversed(self.messages):
            if message.role == "user" and any(map(str.isalpha, message.text[:400])):
                return language_of(message.text)
        return ENGLISH

    def language_under(self, policy: Policy) -> Language:
        """The one to write in: the policy's, if it names one, else the user's."""
        return policy.wording_language or self.language


class Now(Struct, frozen=True):
    """The present, as a caller or a front knows it."""

    instant: datetime
    """Always has a time zone."""
    local: bool = True
    """Whether that zone is the user's. If not, every date that it now is somewhere may be today."""
