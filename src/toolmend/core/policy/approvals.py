"""Which calls wait for the user, and for how long."""

from typing import Annotated, Literal

from msgspec import Meta

from toolmend.core.policy.section import Section


class ApprovalPolicy(Section, frozen=True):
    confirm: Literal["irreversible", "writes"] = "irreversible"
    """Which calls wait for the user. `writes` includes the irreversible ones."""
    expires_after: Annotated[float, Meta(gt=0, le=366 * 86400)] = 900.0
    """Seconds for which a question can be answered."""
