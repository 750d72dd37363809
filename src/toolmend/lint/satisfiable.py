"""Schemas that no value can satisfy. Only what is certain is reported."""

import math
from typing import Any

from toolmend.core.values import Json
from toolmend.schema.node import Node

_LIMITS = {"string": "Length", "array": "Items", "object": "Properties"}


def contradiction(node: Node) -> str | None:
    """The keywords that rule out every value, if some do."""
    keywords = node.keywords
    if keywords.get("enum") == [] or (node.enum and not any(map(node.accepts, node.enum))):
        return "const" if "const" in keywords else "enum"
    if keywords.get("not") in ({}, True):
        return "not"
    kinds = [_kinds(part["type"]) for part in (keywords, *keywords.get("allOf", ())) if _has_type(part)]
    if kinds and not set.intersection(*kinds):
        return "allOf, type"
    if len(node.types) != 1:
        return None
    (kind,) = node.types
    if kind in ("integer", "number"):
        return _empty_range(keywords, kind)
    if (limit := _LIMITS.get(kind)) and keywords.get(f"min{limit}", 0) > keywords.get(f"max{limit}", math.inf):
        return f"min{limit}, max{limit}"
    return _impossible_key(node) if kind == "object" else None


def _has_type(schema: Any) -> bool:
    return isinstance(schema, dict) and "type" in schema


def _kinds(written: str | list[str]) -> set[str]:
    return {"number" if kind == "integer" else kind for kind in ([written] if isinstance(written, str) else written)}


def _empty_range(keywords: Json, kind: str) -> str | None:
    for below in keywords.keys() & {"minimum", "exclusiveMinimum"}:
        for above in keywords.keys() & {"maximum", "exclusiveMaximum"}:
            low, high = keywords[below], keywords[above]
            if kind == "integer":
                low = math.ceil(low) if below == "minimum" else math.floor(low) + 1
                high = math.floor(high) if above == "maximum" else math.ceil(high) - 1
            if low > high or (low == high and kind == "number" and (below, above) != ("minimum", "maximum")):
                return f"{below}, {above}"
    return None


def _impossible_key(node: Node) -> str | None:
    keywords = node.keywords
    is_whole = keywords.keys().isdisjoint(("patternProperties", "allOf", "anyOf", "oneOf"))
    declared = keywords.get("properties", {})
    for name in sorted(node.required):
        if is_whole and declared.get(name, keywords.get("additionalProperties")) is False:
            return f"required: {name}"
        if (child := node.properties.get(name)) and _requires_itself(child):
            return f"$ref, required: {name}"
    return None


def _requires_itself(start: Node) -> bool:
    """An object that must hold another of its own kind would never end."""
    queue, seen = [start], set()
    for node in queue:
        if node.types == {"object"} and not node.branches:
            children = [node.properties[name] for name in node.required & node.properties.keys()]
            if start in children:
                return True
            queue += [child for child in children if child not in seen]
            seen.update(children)
    return False
