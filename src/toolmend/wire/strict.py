"""Tool schemas restated in the subset that a provider's strict mode takes.

The restated schema only guides the model. Calls are still judged by the original, so a constraint that is dropped
here is still checked, and the model reads it in the description.
"""

import json
import re
from abc import ABC, abstractmethod
from typing import Any, ClassVar

from toolmend.core.values import ABSENT, Json
from toolmend.schema.walk import rewrite
from toolmend.wire.reply import without

_STRUCTURE = frozenset("type properties required additionalProperties items enum const anyOf $ref $defs".split())
_SILENT = frozenset("title $comment $id $anchor discriminator readOnly writeOnly".split())
_FORMATS = frozenset("date date-time time duration email hostname ipv4 ipv6 uuid".split())
_TYPE_NAMES: dict[type, str] = {str: "string", int: "integer", float: "number", bool: "boolean", type(None): "null"}
_BEYOND_PATTERNS = re.compile(r"\(\?[=!<]|\\[1-9bB]")


class _Inexpressible(Exception):
    """In the subset, the model could not send what the tool takes."""


class Subset(ABC):
    requires_all: ClassVar[bool] = False
    """Whether every property is required, so that null stands for one that is left out."""
    has_bare_references: ClassVar[bool] = False
    """Whether a keyword beside a reference is refused."""

    def restated(self, schema: Json) -> Json | None:
        """None if the subset cannot express it."""
        if "definitions" in schema:
            schema = {"$defs" if key == "definitions" else key: value for key, value in schema.items()}
        try:
            root: Json = rewrite(_without_conditions(schema), lambda node: _restate(node, self))
        except _Inexpressible:
            return None
        is_one_object = root.get("type") == "object" and "anyOf" not in root and "$ref" not in root
        return root if is_one_object and self.fits(root) else None

    def keeps(self, keyword: str, value: Any) -> bool:
        if keyword == "format":
            return value in _FORMATS
        if keyword == "pattern":
            return not _BEYOND_PATTERNS.search(value)
        return keyword in _STRUCTURE or keyword == "description"

    @abstractmethod
    def fits(self, root: Json) -> bool:
        """Whether a restated schema is within the limits on one tool."""

    @abstractmethod
    def apply(self, definitions: list[Json], schemas: list[Json | None]) -> None:
        """Makes each definition strict, with its restated schema, as far as the limits on a request have room."""


def _without_conditions(schema: Json) -> Any:
    """Constraints that hold schemas are set aside first, since those schemas need not fit the subset."""

    def set_aside(node: Json) -> Json:
        for keyword in ("not", "if", "then", "else", "contains", "propertyNames", "dependentSchemas"):
            if keyword in node:
                node[f" {keyword}"] = node.pop(keyword)
        return node

    return rewrite(schema, set_aside)


def _restate(node: Json, subset: Subset) -> Json:
    if len(node.get("allOf", ())) == 1 and node["allOf"][0].keys().isdisjoint(node):
        node |= node.pop("allOf")[0]
    if "oneOf" in node and "anyOf" not in node:
        node["anyOf"] = node.pop("oneOf")
    if "type" not in node and (members := [node["const"]] if "const" in node else node.get("enum")):
        kinds = list(dict.fromkeys(_TYPE_NAMES.get(type(member)) for member in members))
        node["type"] = kinds[0] if len(kinds) == 1 else kinds
    _require_expressible(node)
    kept = {key: value for key, value in node.items() if subset.keeps(key, value)}
    dropped = {key.strip(): value for key, value in node.items() if key not in kept and key not in _SILENT}
    if dropped.get("default", ABSENT) is None:
        del dropped["default"]
    if dropped:
        kept["description"] = f"{kept.get('description', '')} {json.dumps(dropped, ensure_ascii=False)}".lstrip()
    if has_type(node, "object"):
        _close(kept, subset)
    if "$ref" in kept:
        reference = {"$ref": kept.pop("$ref").replace("#/definitions/", "#/$defs/")}
        return kept | {"anyOf": [reference]} if kept and subset.has_bare_references else kept | reference
    return kept


def _require_expressible(node: Json) -> None:
    children = [*node.get("properties", {}).values(), *node.get("anyOf", ())]
    more = node.get("additionalProperties")
    if (
        node.keys().isdisjoint(("type", "anyOf", "$ref"))
        or not node.keys().isdisjoint(("allOf", "oneOf", "prefixItems", "patternProperties", "$dynamicRef"))
        or not all(isinstance(child, dict) for child in children)
        or not re.fullmatch(r"#(/(\$defs|definitions)/[\w.-]+)?", node.get("$ref", "#"))
        or has_type(node, None)
        or (has_type(node, "array") and not isinstance(node.get("items"), dict))
        # Closing a map would leave the model only the empty one.
        or (has_type(node, "object") and (more not in (None, False) or ("properties" not in node and more is None)))
        or not set(node.get("required", ())) <= node.get("properties", {}).keys()
    ):
        raise _Inexpressible


def _close(node: Json, subset: Subset) -> None:
    node["additionalProperties"] = False
    properties = node.setdefault("properties", {})
    if subset.requires_all:
        required = node.get("required", ())
        node["properties"] = {name: one if name in required else _nullable(one) for name, one in properties.items()}
        node["required"] = list(properties)


def _nullable(node: Json) -> Json:
    if any(has_type(branch, "null") for branch in node.get("anyOf", [node])):
        return node
    outer = {"description": node["description"]} if "description" in node else {}
    inner = without(node, "description")
    return outer | {"anyOf": [*(inner["anyOf"] if inner.keys() == {"anyOf"} else [inner]), {"type": "null"}]}


def has_type(node: Json, kind: str | None) -> bool:
    kinds = node.get("type", ())
    return kind in kinds if isinstance(kinds, (list, tuple)) else bool(kinds == kind)
