"""Schemas as people and SDKs write them, restated in JSON Schema 2020-12."""

import re
from typing import Any
from urllib.parse import quote

from toolmend.core.values import Json
from toolmend.schema.walk import rewrite

_TYPES = {
    "dict": "object",
    "list": "array",
    "tuple": "array",
    "float": "number",
    "double": "number",
    "int": "integer",
    "long": "integer",
    "str": "string",
    "bool": "boolean",
    "none": "null",
}
_ANY_TYPE = {"any", "", "type_unspecified"}
_COUNTS = ("minItems", "maxItems", "minLength", "maxLength", "minProperties", "maxProperties")
# The Gemini SDK dumps its schemas in snake case.
_SNAKE = {re.sub(r"[A-Z]", r"_\g<0>", name).lower(): name for name in (*_COUNTS, "anyOf", "additionalProperties")}
_SNAKE |= {"ref": "$ref", "defs": "$defs"}
_OLDER_DRAFT = re.compile(r"draft-0\d")
_MOVED = {
    re.compile(r"(?<!/properties)/items(?=/\d+(?:/|$))"): "/prefixItems",
    re.compile(r"(?<!/properties)/additionalItems(?=/|$)"): "/items",
    re.compile(r"/any_of(?=/\d)"): "/anyOf",
}
"""The keywords that are renamed here, as steps of a reference."""
_NUMERAL = re.compile(r"-?\d+(\.\d+)?")
_NULL_IS_A_VALUE = ("const", "default")
# What Python's `re` takes and the validator does not. Other escapes and quantifiers are matched only to be passed over.
_PATTERN_PART = re.compile(
    r"\[\^?\]?(?:\\.|[^\]\\])*+\]|\(\?P(?:<|=\w+\))|\\[pPux]\{\w[\w=]*\}|\\.|\{\d*,\d+\}|\{\d+,?\}|[{}]"
)
_HYPHEN_AFTER_CLASS = re.compile(r"(\\[wdsWDS])-")
_RESPELLED = {r"\A": "^", r"\Z": "$", "(?P<": "(?<", "{": r"\{", "}": r"\}"}


def normalise(schema: Json) -> Json:
    """A copy whose root is an object."""
    if _OLDER_DRAFT.search(str(schema.get("$schema"))):
        schema = rewrite(schema, _without_ignored_id)
    root: Json = rewrite(schema, _restate)
    if isinstance(root.get("required"), bool):
        del root["required"]
    return root if "type" in root else {"type": "object", **root}


def _without_ignored_id(schema: Json) -> Json:
    """Up to draft 7, an `$id` does not change the base of the `$ref` beside it."""
    if not str(schema.get("$ref", "#")).startswith("#"):
        schema.pop("$id", None)
    return schema


def _restate(written: Json) -> Json:
    schema = {
        _SNAKE.get(key, key): value for key, value in written.items() if value is not None or key in _NULL_IS_A_VALUE
    }
    schema.pop("$schema", None)
    if "defs" in written:
        schema["$defs"] = {name: rewrite(item, _restate) for name, item in written["defs"].items()}
    if "ref" in written:
        schema["$ref"] = str(written["ref"]).replace("#/defs/", "#/$defs/")
    if schema.get("properties") == []:
        schema["properties"] = {}  # PHP and Lua encode an empty map so.
    if isinstance(schema.get("pattern"), str):
        schema["pattern"] = _PATTERN_PART.sub(_restate_pattern, schema["pattern"])
    _restate_type(schema)
    _restate_required(schema)
    _restate_older_drafts(schema)
    _restate_addresses(schema)
    for keyword in _COUNTS:
        if isinstance(count := schema.get(keyword), str) and count.isdecimal():
            schema[keyword] = int(count)
    is_nullable = schema.pop("nullable", False) is True or schema.pop("x-nullable", False) is True
    return _with_null(schema) if is_nullable else schema


def _restate_pattern(found: re.Match[str]) -> str:
    part = found[0]
    if part.startswith("["):
        return _HYPHEN_AFTER_CLASS.sub(r"\1\\-", part)
    if part.startswith("(?P="):
        return rf"\k<{part[4:-1]}>"
    return "{0" + part[1:] if part.startswith("{,") else _RESPELLED.get(part, part)


def _restate_type(schema: Json) -> None:
    written = schema.get("type")
    if not isinstance(written, (str, list)):
        return
    names = [
        str(getattr(name, "value", name)).lower() for name in (written if isinstance(written, list) else [written])
    ]
    if _ANY_TYPE.intersection(names):
        del schema["type"]
        return
    names = list(dict.fromkeys(_TYPES.get(name, name) for name in names))
    schema["type"] = names[0] if len(names) == 1 else names
    # Gemini can only spell an enum's members as strings.
    if {"integer", "number"}.issuperset(names) and isinstance(schema.get("enum"), list):
        schema["enum"] = [_as_number(member) for member in schema["enum"]]


def _as_number(member: Any) -> Any:
    numeral = _NUMERAL.fullmatch(member) if isinstance(member, str) else None
    return member if numeral is None else float(member) if numeral[1] else int(member)


def _restate_required(schema: Json) -> None:
    """Draft 3 put `"required": true` on the property. Children come first, so each parent lifts its own."""
    properties = schema.get("properties")
    children = [*properties.items()] if isinstance(properties, dict) else []
    flagged = [name for name, child in children if _take_flag(child)]
    _take_flag(schema.get("items"))
    listed = schema.get("required")
    if isinstance(listed, list):
        # In OpenAPI a read-only property is required of responses only.
        unsent = {name for name, child in children if isinstance(child, dict) and child.get("readOnly") is True}
        schema["required"] = [name for name in dict.fromkeys(map(str, listed + flagged)) if name not in unsent]
    elif flagged:
        if listed is True:
            schema[_OWN_FLAG] = True
        schema["required"] = flagged


_OWN_FLAG = "x-required"


def _take_flag(child: Any) -> bool:
    if not isinstance(child, dict):
        return False
    return bool(child.pop("required") if isinstance(child.get("required"), bool) else child.pop(_OWN_FLAG, False))


def _restate_older_drafts(schema: Json) -> None:
    if isinstance(schema.get("items"), list):
        if tuple_items := schema.pop("items"):
            schema["prefixItems"] = tuple_items
        if "additionalItems" in schema:
            schema["items"] = schema.pop("additionalItems")
    for exclusive, bound in (("exclusiveMinimum", "minimum"), ("exclusiveMaximum", "maximum")):
        if isinstance(schema.get(exclusive), bool) and schema.pop(exclusive) and bound in schema:
            schema[exclusive] = schema.pop(bound)
    if not isinstance(schema.get("examples", []), list):
        schema["examples"] = [schema["examples"]]


def _restate_addresses(schema: Json) -> None:
    if isinstance(schema.get("$id"), str):
        address, _, anchor = schema.pop("$id").partition("#")
        if address:
            schema["$id"] = _as_uri(address)
        if re.fullmatch(r"[A-Za-z_][\w.-]*", anchor):
            schema["$anchor"] = anchor
    if isinstance(reference := schema.get("$ref"), str):
        for step, renamed in _MOVED.items():
            reference = step.sub(renamed, reference)
        address, mark, place = reference.partition("#")
        schema["$ref"] = _as_uri(address) + mark + place


def _as_uri(address: str) -> str:
    """Generators put a title there, spaces and all."""
    return quote(address, safe="%/:?@!$&'()*+,;=")


def _with_null(schema: Json) -> Json:
    if isinstance(schema.get("anyOf"), list) and schema.keys().isdisjoint(("$ref", "allOf", "oneOf", "const")):
        schema["anyOf"] = [*schema["anyOf"], {"type": "null"}]  # In place, since references may point into it.
    elif not schema.keys().isdisjoint(("$ref", "allOf", "anyOf", "oneOf", "const")):
        flag = {"required": schema.pop("required")} if isinstance(schema.get("required"), bool) else {}
        return {"anyOf": [schema, {"type": "null"}], **flag}
    if "type" in schema:
        names = schema["type"] if isinstance(schema["type"], list) else [schema["type"]]
        schema["type"] = [*dict.fromkeys([*names, "null"])]
    if isinstance(schema.get("enum"), list) and None not in schema["enum"]:
        schema["enum"] = [*schema["enum"], None]
    return schema
