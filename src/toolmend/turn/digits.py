"""Decimals with more digits than a float holds. The review works on floats, and no call goes out with one rounded."""

from collections.abc import Callable
from typing import Any

from msgspec import Raw, structs

from toolmend.core.conversation import Message
from toolmend.core.patterns import LazyPattern
from toolmend.core.values import ABSENT, leaves, text_of, with_values
from toolmend.wire.codec import decode, decode_exactly, significant

_LONG = LazyPattern(r"[0-9][0-9.]{15}|[eE]-0*[0-9]{3}")
_DECIMAL = LazyPattern(r"(?<![0-9.])(?:[0-9]++(?=[.eE])(?:\.[0-9]*+)?|\.[0-9]++)(?:[eE][-+]?[0-9]++)?")


def as_written(message: Message) -> Message:
    """For the review: arguments that came as an object with such a decimal in it are given as their text."""
    for call in message.calls:
        if type(call.arguments) is not str and any(type(value) is Raw for _, value in leaves(call.arguments)):
            calls = (structs.replace(one, arguments=text_of(one.arguments)) for one in message.calls)
            return structs.replace(message, calls=tuple(calls))
    return message


def source_of(message: Message, index: int | None) -> str:
    """The text that a call was read from."""
    return f"{message.text} {message.reasoning}" if index is None else text_of(message.calls[index].arguments)


def shown_exactly(arguments: Any, released: str) -> Any:
    """For a question: `arguments` with each such decimal as text, taken from the JSON that goes out for them."""
    exact = leaves(decode_exactly(released)) if type(arguments) is dict and _LONG.search(released) else ()
    changes = {path: bytes(value).decode() for path, value in exact if type(value) is Raw}
    return with_values(arguments, changes) if changes else arguments


def with_written_digits(arguments: Any, source: str, spell: Callable[[str], Any] = Raw) -> Any:
    """`arguments` with each such decimal as `source` has it, or `ABSENT` if there is no telling which stood where."""
    if not (type(arguments) is dict and _LONG.search(source)):
        return arguments
    spellings: dict[float, dict[str, str]] = {}
    for written in _DECIMAL.findall(source):
        spellings.setdefault(float(written), {})[significant(written)] = written
    changes = {}
    for path, value in leaves(arguments):
        if type(value) is float and (found := spellings.get(abs(value))) and found.keys() != {significant(repr(value))}:
            written, *others = found.values()
            if others or decode(written) is None:
                return ABSENT
            changes[path] = spell("-" * repr(value).startswith("-") + written)
    return with_values(arguments, changes) if changes else arguments
