"""Bounds and credentials of the proxy."""

from toolmend.core.policy.section import Section


class ProxyPolicy(Section, frozen=True):
    pass
