"""A request as the scripted model received it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from toolmend.testing.script import ToolCall

Json = dict[str, Any]
Form = Literal["openai", "responses", "anthropic", "gemini", "ollama", "bedrock"]


@dataclass(frozen=True)
class Entry:
    """One step of a conversation: someone's words and calls, or one tool's result."""

    role: Literal["system", "user", "assistant", "tool"]
    text: str = ""
    calls: tuple[ToolCall, ...] = ()
    answers: str | None = None
    """For a result, the id of its call."""


@dataclass
class Request:
    form: Form
    path: str
    headers: Mapping[str, str] = field(repr=False)
    """With names in lower case."""
    raw: bytes = field(repr=False)
    body: Json = field(repr=False)
    model: str
    stream: bool
    number: int
    """How many requests the server had before this one. Ids are made from it."""
    tools: list[str] = field(default_factory=list)
    """The names of the advertised functions."""
    tool_choice: str = "auto"
    """`auto`, `required` or `none`, however the provider spells it."""
    transcript: list[Entry] = field(default_factory=list)
    refusal: str | None = None
    """Why it was answered with a 400 and took no step of the script."""

    @property
    def system(self) -> str:
        return "\n".join(entry.text for entry in self.transcript if entry.role == "system")

    @property
    def user(self) -> str:
        """The latest user message."""
        return next((entry.text for entry in reversed(self.transcript) if entry.role == "user"), "")

    @property
    def results(self) -> list[str]:
        """The tool results since the model last spoke."""
        start = max((at for at, entry in enumerate(self.transcript) if entry.role == "assistant"), default=0)
        return [entry.text for entry in self.transcript[start:] if entry.role == "tool"]
