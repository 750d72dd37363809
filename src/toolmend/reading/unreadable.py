"""Why text cannot be read. The exception stays inside this package: callers get it as a finding."""

import re

from toolmend.core.finding import Finding, Kind

CUT = "call_cut"


class Unreadable(Exception):
    def __init__(self, code: str, at: int = 0, evidence: str = "", *, name: str = "") -> None:
        self.code, self.at, self.evidence = code, at, evidence
        self.name = name
        """The tool that was being called, where a reader got that far."""

    @property
    def finding(self) -> Finding:
        return Finding(self.code, Kind.FAULT, evidence=self.evidence)


def stuck(text: str, at: int, code: str = "call_broken") -> Unreadable:
    """For a reader that cannot go on from `at`. If the text ends there, the call was cut."""
    return Unreadable(CUT if at == len(text) else code, at)


def matched(found: re.Match[str] | None) -> re.Match[str]:
    """For a pattern that matches anywhere, if only the empty string."""
    assert found is not None
    return found
