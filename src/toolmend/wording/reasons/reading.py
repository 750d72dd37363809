"""Findings on reading a reply."""

from toolmend.core.language import Phrase

REASONS: dict[str, Phrase] = {}
