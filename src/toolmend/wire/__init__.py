"""The providers' formats: one module for each views and patches its payloads, and one in `streams` its events.

A payload is patched, never rebuilt, so fields that we do not know survive. Nothing changes its input.
"""

from toolmend.wire.anthropic import Anthropic
from toolmend.wire.base import Wire
from toolmend.wire.chat import Chat
from toolmend.wire.gemini import Gemini
from toolmend.wire.reply import Reply, Result
from toolmend.wire.responses import Responses

__all__ = ["WIRES", "Reply", "Result", "Wire"]

WIRES: dict[str, Wire] = {wire.form: wire for wire in (Chat(), Responses(), Anthropic(), Gemini())}
