"""Findings on calls that are valid but suspect."""

from toolmend.core.language import Phrase

REASONS: dict[str, Phrase] = {}
QUESTIONS: dict[str, Phrase] = {}
