"""What providers require of a request: of its tools, its history and its schemas."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import Any

from toolmend.testing.request import Entry, Json

_NOT_OPENAI = {"allOf", "oneOf", "not", "if", "dependentRequired", "dependentSchemas", "uniqueItems", "prefixItems"}
_NOT_ANTHROPIC = {"oneOf", "not", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"}
_NOT_ANTHROPIC |= {"minLength", "maxLength", "maxItems", "uniqueItems"}
_NOT_GEMINI = {"oneOf", "allOf", "const", "$ref"}


class BadRequest(Exception):
    """The provider answers this request with a 400."""


def require(condition: object, otherwise: str) -> None:
    if not condition:
        raise BadRequest(otherwise)


def require_match(pattern: str, text: Any, what: str) -> None:
    require(isinstance(text, str) and re.fullmatch(pattern, text), f"{what} {text!r} does not match {pattern}")


def require_tools(names: Sequence[str], pattern: str, limit: int | None = None) -> None:
    require(limit is None or len(names) <= limit, f"{len(names)} tools are more than {limit}")
    require(len(set(names)) == len(names), "tool names must be unique")
    for name in names:
        require_match(pattern, name, "the tool name")


def require_calls(transcript: Sequence[Entry], name: str, call_id: str, *, unique_ids: bool = False) -> None:
    """Every call is well formed and has one result straight after it, and every result has a call."""
    waiting: set[str | None] = set()
    seen: set[str | None] = set()
    for entry in transcript:
        if entry.role == "tool":
            require(entry.answers in waiting, f"the result for {entry.answers!r} answers no call")
            waiting.remove(entry.answers)
            continue
        require(not waiting, f"the calls {waiting} have no result")
        for call in entry.calls:
            require_match(name, call.name, "the called name")
            require_match(call_id, call.id, "the call id")
            require(isinstance(call.value, dict), f"the arguments of {call.id!r} are not a JSON object")
            require(call.id not in (seen if unique_ids else waiting), f"the call id {call.id!r} is repeated")
            waiting.add(call.id)
            seen.add(call.id)
    require(not waiting, f"the calls {waiting} have no result")


def require_programs(begun: Collection[str], ended: Collection[str], waiting: Collection[str]) -> None:
    """Each program of the model's has ended, or waits for a call of its last reply."""
    require(set(ended) | set(waiting) <= set(begun), "a result or a call has no program")
    require(set(begun) <= set(ended) | set(waiting), "a program has neither a result nor a call")
    require(len(set(ended)) == len(ended), "a program has two results")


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
