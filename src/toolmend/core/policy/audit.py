"""What is recorded, and for how long."""

from toolmend.core.policy.section import Section


class AuditPolicy(Section, frozen=True):
    pass
