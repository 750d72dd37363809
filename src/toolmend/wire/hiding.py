"""A request without the parameters that the application fills, so that the provider learns nothing of them."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from toolmend.core.values import ABSENT, Json, Path, text_of, value_at, with_values
from toolmend.schema.definitions import SCHEMA_KEYS
from toolmend.schema.hiding import without
from toolmend.schema.references import with_plain_references
from toolmend.wire.codec import decode_exactly
from toolmend.wire.history_shape import HistoryShape
from toolmend.wire.reply import string

Hidden = Mapping[str, Sequence[Path]]
"""The places in the arguments of each tool, by its name in the request."""

Changes = dict[int, Json]
"""What takes the place of each object, by the object's identity."""


def in_definitions(tools: Any, hidden: Hidden) -> Changes:
    changes = {}
    for name, schema in _schemas(tools):
        if name in hidden:
            plain = with_plain_references(schema)
            if (shown := without(plain, hidden[name])) != plain:
                changes[id(schema)] = shown
    return changes


def in_calls(history: list[Any], shape: HistoryShape, hidden: Hidden) -> Changes:
    changes = {}
    for function in shape.functions([item for item in history if isinstance(item, dict)]):
        if not (paths := hidden.get(string(function.get("name")))):
            continue
        sent = function.get(shape.arguments)
        arguments = decode_exactly(sent) if isinstance(sent, str) else sent
        if gone := {path: ABSENT for path in paths if value_at(arguments, path) is not ABSENT}:
            lean = with_values(arguments, gone)
            changes[id(function)] = function | {shape.arguments: text_of(lean) if isinstance(sent, str) else lean}
    return changes


def changed(value: Any, changes: Changes) -> Any:
    if isinstance(value, dict):
        return changes[id(value)] if id(value) in changes else {key: changed(value[key], changes) for key in value}
    return [changed(item, changes) for item in value] if isinstance(value, list) else value


def _schemas(tools: Any) -> Iterator[tuple[str, Json]]:
    """Each tool's name and schema, however its format wraps and groups them."""
    if isinstance(tools, dict):
        if schema := next(filter(None, map(tools.get, SCHEMA_KEYS)), None):
            yield string(tools.get("name")), schema.get("json", schema)  # Bedrock has one more wrapper.
            return
        tools = list(tools.values())
    for inner in tools if isinstance(tools, list) else ():
        yield from _schemas(inner)
