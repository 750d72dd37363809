"""The one traversal of a schema's subschemas."""

from collections.abc import Callable, Iterator
from typing import Any
from urllib.parse import quote

from toolmend.core.values import Json, Path

# OpenAPI keeps its definitions under `components` and `schemas`.
_NAMED = frozenset("properties patternProperties $defs definitions dependentSchemas dependencies schemas".split())
_LISTED = frozenset({"allOf", "anyOf", "any_of", "oneOf", "prefixItems", "items"})
_SINGLE = frozenset(
    {"items", "additionalItems", "additionalProperties", "contains", "propertyNames", "not", "if", "then", "else"}
    | {"unevaluatedItems", "unevaluatedProperties", "components"}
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


def every_schema(schema: Any) -> list[Json]:
    """`schema` and all below it, innermost first."""
    found: list[Json] = []

    def collect(one: Json) -> Json:
        found.append(one)
        return one

    rewrite(schema, collect)
    return found


def subschemas(schema: Json) -> Iterator[tuple[Path, Json]]:
    """Those directly below `schema`, with the steps to each."""
    for keyword, value in schema.items():
        if keyword in _NAMED and isinstance(value, dict):
            yield from (((keyword, name), item) for name, item in value.items() if isinstance(item, dict))
        elif keyword in _LISTED and isinstance(value, list):
            yield from (((keyword, at), item) for at, item in enumerate(value) if isinstance(item, dict))
        elif keyword in _SINGLE and isinstance(value, dict):
            yield (keyword,), value


def fragment(pointer: Path) -> str:
    """A place in a schema as a `$ref` spells it."""
    return "/".join(("#", *(quote(str(step).replace("~", "~0").replace("/", "~1"), safe="$") for step in pointer)))
