"""What toolmend noticed about a call."""

from enum import StrEnum
from typing import Any

from msgspec import Struct

from toolmend.core.values import ABSENT, Path


class Kind(StrEnum):
    FORM = "form"
    """A repair with one possible reading."""
    INFERRED = "inferred"
    """A repair of what is not valid as sent, with one likely reading. Reads get it; for others it is suggested."""
    DOUBT = "doubt"
    """Valid, but with no source. The model is told once."""
    CONTRADICTION = "contradiction"
    """Valid, but the conversation says otherwise. The model makes a second draft, and then the user is asked."""
    FAULT = "fault"
    """The call cannot run."""
    QUESTION = "question"
    """Only the user can settle it."""


class Fact(Struct, frozen=True):
    """What some words of the conversation mean. It names no parameter, so it stays true when the model was right."""

    words: str
    meaning: str
    """As a model reads it: `2027-03-03`, `claim_no "EX70931"`, `3800`."""


class Finding(Struct, frozen=True, omit_defaults=True):
    code: str
    """A stable snake_case name; The policy's `findings` and the audit go by it."""
    kind: Kind
    path: Path = ()
    """The place in the arguments; empty for the name or the call as a whole."""
    evidence: str = ""
    """A few words that show why: the user's own, a rule, or a schema's constraint."""
    before: Any = ABSENT
    """What the model sent."""
    after: Any = ABSENT
    """What a repair puts there. A repair with a `before` and no `after` removes the value."""
    options: tuple[Any, ...] = ()
    """The allowed alternatives, or the candidates of a question."""
    facts: tuple[Fact, ...] = ()
    """For a contradiction: what the note of a second draft has to say."""
    message: str = ""
    """The reason, from a check that brings its own. Otherwise each language has a sentence for the code."""
