"""Names for things that the store must recognise but not hold."""

import hashlib
import json
from typing import Any

import msgspec


def digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True, default=msgspec.to_builtins).encode()).hexdigest()
