"""Findings on values that are valid but suspect."""

_OTHER = '{place} is {before}, but the user said "{evidence}".'
_LOOK_UP = "Look it up or ask the user; do not invent it."
_WHICH = "Just to be sure: do you mean {options} or {before}?"

REASONS = {
    "placeholder": "{place} looks like a placeholder, not a real value.",
    "value_empty": "{place} is required but empty.",
    "identifier_unsourced": "The identifier in {place} appears nowhere in the conversation.",
    "number_unsourced": "The number in {place} is not in the conversation and does not follow from it.",
    "text_unsourced": "Nothing in the conversation gives {place} this value.",
    "example_copied": "{place} repeats an example from the tool's description, which the user did not give.",
    "identifier_other": _OTHER,
    "number_other": _OTHER,
    "name_other": _OTHER,
    "value_replaced": '{place} is {before}, but the user changed that to "{evidence}".',
    "value_miscopied": "{place} is {before}, but the conversation has {options}.",
    "unit_mismatch": '{place} is {before}, but "{evidence}" is {options} in its unit.',
    "fraction_as_percentage": "{place} takes a fraction, such as 0.25 for 25%, but holds the percentage.",
    "percentage_as_fraction": "{place} takes a percentage, such as 25 for 25%, but holds a fraction.",
    "scale_unstated": "The user gave a percentage. Check whether {place} takes it as it is or as a fraction.",
    "bound_reversed": "{place} is {before}, but the user asked for {options}.",
    "ends_swapped": "The call goes from {before} to {options}, but the user said the opposite.",
    "request_uncarried": 'The user mentioned "{evidence}", which no argument carries.',
    "value_incomplete": '{place} is described as taking the form "{evidence}".',
    "value_markup": "{place} contains the markup of the call itself, and may have swallowed another parameter.",
    "value_escaped": "{place} contains HTML entities.",
    "value_backslashes": "The backslashes in {place} seem to have become control characters.",
    "value_nul": "{place} has a NUL character where an accented letter seems to be meant.",
    "value_encoded": "{place} still has the quotes, brackets or escapes of JSON inside it.",
    "content_elided": '{place} has the line "{evidence}" in place of part of the file, which would be lost.',
    "content_numbered": "{place} has the line numbers with which the file was shown.",
    "content_masked": '{place} has the mask "{evidence}" that was shown in place of a secret, which would be lost.',
    "content_one_line": "{place} is one line, with a backslash and an n where each line should end.",
    "optionals_blank": "The call would blank {options}, which the user did not mention.",
    "tool_unsuited": 'The user gave "{evidence}", for which this tool has no place. {options} would take it.',
    "tool_ambiguous": "Several tools fit the request, so the user is asked to choose: {options}.",
}

ADVICE = {
    "placeholder": _LOOK_UP,
    "value_empty": _LOOK_UP,
    "identifier_unsourced": _LOOK_UP,
    "number_unsourced": _LOOK_UP,
    "text_unsourced": _LOOK_UP,
    "example_copied": _LOOK_UP,
    "value_miscopied": "If that is the one, copy it exactly. If not, look yours up.",
    "value_markup": "Send each value by itself, without tags.",
    "value_escaped": "Write characters such as & < > as they are.",
    "value_backslashes": "In JSON, double each one.",
    "value_nul": "Write the letter as it is, without an escape.",
    "value_encoded": "Encode the arguments only once.",
    "content_elided": "Send the whole content.",
    "content_numbered": "Send the lines without them.",
    "content_masked": "Change only the lines that need it, or ask the user.",
    "content_one_line": "Escape each line break only once.",
    "optionals_blank": "Leave out what is not to change.",
}

QUESTIONS = {
    "identifier_other": _WHICH,
    "number_other": _WHICH,
    "name_other": _WHICH,
    "value_replaced": _WHICH,
    "value_miscopied": _WHICH,
    "unit_mismatch": 'Just to be sure: do you mean "{evidence}"?',
    "fraction_as_percentage": 'Just to be sure: do you mean "{evidence}"?',
    "percentage_as_fraction": 'Just to be sure: do you mean "{evidence}"?',
    "bound_reversed": 'Just to be sure: do you mean above or below "{evidence}"?',
    "ends_swapped": "Just to be sure: is it from {options} to {before}, or the other way round?",
    "tool_unsuited": 'What would you like me to do with "{evidence}"?',
    "tool_ambiguous": "{evidence}",
}
