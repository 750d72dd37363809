"""Names for things that the store must recognise but not hold."""

import hashlib
import json
from typing import Any

import msgspec

_encode = json.JSONEncoder(sort_keys=True, default=msgspec.to_builtins).encode


def digest(value: Any) -> str:
    return hashlib.sha256(_encode(value).encode()).hexdigest()
