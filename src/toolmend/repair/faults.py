"""A validator's errors as findings."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from jsonschema_rs import ValidationError

from toolmend.core.finding import Finding, Kind
from toolmend.core.limits import MAX_FINDINGS
from toolmend.core.values import Json, Path, show_path, value_at
from toolmend.schema.compiled import Schema
from toolmend.schema.node import json_type

_LIMITS = frozenset(
    """minimum maximum exclusiveMinimum exclusiveMaximum multipleOf minLength maxLength minItems maxItems
    minProperties maxProperties""".split()
)


def find_faults(arguments: Json, schema: Schema) -> list[Finding]:
    """At least one fault for arguments that are not valid."""
    faults = islice(_faults(schema.errors(arguments), arguments, schema), MAX_FINDINGS)
    return list(faults) or [Finding("schema_mismatch", Kind.FAULT, evidence="schema")]


def _faults(errors: Iterable[ValidationError], arguments: Json, schema: Schema) -> Iterator[Finding]:
    for error in errors:
        path = _path(error.instance_path, arguments)
        keyword, details = error.kind.name, error.kind.as_dict() if error.kind.name == "required" else {}
        value, node = value_at(arguments, path), schema.at(path)
        if keyword == "required":
            place = (*path, str(details["property"]))
            about = schema.at(place)
            label = f"{show_path(place)} ({about.description.rstrip('.。')})" if about.description else show_path(place)
            yield Finding("missing_value", Kind.FAULT, place, label, options=about.enum)
        elif keyword == "additionalProperties":
            declared = tuple(node.properties)
            for key in error.kind.as_dict()["unexpected"]:
                yield Finding("key_undeclared", Kind.FAULT, (*path, key), before=value[key], options=declared)
        elif node.enum and value not in node.enum:
            yield Finding("not_allowed", Kind.FAULT, path, before=value, options=node.enum)
        elif keyword in ("anyOf", "oneOf") and (closest := _closest_alternative(error)):
            yield from _faults(closest, arguments, schema)
        elif keyword == "type" or (node.types and not {json_type(value), "number"} & node.types):
            yield Finding("wrong_type", Kind.FAULT, path, " or ".join(sorted(node.types)) or "other", value)
        elif keyword in _LIMITS:
            yield Finding("out_of_range", Kind.FAULT, path, f"{keyword}: {error.kind.value}", value)
        elif keyword in ("pattern", "format"):
            yield Finding(f"wrong_{keyword}", Kind.FAULT, path, str(error.kind.value), value)
        else:
            yield Finding("schema_mismatch", Kind.FAULT, path, keyword, value)


def _closest_alternative(error: ValidationError) -> list[ValidationError]:
    """The errors of the alternative that the value is nearest to; none if it has the type of none."""
    depth = len(error.instance_path)
    alternatives: list[list[ValidationError]] = getattr(error.kind, "context", [])
    if not all(alternatives):
        return []
    plausible = [
        errors
        for errors in alternatives
        if not any(one.kind.name == "type" and len(one.instance_path) == depth for one in errors)
    ]
    # A wrong constant is usually a discriminator, which rules its alternative out.
    return min(plausible, key=lambda errors: (any(one.kind.name == "const" for one in errors), len(errors)), default=[])


def _path(steps: list[str | int], value: Any) -> Path:
    """The validator reports a key like "0" as an index."""
    path: list[str | int] = []
    for step in steps:
        path.append(int(step) if isinstance(value, list) else str(step))
        value = value_at(value, (path[-1],))
    return tuple(path)
