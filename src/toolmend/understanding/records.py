"""What was made of a message."""

from typing import Any

from msgspec import Struct

from toolmend.core.finding import Finding
from toolmend.core.values import Json
from toolmend.routing import Candidate
from toolmend.routing.values import ValueType


class Entity(Struct, frozen=True):
    kind: ValueType
    text: str
    start: int
    """Where `text` begins in the message."""
    value: Any
    """As JSON. For a time, its readings, each with a `start` and an `end`."""
    unit: str = ""
    parameters: tuple[str, ...] = ()
    """Those that it filled."""

    @property
    def end(self) -> int:
        return self.start + len(self.text)


class Question(Struct, frozen=True):
    text: str
    """For the user, in their language."""
    parameter: str = ""
    """Empty for a question about the intent, or about the call as a whole."""
    options: tuple[Any, ...] = ()


class Understanding(Struct, frozen=True):
    intent: str | None
    """The tool, or None if that is still open or none fits."""
    confidence: float
    """The router's probability for `intent`, or else for the best candidate."""
    arguments: Json
    entities: tuple[Entity, ...]
    questions: tuple[Question, ...]
    ranked: tuple[Candidate, ...] = ()
    findings: tuple[Finding, ...] = ()
    """From the review of the call."""

    @property
    def complete(self) -> bool:
        """Whether there is a valid call and nothing left to ask."""
        return self.intent is not None and not self.questions
