"""From a model's reply to the calls that it proposes. Nothing here raises for what a model wrote.

    messages, blocks                 any provider's messages, in one shape
    native, arguments                the calls that came as calls
    strict, tolerant, escapes        JSON, and what models write for it
    text, finder, left_behind        the calls in text
    framing, copies                  whether they are meant
    openings, runs, formats/         where one starts, and its syntax
    holdback                         the same openings, in a stream

Only spelling is forgiven: a value that was cut, or that has two readings, is a fault and is never completed.
"""

from typing import Any

from toolmend.core.call import Proposal
from toolmend.core.conversation import Conversation, Message
from toolmend.core.finding import Finding, Kind
from toolmend.core.limits import MAX_CALLS
from toolmend.core.values import ABSENT
from toolmend.reading.arguments import read_arguments
from toolmend.reading.finder import ANY_EVENT
from toolmend.reading.native import read_native
from toolmend.reading.text import read_reasoning, read_text
from toolmend.reading.tools import KnownTools
from toolmend.reading.unreadable import CUT, Unreadable

_CUT = (Finding(CUT, Kind.FAULT),)
_TOO_MANY = (Finding("too_many_calls", Kind.FAULT, evidence=str(MAX_CALLS)),)
_SCATTERED = (Finding("calls_scattered", Kind.FAULT),)


def read_reply(
    reply: Message, tools: KnownTools, conversation: Conversation, *, cut: bool, text_calls: bool
) -> tuple[list[Proposal], str]:
    """The reply's proposals, and its text less the calls that were read out of it."""
    calls, text = reply.calls, reply.text
    if not calls:
        if text_calls and text and not text.isspace():
            return read_text(text, tools, conversation, cut=cut)
        is_lost = text_calls and reply.reasoning and not cut
        return read_reasoning(reply.reasoning, tools, conversation) if is_lost else [], text
    if len(calls) > MAX_CALLS:
        return [Proposal(call.name, ABSENT, _TOO_MANY, index) for index, call in enumerate(calls)], text
    proposals: list[Proposal] = []
    for index, call in enumerate(calls):
        proposals += read_native(call, index, tools)
    if cut:
        # Servers and SDKs close cut arguments themselves, so only a call that another follows is known to be whole.
        last = proposals[-1]
        proposals[-1] = Proposal(last.name, ABSENT, _CUT, last.index)
    if text and text_calls and ANY_EVENT.search(text):
        written, rest = read_text(text, tools, conversation, cut=cut)
        if missed := _missed(written, proposals, tools):
            return proposals + missed, rest
    return proposals, text


def decoded(raw: Any) -> Any:
    """The value of JSON text, where it has one reading, or `ABSENT`. Other values pass."""
    if not isinstance(raw, str):
        return raw
    try:
        values, repairs = read_arguments(raw)
    except Unreadable:
        return ABSENT
    return values[0] if len(values) == 1 and "json_unquoted" not in repairs else ABSENT


def _missed(written: list[Proposal], native: list[Proposal], tools: KnownTools) -> list[Proposal]:
    """Faults for whole calls that the server left in the text. Scraps and copies of its own calls are no loss."""
    delivered = {(tools(call.name), _gist(call.arguments)) for call in native} if written else set()
    return [
        Proposal(call.name, call.arguments, _SCATTERED)
        for call in written
        if call.arguments is not ABSENT and (tools(call.name), _gist(call.arguments)) not in delivered
    ]


def _gist(arguments: Any) -> str:
    """The same for two copies of a call, whichever of them has its values as text."""
    return str(sorted(f"{key}={item}" for key, item in arguments.items())) if type(arguments) is dict else ""
