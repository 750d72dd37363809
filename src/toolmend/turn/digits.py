"""Decimals with more digits than a float holds. Mending another part of a call must not round them."""

from typing import Any

from msgspec import Raw

from toolmend.core.patterns import LazyPattern
from toolmend.core.values import leaves, text_of, with_values

_LONG = LazyPattern(r"[0-9][0-9.]{16}")
_DECIMAL = LazyPattern(r"(?<![\w.])-?(?:0|[1-9][0-9]*+)(?=[.eE])(?:\.[0-9]++)?(?:[eE][-+]?[0-9]++)?")


def with_written_digits(arguments: Any, source: Any) -> Any:
    """`arguments`, as JSON text with each decimal as the model wrote it in `source`, if any was that long."""
    if not (type(source) is str and type(arguments) is dict and _LONG.search(source)):
        return arguments
    spellings: dict[float, set[str]] = {}
    for written in _DECIMAL.findall(source):
        spellings.setdefault(float(written), set()).add(written)
    # Where two spellings give one float, there is no telling which stood where.
    exact = {number: Raw(found.pop()) for number, found in spellings.items() if len(found) == 1}
    changes = {path: exact[value] for path, value in leaves(arguments) if type(value) is float and value in exact}
    return text_of(with_values(arguments, changes))
