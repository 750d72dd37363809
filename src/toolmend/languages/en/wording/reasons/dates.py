"""Findings on dates in calls."""

REASONS = {
    "date_mismatch": '{place} does not match "{evidence}", which can mean: {options}.',
    "time_mismatch": 'The time of day in {place} does not match "{evidence}", which can mean: {options}.',
    "date_unsourced": "Nothing in the conversation gives the date or time in {place}.",
    "date_omitted": 'The user said "{evidence}", but the call has no dates, such as {place}.',
    "date_order": "{place} is later than {evidence}.",
    "date_words": "{place} is written as {evidence}: {after}.",
    "date_unit": "{place} is a Unix time in another unit than its description asks for. It should be {after}.",
    "date_ambiguous": "{place} is written as {evidence}, and what you sent can mean: {options}.",
    "date_layout": "{place} is written as {evidence}.",
    "date_impossible": "{place} names a day that does not exist.",
}

ADVICE = {
    "date_unsourced": "If you do not know it, ask the user.",
}

QUESTIONS = {
    "date_omitted": 'You said "{evidence}". Should I keep to those dates?',
    "date_mismatch": 'You said "{evidence}". Which date should I use: {options} or {before}?',
    "time_mismatch": 'You said "{evidence}". Which time should I use: {options} or {before}?',
    "date_unsourced": "Which date or time should I use? I had {before}, but you have not named it.",
    "date_order": "The start, {before}, would be after the end. Which dates should I use?",
    "date_ambiguous": "Which date do you mean by {before}: {options}?",
    "date_layout": "Which date do you mean by {before}?",
    "date_impossible": "{before} is not in the calendar. Which date should I use?",
}
