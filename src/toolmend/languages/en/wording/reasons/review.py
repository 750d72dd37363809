"""Findings of the review itself, and of the second opinion."""

REASONS = {
    "check_failed": ("The check {evidence} could not be made."),
}

ADVICE = {
    "check_failed": ("Tell the user that this cannot be done now."),
}

QUESTIONS: dict[str, str] = {}
