"""Findings on names, keys, types and constraints."""

REASONS = {
    "name_form": ("The tool is spelled {after}."),
    "name_resolved": ("The application's resolver chose {after}."),
    "name_guess": ("There is no such tool. Did you mean {after}?"),
    "name_ambiguous": ("The name fits several tools: {options}."),
    "name_unknown": ("There is no such tool. You may call: {options}."),
    "no_tools": ("No tool may be called now."),
    "arguments_empty": ("Empty arguments were read as {{}}."),
    "arguments_missing": ("The call has no arguments."),
    "arguments_wrapped": ("The arguments were wrapped in {evidence}."),
    "arguments_positional": ("Give each value its parameter's name."),
    "arguments_unnamed": ("Give each value its parameter's name: {options}."),
    "key_form": ("The key {before} is spelled {after}."),
    "key_flattened": ("The key {before} stands for a nested value."),
    "key_undeclared": ("{place} is not a parameter of this tool. It has: {options}."),
    "null_omitted": ("{place} is optional and cannot be null."),
    "value_type": ("{place} takes the type {evidence}."),
    "value_wrapped": ("{place} takes the bare value."),
    "value_numeral": ("{place} takes a number in digits: {after}."),
    "value_for_list": ("{place} takes a list: {after}."),
    "enum_form": ("{place} is spelled {after}."),
    "enum_typo": ("{place} cannot be {before}. Did you mean {after}?"),
    "missing_value": ("{place} is required."),
    "wrong_type": ("{place} must be of type {evidence}."),
    "not_allowed": ("{place} must be one of: {options}."),
    "out_of_range": ("{place} is outside its limit ({evidence})."),
    "wrong_pattern": ("{place} must match the pattern {evidence}."),
    "wrong_format": ("{place} must be a valid {evidence}."),
    "too_many_repairs": ("More than {evidence} keys or values do not fit the schema."),
    "too_intricate": ("The arguments do not fit the schema exactly, and are too large and deep to mend."),
    "schema_mismatch": ("{place} does not fit the schema ({evidence})."),
}

ADVICE = {
    "arguments_missing": ("Send a JSON object, or {{}} if you mean none."),
    "missing_value": ("If the conversation does not give it, ask the user; do not invent it."),
    "too_intricate": ("Make smaller calls."),
}

QUESTIONS = {
    "missing_value": ("I need one more detail: {evidence}. What should it be?"),
}
