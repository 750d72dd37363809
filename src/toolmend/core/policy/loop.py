"""Bounds on the work that one request may cause."""

from toolmend.core.policy.section import Section


class LoopPolicy(Section, frozen=True):
    pass
