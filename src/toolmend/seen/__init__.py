"""What has been seen before a reply: the one view that all checks share. Each part is built when first asked for."""

from collections.abc import Mapping, Sequence
from typing import Any

from toolmend.core.call import Call, Proposal
from toolmend.core.conversation import Conversation, Now
from toolmend.core.memo import Deriving, lazy
from toolmend.core.policy import Policy
from toolmend.languages import Language
from toolmend.schema.toolset import Toolset
from toolmend.seen.calls import PastCall, past_calls
from toolmend.seen.mentions import ValueMention, mentions_in
from toolmend.seen.records import Records
from toolmend.seen.sources import Sources
from toolmend.text.negation import is_straightforward

WINDOW = 60
"""How many messages back a reference may reach."""


class Seen(Deriving):
    def __init__(
        self,
        conversation: Conversation,
        toolset: Toolset,
        policy: Policy,
        now: Now | None = None,
        context: Mapping[str, Any] = {},
        proposals: Sequence[Proposal] = (),
    ) -> None:
        self.conversation, self.toolset, self.policy = conversation, toolset, policy
        self.request = conversation.request
        """The user's latest message."""
        self.now = now
        """Already in the policy's time zone, if there is one."""
        self.context = context
        """What the application knows, such as the signed-in customer."""
        self.proposals = proposals
        """All the calls of the reply, as they were read."""
        self.decided: list[Call] = []
        """Those before the one that is being checked, with their verdicts."""
        self.is_approved = False
        """Whether the calls are being checked again after the user's yes, when only faults count."""

    @lazy
    def language(self) -> Language:
        """The one to write in."""
        return self.conversation.language_under(self.policy)

    @lazy
    def is_straightforward(self) -> bool:
        """A quick test: if it holds, the request negates nothing and takes nothing back."""
        return is_straightforward(self.request)

    @lazy
    def mentions(self) -> Sequence[ValueMention]:
        """The numbers, codes, names and quoted texts in the request."""
        return mentions_in(self.request)

    @lazy
    def sources(self) -> Sources:
        """Where a value came from."""
        return Sources(self)

    @lazy
    def records(self) -> Records:
        """Those that the policy declares, as in `records.get("order", 1042)`."""
        return Records(self.calls, self.policy.records)

    @lazy
    def attempts(self) -> list[PastCall]:
        """Every earlier call that was answered, by its tool or by toolmend, the oldest first."""
        return past_calls(self.conversation, self.toolset)

    @lazy
    def calls(self) -> list[PastCall]:
        """The earlier calls that ran, with their results, the oldest first."""
        return [call for call in self.attempts if call.ran]

    @lazy
    def recent_calls(self) -> list[PastCall]:
        """Those that a reference may still reach, the latest first."""
        oldest = len(self.conversation.messages) - WINDOW
        return [call for call in reversed(self.calls) if call.at >= oldest]
