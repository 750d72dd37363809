"""From a request to a reply that an application may act on. Nothing here does I/O: generators yield effects.

`machine` is the state machine, on decoded payloads. `http` runs it on the bytes of a request and its response.
"""

from toolmend.turn.caller import ApprovalAnswer, Caller
from toolmend.turn.effects import Block, Purpose, Send
from toolmend.turn.http import UpstreamError
from toolmend.turn.internal_errors import InternalError
from toolmend.turn.machine import Turn
from toolmend.turn.outcome import CorrectionsExhausted, Outcome

__all__ = [
    "ApprovalAnswer",
    "Block",
    "Caller",
    "CorrectionsExhausted",
    "InternalError",
    "Outcome",
    "Purpose",
    "Send",
    "Turn",
    "UpstreamError",
]
