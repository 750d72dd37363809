"""The parts of JSON Schema that providers refuse."""

from collections.abc import Iterator, Sequence
from typing import Any

from toolmend.testing.providers.base import require
from toolmend.testing.request import Json

_NOT_OPENAI = {"allOf", "oneOf", "not", "if", "dependentRequired", "dependentSchemas", "uniqueItems", "prefixItems"}
_NOT_ANTHROPIC = {"oneOf", "not", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"}
_NOT_ANTHROPIC |= {"minLength", "maxLength", "maxItems", "uniqueItems"}
_NOT_GEMINI = {"oneOf", "allOf", "const", "$ref"}


def require_strict_openai(schema: Json) -> None:
    require(schema.get("type") == "object" and "anyOf" not in schema, "a strict schema must be one object")
    for node in _nodes(schema):
        _require_closed(node, _NOT_OPENAI)
        require({"type", "anyOf", "$ref"} & node.keys(), "each strict schema must have a type")
        require(set(node.get("required", ())) == set(node.get("properties", ())), "strict properties are all required")
        require("$ref" not in node or len(node) == 1, "$ref cannot have other keywords")
        members = [member for member in node.get("enum", ()) if isinstance(member, str)]
        require(len(members) <= 250 or sum(map(len, members)) <= 15_000, "a long enum has over 15,000 characters")
        require("default" not in node, "default is not permitted in a strict schema")


def require_strict_anthropic(schemas: Sequence[Json]) -> None:
    """The limits are on all the strict tools of a request together."""
    nodes = [node for schema in schemas for node in _nodes(schema)]
    for node in nodes:
        _require_closed(node, _NOT_ANTHROPIC)
        require(node.get("minItems", 0) <= 1, "minItems above 1 is not supported")
        require(not any(f"(?{mark}" in node.get("pattern", "") for mark in "=!<"), "lookaround is not supported")
    for schema in schemas:
        _require_finite(schema, schema, ())
    optional = sum(len(node.get("properties", {}).keys() - set(node.get("required", ()))) for node in nodes)
    unions = sum("anyOf" in node or isinstance(node.get("type"), list) for node in nodes)
    require(len(schemas) <= 20, "more than 20 strict tools")
    require(optional <= 24, "more than 24 optional parameters in strict tools")
    require(unions <= 16, "more than 16 union parameters in strict tools")


def require_openapi(schema: Json) -> None:
    """Gemini's `parameters`, as opposed to `parametersJsonSchema`."""
    for node in _nodes(schema):
        require(_NOT_GEMINI.isdisjoint(node), f"unknown names in parameters: {_NOT_GEMINI & node.keys()}")


def _require_closed(node: Json, forbidden: set[str]) -> None:
    require(forbidden.isdisjoint(node), f"{forbidden & node.keys()} is not permitted in a strict schema")
    kind = node.get("type")
    if "object" in (kind if isinstance(kind, list) else [kind]):
        require(node.get("additionalProperties") is False, "strict objects need additionalProperties: false")


def _require_finite(schema: Json, root: Json, entered: tuple[str, ...]) -> None:
    for reference in {node["$ref"] for node in _nodes(schema) if "$ref" in node}:
        require(reference not in entered, "a strict schema cannot be recursive")
        target = root
        for step in reference.split("/")[1:]:
            target = target[step]
        _require_finite(target, root, (*entered, reference))


def _nodes(schema: Any) -> Iterator[Json]:
    if not isinstance(schema, dict):
        return
    yield schema
    named = (child for key in ("properties", "$defs", "definitions") for child in (schema.get(key) or {}).values())
    listed = (child for key in ("anyOf", "oneOf", "allOf") for child in schema.get(key) or ())
    for child in (*named, *listed, schema.get("items")):
        yield from _nodes(child)
