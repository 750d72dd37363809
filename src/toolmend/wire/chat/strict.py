"""OpenAI's strict mode."""

from typing import Any

from toolmend.core.values import Json
from toolmend.schema.walk import every_schema
from toolmend.wire.strict import Subset, has_type

_BOUNDS = frozenset("minimum maximum exclusiveMinimum exclusiveMaximum multipleOf minItems maxItems".split())
_MOST_LEVELS, _MOST_PROPERTIES, _MOST_MEMBERS, _MOST_CHARACTERS = 10, 5000, 1000, 120_000
_LONG_ENUM, _LONG_ENUM_CHARACTERS = 250, 15_000


class OpenAISubset(Subset):
    requires_all = True
    has_bare_references = True

    def keeps(self, keyword: str, value: Any) -> bool:
        return keyword in _BOUNDS or super().keeps(keyword, value)

    def fits(self, root: Json) -> bool:
        nodes = every_schema(root)
        enums = [node["enum"] for node in nodes if "enum" in node]
        properties = [name for node in nodes for name in node.get("properties", ())]
        words = [*properties, *root.get("$defs", ()), *(node.get("const") for node in nodes)]
        return (
            len(properties) <= _MOST_PROPERTIES
            and sum(map(len, enums)) <= _MOST_MEMBERS
            and all(len(one) <= _LONG_ENUM or _characters(one) <= _LONG_ENUM_CHARACTERS for one in enums)
            and sum(map(_characters, [words, *enums])) <= _MOST_CHARACTERS
            and _depth(root) <= _MOST_LEVELS
        )

    def apply(self, definitions: list[Json], schemas: list[Json | None]) -> None:
        for definition, schema in zip(definitions, schemas, strict=True):
            if schema:
                definition.get("function", definition).update(parameters=schema, strict=True)


def _characters(values: list[Any]) -> int:
    return sum(len(value) for value in values if isinstance(value, str))


def _depth(node: Json) -> int:
    inner = [*node.get("properties", {}).values(), *node.get("$defs", {}).values(), *node.get("anyOf", ())]
    inner += [node["items"]] if "items" in node else []
    return has_type(node, "object") + max(map(_depth, inner), default=0)
