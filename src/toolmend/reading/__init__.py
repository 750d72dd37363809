"""From a model's reply to the calls that it proposes."""

from typing import Any

import jiter

from toolmend.core.call import Proposal
from toolmend.core.conversation import Conversation, Message
from toolmend.core.finding import Finding, Kind
from toolmend.core.values import ABSENT
from toolmend.reading.tools import KnownTools


def read_reply(
    reply: Message, tools: KnownTools, conversation: Conversation, *, cut: bool, text_calls: bool
) -> tuple[list[Proposal], str]:
    """The reply's proposals, and its text less the calls that were read out of it."""
    proposals = []
    for index, call in enumerate(reply.calls):
        value = decoded(call.arguments)
        broken = value is ABSENT and call.arguments != ""
        proposals.append(Proposal(call.name, value, (Finding("wrong_type", Kind.FAULT),) if broken else (), index))
    return proposals, reply.text


def decoded(raw: Any) -> Any:
    """The value of JSON text, read as tolerantly as a call's arguments are, or `ABSENT`. Other values pass."""
    try:
        return jiter.from_json(raw.encode()) if isinstance(raw, str) else raw
    except ValueError:
        return ABSENT
