"""Tool schemas restated in the subset that a provider's strict mode takes.

The restated schema only guides the model. Calls are still judged by the original, so a constraint that is dropped
here is still checked, and the model reads it in the description.
"""

import json
import re
from collections.abc import Sequence
from typing import Any

from toolmend.core.values import ABSENT, Json, value_at
from toolmend.schema.toolset import Format, Offer
from toolmend.schema.walk import every_schema, rewrite
from toolmend.wire.reply import without

_STRUCTURE = frozenset("type properties required additionalProperties items enum const anyOf $ref $defs".split())
_BOUNDS = frozenset("minimum maximum exclusiveMinimum exclusiveMaximum multipleOf maxItems".split())
_SILENT = frozenset("title $comment $id $anchor discriminator readOnly writeOnly".split())
_FORMATS = frozenset("date date-time time duration email hostname ipv4 ipv6 uuid".split())
_TYPE_NAMES: dict[type, str] = {str: "string", int: "integer", float: "number", bool: "boolean", type(None): "null"}
_BEYOND_PATTERNS = re.compile(r"\(\?[=!<]|\\[1-9bB]")

_OPENAI_DEPTH, _OPENAI_PROPERTIES, _OPENAI_ENUM_VALUES = 10, 5000, 1000
_ANTHROPIC_LIMITS = 20, 24, 16
"""Strict tools, optional parameters and unions in one request."""


class _Inexpressible(Exception):
    """In the subset, the model could not send what the tool takes."""


def strict_definitions(offers: Sequence[Offer], form: Format) -> list[Json]:
    """Each tool's definition, strict where the subset can express it and the request's limits have room."""
    definitions = [offer.definition(form) for offer in offers]
    spent = (0, 0, 0)
    for offer, definition in zip(offers, definitions, strict=True):
        if (schema := strict_schema(offer.advertised_schema, form)) is None:
            continue
        if form != "anthropic":
            definition.get("function", definition).update(parameters=schema, strict=True)
            continue
        nodes = every_schema(schema)
        optional = sum(len(node.get("properties", ())) - len(node.get("required", ())) for node in nodes)
        unions = sum("anyOf" in node or isinstance(node.get("type"), list) for node in nodes)
        needed = (spent[0] + 1, spent[1] + optional, spent[2] + unions)
        if all(amount <= limit for amount, limit in zip(needed, _ANTHROPIC_LIMITS, strict=True)):
            spent = needed
            definition.update(input_schema=schema, strict=True)
    return definitions


def strict_schema(schema: Json, form: Format) -> Json | None:
    """None if the subset cannot express it, and for Gemini, whose strict mode takes schemas as they are."""
    if form not in ("openai", "responses", "anthropic"):
        return None
    is_openai = form != "anthropic"
    if "definitions" in schema:
        schema = {"$defs" if key == "definitions" else key: value for key, value in schema.items()}
    try:
        root: Json = rewrite(_without_conditions(schema), lambda node: _restate(node, is_openai))
        if root.get("type") != "object" or "anyOf" in root or "$ref" in root:
            return None
        if is_openai:
            return root if _fits_openai(root) else None
        return None if _is_recursive(root) else root
    except _Inexpressible:
        return None


def _without_conditions(schema: Json) -> Any:
    """Constraints that hold schemas are set aside first, since those schemas need not fit the subset."""

    def set_aside(node: Json) -> Json:
        for keyword in ("not", "if", "then", "else", "contains", "propertyNames", "dependentSchemas"):
            if keyword in node:
                node[f" {keyword}"] = node.pop(keyword)
        return node

    return rewrite(schema, set_aside)


def _restate(node: Json, is_openai: bool) -> Json:
    if len(node.get("allOf", ())) == 1 and node["allOf"][0].keys().isdisjoint(node):
        node |= node.pop("allOf")[0]
    if "oneOf" in node and "anyOf" not in node:
        node["anyOf"] = node.pop("oneOf")
    if "type" not in node and (members := [node["const"]] if "const" in node else node.get("enum")):
        kinds = list(dict.fromkeys(_TYPE_NAMES.get(type(member)) for member in members))
        node["type"] = kinds[0] if len(kinds) == 1 else kinds
    _require_expressible(node)
    kept = {key: value for key, value in node.items() if _is_kept(key, value, is_openai)}
    dropped = {key.strip(): value for key, value in node.items() if key not in kept and key not in _SILENT}
    if dropped.get("default", ABSENT) is None:
        del dropped["default"]
    if dropped:
        kept["description"] = f"{kept.get('description', '')} {json.dumps(dropped, ensure_ascii=False)}".lstrip()
    if _is(node, "object"):
        _close(kept, is_openai)
    if "$ref" in kept:
        reference = {"$ref": kept.pop("$ref").replace("#/definitions/", "#/$defs/")}
        # OpenAI refuses any keyword beside a reference.
        return kept | {"anyOf": [reference]} if kept and is_openai else kept | reference
    return kept


def _require_expressible(node: Json) -> None:
    children = [*node.get("properties", {}).values(), *node.get("anyOf", ())]
    more = node.get("additionalProperties")
    if (
        node.keys().isdisjoint(("type", "anyOf", "$ref"))
        or not node.keys().isdisjoint(("allOf", "oneOf", "prefixItems", "patternProperties", "$dynamicRef"))
        or not all(isinstance(child, dict) for child in children)
        or not re.fullmatch(r"#(/(\$defs|definitions)/[\w.-]+)?", node.get("$ref", "#"))
        or _is(node, None)
        or (_is(node, "array") and not isinstance(node.get("items"), dict))
        # Closing a map would leave the model only the empty one.
        or (_is(node, "object") and (more not in (None, False) or ("properties" not in node and more is None)))
        or not set(node.get("required", ())) <= node.get("properties", {}).keys()
    ):
        raise _Inexpressible


def _is_kept(keyword: str, value: Any, is_openai: bool) -> bool:
    if keyword == "format":
        return value in _FORMATS
    if keyword == "pattern":
        return not _BEYOND_PATTERNS.search(value)
    if keyword == "minItems":
        return is_openai or value <= 1
    return keyword in _STRUCTURE or keyword == "description" or (is_openai and keyword in _BOUNDS)


def _close(node: Json, is_openai: bool) -> None:
    node["additionalProperties"] = False
    properties = node.setdefault("properties", {})
    if is_openai:
        # Every property is required, so null stands for one that is left out.
        required = node.get("required", ())
        node["properties"] = {name: one if name in required else _nullable(one) for name, one in properties.items()}
        node["required"] = list(properties)


def _nullable(node: Json) -> Json:
    if any(_is(branch, "null") for branch in node.get("anyOf", [node])):
        return node
    outer = {"description": node["description"]} if "description" in node else {}
    inner = without(node, "description")
    return outer | {"anyOf": [*(inner["anyOf"] if inner.keys() == {"anyOf"} else [inner]), {"type": "null"}]}


def _is(node: Json, kind: str | None) -> bool:
    kinds = node.get("type", ())
    return kind in kinds if isinstance(kinds, (list, tuple)) else bool(kinds == kind)


def _fits_openai(root: Json) -> bool:
    nodes = every_schema(root)
    return (
        sum(len(node.get("properties", ())) for node in nodes) <= _OPENAI_PROPERTIES
        and sum(len(node.get("enum", ())) for node in nodes) <= _OPENAI_ENUM_VALUES
        and _depth(root) <= _OPENAI_DEPTH
    )


def _depth(node: Json) -> int:
    inner = [*node.get("properties", {}).values(), *node.get("$defs", {}).values(), *node.get("anyOf", ())]
    inner += [node["items"]] if "items" in node else []
    return _is(node, "object") + max(map(_depth, inner), default=0)


def _is_recursive(root: Json) -> bool:
    """Whether any reference is left after striking out, again and again, those that lead only to struck ones."""

    def references(schema: Json) -> set[str]:
        return {node["$ref"] for node in every_schema(schema) if "$ref" in node}

    leads = {one: references(value_at(root, tuple(one.split("/")[1:]))) for one in references(root)}
    while finite := [reference for reference, onward in leads.items() if onward.isdisjoint(leads)]:
        for reference in finite:
            del leads[reference]
    return bool(leads)
