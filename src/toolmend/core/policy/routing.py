"""How tools are ranked and shortlisted."""

from toolmend.core.policy.section import Section


class RoutingPolicy(Section, frozen=True):
    pass
