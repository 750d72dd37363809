"""Findings of the review itself, and of the second opinion."""

REASONS = {
    "check_failed": ("无法完成检查 {evidence}。"),
}

ADVICE = {
    "check_failed": ("请告知用户暂时无法办理。"),
}

QUESTIONS: dict[str, str] = {}
