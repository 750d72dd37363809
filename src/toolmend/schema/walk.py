"""The one traversal of a schema's subschemas."""

from collections.abc import Callable
from typing import Any

from toolmend.core.values import Json

_NAMED = frozenset({"properties", "patternProperties", "$defs", "definitions", "dependentSchemas", "dependencies"})
_LISTED = frozenset({"allOf", "anyOf", "any_of", "oneOf", "prefixItems", "items"})
_SINGLE = frozenset(
    {"items", "additionalItems", "additionalProperties", "contains", "propertyNames", "not", "if", "then", "else"}
    | {"unevaluatedItems", "unevaluatedProperties"}
)


def rewrite(schema: Any, change: Callable[[Json], Json]) -> Any:
    """A copy of `schema` with `change` applied to each subschema, innermost first.

    `change` gets a fresh dict, which it may edit. References are not followed, so recursive schemas are safe.
    """
    if not isinstance(schema, dict):
        return schema
    copy = dict(schema)
    for keyword, value in schema.items():
        if keyword in _NAMED and isinstance(value, dict):
            copy[keyword] = {name: rewrite(item, change) for name, item in value.items()}
        elif keyword in _LISTED and isinstance(value, list):
            copy[keyword] = [rewrite(item, change) for item in value]
        elif keyword in _SINGLE:
            copy[keyword] = rewrite(value, change)
    return change(copy)
