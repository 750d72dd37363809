"""Findings on calls that are held against earlier calls and their results."""

REASONS = {
    "call_repeated": "This call has just returned the same result several times.",
    "calls_alternating": "The same few calls have just gone round several times, with the same results.",
    "call_duplicated": "The reply holds this same call more than once, and each would run.",
    "write_repeated": "This same call has already succeeded, and would take effect a second time.",
    "refusal_repeated": "This same call has already been refused, and nothing has changed since.",
    "record_state": "{before} was last seen as {options}, which this action is not for.",
    "record_foreign": "{before} was last seen to belong to {options}, not to {evidence}.",
    "record_unavailable": "{before} was last seen as unavailable.",
    "amount_over_balance": "{before} is more than the {options} that {evidence} was last seen to allow.",
    "total_too_low": "{place} comes to less than the prices that were seen for what is bought: {evidence}.",
    "change_is_none": "{place} is the same as before, so it would change nothing.",
    "lists_unpaired": "{place} and {evidence} go together item by item, but differ in length.",
}

ADVICE = {
    "call_repeated": "Use that result, or try something else.",
    "calls_alternating": "Use those results, or try something else.",
    "write_repeated": "Use its result.",
    "refusal_repeated": "Deal with the reason that the tool gave, or tell the user.",
    "record_state": "Choose an action that fits, or tell the user.",
    "record_unavailable": "Offer the user what is available.",
    "change_is_none": "Send what the user wants changed, or tell them.",
}

QUESTIONS: dict[str, str] = {}
