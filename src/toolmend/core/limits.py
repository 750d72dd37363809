"""Sizes past which input is refused at once, or a list for the model is cut."""

MAX_TEXT = 32 * 2**20
"""Characters in one call's arguments, or in a reply that is searched for calls."""

MAX_DEPTH = 128
"""Levels of nesting in arguments."""

MAX_CALLS = 1024
"""Calls in one reply."""

MAX_FINDINGS = 20
"""Faults reported for one call. A model gains nothing from a longer list."""

MAX_READINGS = 4
"""Days or times that one doubt offers in the place of the one that was sent."""
