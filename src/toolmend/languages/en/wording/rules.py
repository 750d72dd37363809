"""What is added to the reason of a rule."""

ALREADY_TAKEN = "Earlier calls of this tool already take {taken}."
