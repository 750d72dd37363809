"""A validator's errors as findings."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from jsonschema_rs import ValidationError

from toolmend.core.finding import Finding, Kind
from toolmend.core.limits import MAX_FINDINGS
from toolmend.core.values import Json, Path, show_path, value_at
from toolmend.schema.compiled import Schema, is_small
from toolmend.schema.node import Node
from toolmend.schema.walk import part_at

_LIMITS = frozenset(
    """minimum maximum exclusiveMinimum exclusiveMaximum multipleOf minLength maxLength minItems maxItems
    minProperties maxProperties""".split()
)
# Models seldom know that this format demands an offset, and would send the same value again.
_SHAPES = {"date-time": "date-time (YYYY-MM-DDThh:mm:ss±hh:mm)", "time": "time (hh:mm:ss)"}
_DEEPEST_LARGE = 8
"""Levels to which a fault in a large value is traced through unions, each of which validates it again."""


def find_faults(arguments: Json, schema: Schema) -> list[Finding]:
    """At least one fault for arguments that are not valid."""
    faults = islice(_faults(schema.errors(arguments), (), arguments, schema), MAX_FINDINGS)
    return list(faults) or [Finding("schema_mismatch", Kind.FAULT, evidence="schema")]


def _faults(errors: Iterable[ValidationError], base: Path, whole: Any, schema: Schema) -> Iterator[Finding]:
    """`errors` are about `whole`, which stands at `base` in the arguments."""
    for error in errors:
        below = _path(error.instance_path[1:], whole)
        path, value, keyword = base + below, value_at(whole, below), error.kind.name
        pointer = tuple(error.schema_path)
        node = schema.node(pointer[:-1])
        if keyword == "required":
            yield _missing((*path, error.kind.as_dict()["property"]), node, schema)
        elif keyword == "additionalProperties":
            for key in error.kind.as_dict()["unexpected"]:
                yield Finding(
                    "key_undeclared", Kind.FAULT, (*path, key), before=value[key], options=(*node.properties,)
                )
        elif node.enum and value not in node.enum:
            yield Finding("not_allowed", Kind.FAULT, path, before=value, options=node.enum)
        elif keyword == "type" or not node.allows_type_of(value):
            yield Finding("wrong_type", Kind.FAULT, path, " or ".join(sorted(node.types)), value)
        elif keyword in ("anyOf", "oneOf") and (closest := _closest_alternative(value, path, pointer, schema)):
            yield from _faults(closest, path, value, schema)
        elif keyword in _LIMITS:
            yield Finding("out_of_range", Kind.FAULT, path, f"{keyword}: {error.kind.value}", value)
        elif keyword in ("pattern", "format"):
            yield Finding(f"wrong_{keyword}", Kind.FAULT, path, _SHAPES.get(rule := str(error.kind.value), rule), value)
        else:
            yield Finding("schema_mismatch", Kind.FAULT, path, keyword, value)


def _missing(place: Path, parent: Node, schema: Schema) -> Finding:
    node = parent.properties.get(str(place[-1])) or schema.at(place)
    label = f"{show_path(place)} ({node.description.rstrip('.。')})" if node.description else show_path(place)
    return Finding("missing_value", Kind.FAULT, place, label, options=node.enum)


def _closest_alternative(value: Any, path: Path, union: Path, schema: Schema) -> list[ValidationError]:
    """The errors of the alternative that the value is nearest to. None if it fits one, as it can under `oneOf`."""
    if len(path) > _DEEPEST_LARGE and not is_small(value):
        return []
    pointers = [(*union, index) for index in range(len(part_at(schema.json, union)))]
    pointers = [pointer for pointer in pointers if schema.node(pointer).allows_type_of(value)]
    pointers = [pointer for pointer in pointers if not _is_ruled_out(value, schema.node(pointer))] or pointers
    alternatives = (list(islice(schema.errors(value, pointer), MAX_FINDINGS)) for pointer in pointers)
    return min(
        alternatives, key=lambda errors: (any(one.kind.name == "const" for one in errors), len(errors)), default=[]
    )


def _is_ruled_out(value: Any, alternative: Node) -> bool:
    """By a discriminator. Errors cannot be relied on to show it, since a large value has only its first."""
    constants = ((key, node.enum) for key, node in alternative.properties.items() if len(node.enum) == 1)
    return type(value) is dict and any(key in value and value[key] not in only for key, only in constants)


def _path(steps: list[str | int], value: Any) -> Path:
    """The validator reports a key like "0" as an index."""
    path: list[str | int] = []
    for step in steps:
        path.append(int(step) if isinstance(value, list) else str(step))
        value = value_at(value, (path[-1],))
    return tuple(path)
