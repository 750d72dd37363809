"""What is recorded, and for how long."""

from typing import Annotated, Any

from msgspec import Meta

from toolmend.core.errors import DefinitionError
from toolmend.core.policy.section import Section


class AuditPolicy(Section, frozen=True):
    values: bool = False
    """Whether records hold the values and words that a finding is about. They never hold credentials."""
    retention_days: Annotated[float, Meta(gt=0)] = 30.0
    """For records, settled approvals and idle conversations."""
    flush_after: Annotated[float, Meta(gt=0, le=3600)] = 1.0
    """Seconds that a record may wait in memory, which is what a crash can lose."""
    callback: Any = None
    """A function that gets each `Event` as it happens."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.callback is not None and not callable(self.callback):
            raise DefinitionError("callback: expected a function, which only a policy written in Python can give")
