"""Findings of the review itself, and of the second opinion."""

REASONS = {
    "check_refused": "The check {evidence} refused this call.",
    "unchecked": "This tool is guarded, and its calls cannot be checked.",
    "second_opinion": "A reviewer doubts this call: {evidence}",
    "one_call_at_a_time": "A reply can hold only one call.",
    "number_inexact": "Mending the call would round a number.",
    "check_failed": ("The check {evidence} could not be made."),
}

ADVICE = {
    "unchecked": "Tell the user that this cannot be done now.",
    "one_call_at_a_time": "Send the next when you have its result.",
    "number_inexact": "Send strict JSON, with the names and types of the schema and the same digits.",
    "check_failed": ("Tell the user that this cannot be done now."),
}

QUESTIONS: dict[str, str] = {}
