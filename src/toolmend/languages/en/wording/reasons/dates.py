"""Findings on dates in calls."""

REASONS = {
    "date_wrong": ('The user said "{evidence}", so {place} should be {after}.'),
    "date_mismatch": ('{place} does not match "{evidence}", which can mean: {options}.'),
    "time_mismatch": ('The time of day in {place} does not match "{evidence}", which can mean: {options}.'),
    "date_unsourced": ("Nothing in the conversation gives the date or time in {place}."),
    "date_order": ("{place} is later than {evidence}."),
    "date_words": ("{place} is written as {evidence}: {after}."),
    "date_ambiguous": ("{place} is written as {evidence}, and what you sent can mean: {options}."),
    "date_layout": ("{place} is written as {evidence}."),
    "date_impossible": ("{place} names a day that does not exist."),
}

ADVICE = {
    "date_unsourced": ("If you do not know it, ask the user."),
}

QUESTIONS: dict[str, str] = {}
