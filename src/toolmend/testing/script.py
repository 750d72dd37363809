"""What a scripted model does when it is asked, in terms that are the same for every provider."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any


@dataclass(frozen=True)
class ToolCall:
    name: str
    arguments: str
    """The text that the model wrote, which need not be JSON."""
    id: str | None = None

    @property
    def value(self) -> Any:
        """The decoded arguments, or their text if it is not JSON."""
        try:
            return json.loads(self.arguments)
        except ValueError:
            return self.arguments


@dataclass(frozen=True)
class ScriptedReply:
    """One assistant message. Replies add up: `say("One moment.") + call("a") + call("b")`."""

    text: str = ""
    calls: tuple[ToolCall, ...] = ()
    thinking: str = ""
    source: str = ""
    is_programmed: bool = False
    is_cut: bool = False
    reason: str | None = None
    stall_after: int | None = None
    drop_after: int | None = None

    def __add__(self, other: "ScriptedReply") -> "ScriptedReply":
        text, thinking = self.text + other.text, self.thinking + other.thinking
        source = self.source or other.source
        return replace(other, text=text, calls=self.calls + other.calls, thinking=thinking, source=source)

    def programmed(self) -> "ScriptedReply":
        """The same reply, with its calls made by the model's own code, in the formats that have that."""
        return replace(self, is_programmed=True)

    def ended(self, reason: str) -> "ScriptedReply":
        """The same reply, with this very finish reason."""
        return replace(self, reason=reason)

    def cut(self) -> "ScriptedReply":
        """The same reply, with the finish reason that says it ran out of tokens."""
        return replace(self, is_cut=True)

    def stalled(self, after: int = 0) -> "ScriptedReply":
        """Waits for `ScriptedModel.release` after that many events of a stream, or before a whole reply."""
        return replace(self, stall_after=after)

    def dropped(self, after: int = 0) -> "ScriptedReply":
        """Loses the connection after that many events of a stream (negative: from its end), or before a whole reply."""
        return replace(self, drop_after=after)


@dataclass(frozen=True)
class Failure:
    status: int
    message: str
    headers: Mapping[str, str] = field(default_factory=dict)


def say(text: str = "", *, thinking: str = "", source: str = "") -> ScriptedReply:
    """Plain text. `thinking` is sent as the provider's signed reasoning, and the URL `source` as a citation."""
    return ScriptedReply(text, thinking=thinking, source=source)


def call(name: str, arguments: Any = None, *, id: str | None = None) -> ScriptedReply:
    """A tool call. Text is sent as it is, so it can be broken; any other value is encoded as JSON."""
    if not isinstance(arguments, str):
        arguments = json.dumps({} if arguments is None else arguments, ensure_ascii=False)
    return ScriptedReply(calls=(ToolCall(name, arguments, id),))


def error(status: int = 500, message: str = "scripted error", *, headers: Mapping[str, str] | None = None) -> Failure:
    """An HTTP error, in the provider's own shape."""
    return Failure(status, message, headers or {})


def hang(then: str = "") -> ScriptedReply:
    """No answer until `ScriptedModel.release`."""
    return say(then).stalled()
