"""The confirmation question, and what is said when its calls do not run."""

ACTION = "Please confirm: {name}"
ARGUMENT = "- {key}: {value}"
TRUE, FALSE, NOTHING = "yes", "no", "none"
DOUBTED = "Please check: {what}"
CLOSING = 'Reply "yes" to go ahead, or "no" to leave it. ({label} {id})'
"""Stored approvals are read back with it, so it must not change."""
ID_LABEL = "confirmation"
STANDINGS = {
    "unknown": (
        "Outcome unknown: this action was started, but its end was not recorded. It will not be run "
        "again. Please check whether it took effect."
    ),
    "done": ("This action has already been run, so it was not run again."),
    "released": (
        "This confirmation has already been used, so the action was not run again. Its outcome is "
        "unknown here; please check whether it took effect."
    ),
    "withdrawn": ("The action was withdrawn and was not run."),
    "expired": ("This confirmation has expired, so nothing was run. Please ask again if you still want it."),
    "altered": (
        "The action has changed since you were asked, so nothing was run. Please ask again if you still want it."
    ),
    "barred": "This can no longer be done as you confirmed it, so nothing was run.",
    "refused": ("There is no such confirmation waiting, so nothing was run."),
    "unavailable": (
        "Confirmations cannot be recorded at the moment, so the action was not run. Please try again later."
    ),
}
NOT_APPROVED = "The user did not approve this call, so it was not run. Go by what the user says next."
TELL = "Do not repeat the call by yourself. Tell the user: {what}"
