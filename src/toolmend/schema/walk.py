"""The one traversal of a schema's subschemas."""

from collections.abc import Callable, Iterator
from typing import Any
from urllib.parse import quote, unquote

from toolmend.core.values import Json, Path

DEFINITIONS = ("$defs", "definitions", "components")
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


def subschemas(schema: Json) -> Iterator[tuple[Path, Any]]:
    """Those directly below `schema`, with the steps to each. `true` and `false` are schemas too."""
    for keyword, value in schema.items():
        if keyword in _NAMED and isinstance(value, dict):
            yield from (((keyword, name), item) for name, item in value.items() if isinstance(item, dict | bool))
        elif keyword in _LISTED and isinstance(value, list):
            yield from (((keyword, at), item) for at, item in enumerate(value) if isinstance(item, dict | bool))
        elif keyword in _SINGLE and isinstance(value, dict | bool):
            yield (keyword,), value


def reachable(root: Json) -> set[str]:
    """The fragment of each part that a value can meet. The references must be plain."""
    found: set[str] = set()
    waiting: list[Path] = [()]
    while waiting:
        if (place := fragment(pointer := waiting.pop())) in found:
            continue
        found.add(place)
        if isinstance(part := part_at(root, pointer), dict):
            waiting += [pointer + steps for steps, _ in subschemas(part) if steps[0] not in DEFINITIONS]
            waiting += [pointer_of(part["$ref"])] if "$ref" in part else []
    return found


def fragment(pointer: Path) -> str:
    """A place in a schema as a `$ref` spells it."""
    return "/".join(("#", *(quote(str(step).replace("~", "~0").replace("/", "~1"), safe="$") for step in pointer)))


def pointer_of(reference: str) -> Path:
    """The place that a plain `$ref` spells."""
    return tuple(step.replace("~1", "/").replace("~0", "~") for step in unquote(reference).split("/")[1:])


def part_at(schema: Any, pointer: Path) -> Any:
    for step in pointer:
        schema = schema[int(step)] if isinstance(schema, list) else schema[step]
    return schema
