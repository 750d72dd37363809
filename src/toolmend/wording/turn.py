"""The line that tells a model to correct itself."""

SELF_CORRECTION = (
    "If a tool call fails or is not run, read the reason, correct the call yourself and send it again. "
    "Ask the user only for what you cannot work out."
)
"""The same in every request and language, so that providers can cache the prompt."""
