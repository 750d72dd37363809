"""Gemini's fields, which a request may spell in camelCase or snake_case."""

import re
from functools import cache
from typing import Any

SIGNATURE = "thoughtSignature"

SKIP_SIGNATURE = "skip_thought_signature_validator"
"""Gemini's stand-in for the signature of a call that it did not make."""

SIGNING_MODELS = r"gemini-([3-9]|\d\d|[a-z-]+latest)"
"""Those that refuse a call without a signature."""


@cache
def spellings(key: str) -> tuple[str, str]:
    return key, re.sub(r"[A-Z]", lambda capital: f"_{capital[0].lower()}", key)


def field(value: Any, *keys: str) -> Any:
    for key in keys:
        camel, snake = spellings(key)
        value = value.get(camel) or value.get(snake) if isinstance(value, dict) else None
    return value
