"""Findings on references, missing values, vocabulary, choices and flags."""

REASONS = {
    "reference_resolved": '{place} needs the value itself: "{evidence}" is {after}.',
    "reference_other_row": 'The user said "{evidence}", which seems to be {options}.',
    "reference_excepted": '{place} has {options}, which the user ruled out: "{evidence}".',
    "item_omitted": '{place} lacks "{evidence}", which the user listed with the others.',
    "reference_unsure": "{place} needs the value itself, not words that point at it. Earlier there was: {options}.",
    "reference_unresolved": "{place} needs the value itself, not words that point at it.",
    "reference_ambiguous": "{place} could be any of {options}. Only the user can say which.",
    "missing_value_seen": "{place} is required. The conversation has {options}.",
    "vocabulary_word": 'For {place}, "{evidence}" means {after}.',
    "vocabulary_several": '{place} takes one value, and "{evidence}" means all of {options}.',
    "vocabulary_negated": (
        '{place} seems to say the opposite of what the user said about "{evidence}", which means {options}.'
    ),
    "vocabulary_partial": 'Here "{evidence}" covers all of {options}, and {place} has only a part.',
    "vocabulary_unused": 'The user said "{evidence}", which for {place} means {options}.',
    "choice_negated": '{place} has what the user ruled out: "{evidence}".',
    "choice_unused": 'The user said "{evidence}", which for {place} means {options}.',
    "flag_negated": 'The user ruled out "{evidence}", which seems to make {place} {options}.',
    "flag_unused": 'The user asked for "{evidence}", which seems to make {place} {options}.',
    "choice_unasked": "{place} narrows the search to {before}, which the user did not ask for.",
    "reference_unused": 'The user pointed at "{evidence}", which this call does not carry. It fits {options}.',
}

ADVICE = {
    "reference_other_row": "Check {place} and what goes with it.",
    "reference_unresolved": "Look it up, or ask the user.",
    "missing_value_seen": "Use that only if it is what the user means now, and ask if they have not said.",
    "vocabulary_several": "Make a call for each that is meant.",
    "vocabulary_partial": "Check what the user meant.",
}

QUESTIONS = {
    "choice_unasked": "Should I look only at {before}?",
    "reference_unused": 'What would you like me to do about "{evidence}"?',
    "reference_other_row": 'By "{evidence}", do you mean {options}? I was about to use {before}.',
    "vocabulary_partial": 'Should "{evidence}" cover all of {options}?',
    "vocabulary_negated": 'Should "{evidence}" be included, or left out?',
    "vocabulary_unused": 'Should this be for "{evidence}" only?',
    "reference_ambiguous": "Which one do you mean?\n{evidence}",
    "missing_value_seen": "I need one more detail: {evidence}. Is it {options}, or something else?",
    "reference_excepted": 'Should "{evidence}" be included, or left out?',
    "item_omitted": 'Should "{evidence}" be included, or left out?',
    "choice_negated": 'Should "{evidence}" be included, or left out?',
    "choice_unused": 'Should this be for "{evidence}"?',
    "flag_negated": 'Just to be sure about "{evidence}": do you want that, or not?',
    "flag_unused": 'Just to be sure about "{evidence}": do you want that, or not?',
}
