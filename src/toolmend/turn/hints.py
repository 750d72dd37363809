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
    if (body.get("thinking") or {}).get("type", "disabled") != "disabled" and wire.form == "anthropic":
        return body
    history = wire.history(body)
    for at in reversed(range(len(history))):
        own = wire.conversation({wire.history_key: history[at : at + 1]})
        if own.request:
            if any(message.text.startswith(NOTE) for message in own.messages):
                break
            earlier: Conversation = wire.conversation(body | {wire.history_key: history[:at]})
            if text := note(own.request, earlier, now=now, policy=policy):
                noted = wire.with_note(history[at], text)
                return body | {wire.history_key: [*history[:at], noted, *history[at + 1 :]]}
            break
    return body
