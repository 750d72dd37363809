"""Findings on values that are valid but suspect."""

REASONS = {
    "placeholder": ("{place} looks like a placeholder, not a real value."),
    "identifier_unsourced": ("The identifier in {place} appears nowhere in the conversation."),
    "number_unsourced": ("The number in {place} is not in the conversation and does not follow from it."),
    "text_unsourced": ("Nothing in the conversation gives {place} this value."),
    "example_copied": ("{place} repeats an example from the tool's description, which the user did not give."),
    "text_reworded": ("{place} is not worded as the user gave it."),
    "number_derived": ("The number in {place} was not given."),
    "value_is_request": ("{place} only repeats the whole request."),
    "value_empty": ("{place} is required but empty."),
    "value_not_a_name": ("{place} takes a name, and this does not look like one."),
    "value_reused": ("{place} repeats a value that was given once, for another parameter."),
    "value_incomplete": ('{place} is described as taking the form "{evidence}".'),
    "value_markup": ("{place} contains the markup of the call itself, and may have swallowed another parameter."),
    "value_escaped": ("{place} contains HTML entities."),
    "value_backslashes": ("The backslashes in {place} seem to have become control characters."),
    "value_encoded": ("{place} still has the quotes, brackets or escapes of JSON inside it."),
    "fraction_as_percentage": ("{place} takes a fraction, such as 0.25 for 25%, but holds the percentage."),
    "percentage_as_fraction": ("{place} takes a percentage, such as 25 for 25%, but holds a fraction."),
    "scale_unstated": ("The user gave a percentage. Check whether {place} takes it as it is or as a fraction."),
    "choice_unasked": ("The user did not ask for {before} as {place}."),
    "choice_other": ("{place} is {before}, but the user's words point to {options}."),
    "request_uncarried": ('The user mentioned "{evidence}", which no argument carries.'),
    "tool_unfit": ("This tool does not seem to do what the user asked."),
    "tool_outranked": ("{evidence} seems to fit the request better."),
    "tool_ambiguous": ("Several tools fit the request, so the user is asked to choose: {options}."),
}

ADVICE = {
    "placeholder": ("Look it up or ask the user; do not invent it."),
    "identifier_unsourced": ("Look it up or ask the user; do not invent it."),
    "number_unsourced": ("Look it up or ask the user; do not invent it."),
    "text_unsourced": ("Look it up or ask the user; do not invent it."),
    "example_copied": ("Look it up or ask the user; do not invent it."),
    "number_derived": ("Check how it was worked out."),
    "value_empty": ("Look it up or ask the user; do not invent it."),
    "value_not_a_name": ("Look it up or ask the user; do not invent it."),
    "value_reused": ("Look it up or ask the user; do not invent it."),
    "value_markup": ("Send each value by itself, without tags."),
    "value_escaped": ("Write characters such as & < > as they are."),
    "value_backslashes": ("In JSON, double each one."),
    "value_encoded": ("Encode the arguments only once."),
    "tool_unfit": ("If no tool does, answer without one."),
}

QUESTIONS = {
    "tool_ambiguous": ("{evidence}"),
}
