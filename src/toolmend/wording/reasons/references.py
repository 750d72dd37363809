"""Findings on references, missing values, vocabulary and rules."""

from toolmend.core.language import Phrase

REASONS: dict[str, Phrase] = {}
QUESTIONS: dict[str, Phrase] = {}
