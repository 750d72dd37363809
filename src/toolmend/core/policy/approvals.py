"""Which calls wait for the user, and for how long."""

from typing import Literal

from toolmend.core.policy.section import Section


class ApprovalPolicy(Section, frozen=True):
    confirm: Literal["irreversible", "writes"] = "irreversible"
    """Which calls wait for the user. `writes` includes the irreversible ones."""
