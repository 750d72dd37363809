"""What a check of meaning may look at."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from msgspec import Struct

from toolmend.core.call import Proposal
from toolmend.core.conversation import Conversation, Now
from toolmend.core.finding import Finding
from toolmend.core.policy import Policy
from toolmend.core.values import Json
from toolmend.schema.toolset import Offer, Toolset


class Scene(Struct, frozen=True):
    offer: Offer
    """The tool that is being called."""
    toolset: Toolset
    conversation: Conversation
    """Everything before the reply."""
    policy: Policy
    now: Now | None
    """Already in the policy's time zone, if there is one."""
    context: Mapping[str, Any]
    """What the application knows, such as the signed-in customer."""
    proposals: Sequence[Proposal]
    """All the calls of the reply, this one among them."""


Check = Callable[[Scene, Json], Sequence[Finding]]
