"""Anthropic's strict mode."""

from typing import Any

from toolmend.core.values import Json, value_at
from toolmend.schema.walk import every_schema
from toolmend.wire.strict import Subset

_LIMITS = 20, 24, 16
"""Strict tools, optional parameters and unions in one request."""


class AnthropicSubset(Subset):
    def keeps(self, keyword: str, value: Any) -> bool:
        return value <= 1 if keyword == "minItems" else super().keeps(keyword, value)

    def fits(self, root: Json) -> bool:
        return not _is_recursive(root)

    def apply(self, definitions: list[Json], schemas: list[Json | None]) -> None:
        spent = (0, 0, 0)
        for definition, schema in zip(definitions, schemas, strict=True):
            nodes = every_schema(schema)
            optional = sum(len(node.get("properties", ())) - len(node.get("required", ())) for node in nodes)
            unions = sum("anyOf" in node or isinstance(node.get("type"), list) for node in nodes)
            needed = (spent[0] + 1, spent[1] + optional, spent[2] + unions)
            if schema and all(amount <= limit for amount, limit in zip(needed, _LIMITS, strict=True)):
                spent = needed
                definition.update(input_schema=schema, strict=True)


def _is_recursive(root: Json) -> bool:
    """Whether any reference is left after striking out, again and again, those that lead only to struck ones."""

    def references(schema: Json) -> set[str]:
        return {node["$ref"] for node in every_schema(schema) if "$ref" in node}

    leads = {one: references(value_at(root, tuple(one.split("/")[1:]))) for one in references(root)}
    while finite := [reference for reference, onward in leads.items() if onward.isdisjoint(leads)]:
        for reference in finite:
            del leads[reference]
    return bool(leads)
