"""The model that gives a second opinion on calls, and its bounds."""

from typing import Annotated, Literal

from msgspec import Meta

from toolmend.core.policy.section import Section


class OpinionPolicy(Section, frozen=True):
    model: Annotated[str, Meta(min_length=1)] | None = None
    """A model of the same provider. None means no second opinion."""
    calls: Literal["writes", "all"] = "writes"
    seconds: Annotated[float, Meta(gt=0)] = 20.0
    """After these, the other verdicts stand."""
    max_prompt: Annotated[int, Meta(ge=4000)] = 48_000
    """Characters that the reviewing model is shown."""
