"""The words of an identifier."""

import re

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[^\W\d_A-Za-z]+")


def words_of(identifier: str) -> list[str]:
    """`getHTTPStatus_v2` as `get http status v 2`."""
    return [word.lower() for word in _WORD.findall(identifier)]
