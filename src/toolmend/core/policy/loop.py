"""Bounds on the work that one request may cause."""

from collections.abc import Sequence
from typing import Annotated

from msgspec import Meta

from toolmend.core.policy.section import Section


class LoopPolicy(Section, frozen=True):
    corrections: Annotated[int, Meta(ge=0, le=32)] = 2
    """How many more times each model is asked after a reply whose calls cannot run."""
    correction_seconds: Annotated[float, Meta(gt=0)] = 300.0
    """How long each model gets for those."""
    fallback: Sequence[Annotated[str, Meta(min_length=1)]] = ()
    """Models that are tried in turn when corrections run out."""
    hints: bool = False
    """Whether `wrap` and the proxy add the Agent's self-correction line and its note on dates to prompts."""
    max_rounds: Annotated[int, Meta(ge=0)] = 128
    """Rounds of tool calls that an Agent runs for one request."""
    max_depth: Annotated[int, Meta(ge=0)] = 128
    """Automatic invocations nested in one chain of calls."""
