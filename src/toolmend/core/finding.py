"""What toolmend noticed about a call."""

from enum import StrEnum
from typing import Any

from msgspec import Struct

from toolmend.core.values import ABSENT, Path


class Kind(StrEnum):
    FORM = "form"
    """A repair with one possible reading."""
    INFERRED = "inferred"
    """A repair with one reading, on evidence. It is applied to reads and suggested for other calls."""
    DOUBT = "doubt"
    """Valid but suspect. The model is told once."""
    FAULT = "fault"
    """The call cannot run."""
    QUESTION = "question"
    """Only the user can settle it."""


class Finding(Struct, frozen=True, omit_defaults=True):
    code: str
    """A stable snake_case name; `wording` has a sentence for each."""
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
