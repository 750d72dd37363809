"""What `loop.hints` adds to a request that is not an Agent's."""

from toolmend.core.conversation import Conversation, Now
from toolmend.core.policy import Policy
from toolmend.core.values import Json
from toolmend.languages.marks import NOTE
from toolmend.note import note
from toolmend.wire import Wire
from toolmend.wording.turn import SELF_CORRECTION


def with_hints(wire: Wire, body: Json, policy: Policy, now: Now | None) -> Json:
    body = wire.with_system_line(body, SELF_CORRECTION)
    # The application does not keep the note, so it is gone from this message once the user writes another.
    # Thinking that was bound to it would then be refused.
    if wire.binds_reasoning(body):
        return body
    conversation = wire.conversation(body)
    start = conversation.turn_start
    if start < 0 or any(message.text.startswith(NOTE) for message in conversation.messages[start:]):
        return body
    text = note(conversation.request, Conversation(conversation.messages[:start]), now=now, policy=policy)
    return wire.noted(body, text) if text else body
