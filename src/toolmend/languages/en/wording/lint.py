"""For each of lint's codes: what is wrong, and how to fix it."""

TROUBLES = {
    "name_collision": (
        "Another tool is also called {other}, case and separators aside.",
        "Rename one of them, or put each in its own Plugin.",
    ),
    "name_confusable": (
        "The name is easily taken for {other}.",
        "Merge the two, or name each for what sets it apart.",
    ),
    "key_collision": ("The keys {one} and {other} differ only in spelling.", "Remove or rename one of them."),
    "description_missing": ("The tool has no description.", "Say in a sentence what it does and when to use it."),
    "description_repeated": (
        "The description is the same as that of {other}.",
        "Say when to use this tool and not the other.",
    ),
    "parameter_undescribed": (
        "Neither a description nor its name says what it is.",
        "Describe it, or give it a telling name or an enum.",
    ),
    "enum_in_description": (
        "Its values are listed only in the description, so none is checked.",
        'Add "enum": {values}, or use a Literal in Python.',
    ),
    "date_without_format": (
        "It looks like a date, but the schema takes any text.",
        'Add "format": "date" or "date-time", or use date or datetime in Python.',
    ),
    "effect_undeclared": (
        'Its definition says "{word}", but with no declared effect it runs unconfirmed.',
        'Set effect = "irreversible" (or "write", if it can be undone) in the policy or in @tool.',
    ),
    "schema_invalid": (
        "The schema cannot be compiled: {error}",
        "Make it valid JSON Schema, with references only to itself.",
    ),
    "schema_unsatisfiable": (
        "No value can be valid here ({keywords}).",
        "Make these keywords agree with the type and with each other.",
    ),
    "policy_unknown_tool": (
        "The policy names it under {section}, but there is no such tool.",
        "Remove the entry or correct the name. Closest: {closest}.",
    ),
    "policy_invalid": (
        "What is declared does not fit the tool: {error}",
        "Correct the entry in the policy or in @tool.",
    ),
    "name_refused": ("The name is refused by {providers}.", "Rename it, for example to {detail}."),
    "key_refused": (
        "The parameter's name is refused by {providers}.",
        "Use up to 64 ASCII letters, digits and underscores.",
    ),
    "root_refused": (
        "At the top of a schema, {detail} is refused by {providers}.",
        "Make the top a plain object, and move this into a property.",
    ),
    "dialect_refused": (
        "{detail} is not JSON Schema, and is refused by {providers}.",
        "Use the standard type names, and list required keys on their object. Mender.definitions() does both.",
    ),
    "items_missing": (
        'An array without "items" is refused by {providers}.',
        'Give every array "items", if only {{}}.',
    ),
    "strict_refused": (
        "In strict mode, this use of {detail} is refused by {providers}.",
        'Drop "strict", or close every object, require all its keys, and remove unsupported keywords.',
    ),
    "too_many_tools": (
        "A request with {count} tools is refused by {providers}.",
        "Send at most {limit}, or set shortlist = true under [routing].",
    ),
}
