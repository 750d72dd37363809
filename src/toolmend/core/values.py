"""JSON values and the places in them. No function here changes its input."""

import json
from collections.abc import Iterator
from typing import Any

from msgspec import UNSET
from msgspec.json import Encoder

Json = dict[str, Any]
Path = tuple[str | int, ...]

ABSENT: Any = UNSET
"""No value at all, as opposed to null."""

encoded = Encoder(enc_hook=str).encode
"""Compact JSON, in which an object of any other type stands as its `str`."""


def text_of(value: Any) -> str:
    """Text as it is, and any other value as JSON."""
    if isinstance(value, str):
        return value
    try:
        return encoded(value).decode()
    except UnicodeEncodeError:  # Half of a surrogate pair, which only the standard library writes.
        return json.dumps(value, default=str)


def show_path(path: Path) -> str:
    """`("items", 0, "sku")` as `items[0].sku`."""
    return "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in path).removeprefix(".")


def value_at(value: Any, path: Path) -> Any:
    """The value at `path`, or `ABSENT`."""
    for step in path:
        if isinstance(value, dict):
            value = value.get(step, ABSENT)
        elif isinstance(value, list) and isinstance(step, int) and step < len(value):
            value = value[step]
        else:
            return ABSENT
    return value


def with_values(value: Any, changes: dict[Path, Any]) -> Any:
    """A copy of `value` with each path set, or removed where its new value is `ABSENT`.

    Only the containers along the paths are copied, each of them once.
    """
    if () in changes:
        return changes[()]
    below: dict[Any, dict[Path, Any]] = {}
    for path, new in changes.items():
        below.setdefault(path[0], {})[path[1:]] = new
    copy = dict(enumerate(value)) if isinstance(value, list) else dict(value)
    for step, inner in below.items():
        copy[step] = with_values(copy.get(step, {}), inner)
    kept = {step: item for step, item in copy.items() if item is not ABSENT}
    return list(kept.values()) if isinstance(value, list) else kept


def leaves(value: Any, path: Path = ()) -> Iterator[tuple[Path, Any]]:
    """Every string, number, boolean and null in `value`, with its place, in document order."""
    if not isinstance(value, (dict, list)):
        yield path, value
        return
    stack = [(path, _entries(value))]
    while stack:
        parent, entries = stack[-1]
        for step, item in entries:
            if isinstance(item, (dict, list)):
                stack.append(((*parent, step), _entries(item)))
                break
            yield (*parent, step), item
        else:
            stack.pop()


def _entries(container: dict[str, Any] | list[Any]) -> Iterator[tuple[str | int, Any]]:
    return iter(container.items()) if isinstance(container, dict) else enumerate(container)
