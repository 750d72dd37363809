"""Findings on dates in calls."""

from toolmend.core.language import Phrase

REASONS: dict[str, Phrase] = {}
