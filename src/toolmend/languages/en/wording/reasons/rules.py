"""Findings on rules, records and the application's context."""

REASONS = {
    "context_filled": "The application supplies {place}.",
    "context_mismatch": "The application supplies {place}, and no other value is allowed.",
    "context_absent": "{place} must come from the application, which has not supplied it.",
    "rule_broken": "The arguments break this rule: {evidence}",
    "rule_failed": "This rule could not be checked with these arguments: {evidence}",
    "record_unseen": "A rule needs {evidence}, which no result has shown.",
    "value_clamped": "{place} was {before}, and is brought within its range as {after}.",
}

ADVICE = {
    "record_unseen": "First look it up with {options}.",
    "context_mismatch": "Leave it out; if the user asked for another, tell them that this is not possible.",
    "context_absent": "Tell the user that this cannot be done.",
}

QUESTIONS: dict[str, str] = {}
