"""Findings on calls that are held against earlier calls and their results."""

REASONS = {
    "call_repeated": ("This call has just returned the same result several times."),
    "call_duplicated": ("The reply holds this same call more than once, and each would run."),
}

ADVICE = {
    "call_repeated": ("Use that result, or try something else."),
}

QUESTIONS: dict[str, str] = {}
