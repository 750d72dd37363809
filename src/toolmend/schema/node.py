"""One place in a schema, with references followed and `allOf` merged, for code that walks beside a value.

A node describes; it does not judge. Only a validator says whether a value is valid.
"""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any, Protocol

from toolmend.core.values import Json, Path
from toolmend.schema.walk import part_at, pointer_of

_JSON_TYPES = {str: "string", bool: "boolean", int: "integer", float: "number", list: "array", dict: "object"}


def _json_type(value: Any) -> str:
    return _JSON_TYPES.get(type(value), "null")


class Document(Protocol):
    json: Json

    def node(self, pointer: Path) -> "Node": ...

    def validator(self, pointer: Path, *, closed: bool = False) -> Callable[[Any], bool]: ...


class Node:
    def __init__(self, document: Document, pointer: Path | None) -> None:
        self._document, self._pointer = document, pointer
        self._parts: list[tuple[Path, Json]] = []
        self._nullable = False
        self.branches: tuple[Node, ...] = ()
        """The alternatives of a union. A plain `X | None` is no union here: it is X with the type `null` added."""
        self.types: frozenset[str] = frozenset()
        """The JSON types allowed here; empty if any is."""
        self._unions: list[Path] = []
        if pointer is not None:
            self._collect(pointer)
        self.keywords: Json = {key: value for _, part in reversed(self._parts) for key, value in part.items()}
        self.description: str = self.keywords.get("description") or ""
        self.format: str = self.keywords.get("format") or ""
        self.required: frozenset[str] = frozenset(name for _, part in self._parts for name in part.get("required", ()))
        members = [self.keywords["const"]] if "const" in self.keywords else self.keywords.get("enum")
        self.enum: tuple[Any, ...] = tuple(members or ())

    def link(self, node_at: Callable[[Path], "Node"]) -> None:
        """Finish the node. This is a second step because a union can contain itself."""
        self.branches = tuple(map(node_at, self._unions))
        if self.branches and all(branch.enum for branch in self.branches):
            self.enum = tuple(member for branch in self.branches for member in branch.enum)
        written = self.keywords.get("type", ())
        names = {written} if isinstance(written, str) else set(written)
        if not names and self.enum:
            names = set(map(_json_type, self.enum))
        elif not names and all(kinds := [branch.types for branch in self.branches]):
            names = set().union(*kinds)
        self.types = frozenset(names | {"null"} if names and self._nullable else names)

    @cached_property
    def properties(self) -> dict[str, "Node"]:
        """Every declared key, those of conditional parts included."""
        parts = [*self._parts, *self._conditional_parts()]
        found: dict[str, Node] = {}
        unconditional = {name for _, part in self._parts for name in part.get("properties", ())}
        for pointer, part in parts:
            for name in part.get("properties", ()):
                node = self._document.node((*pointer, "properties", name))
                if name not in found:
                    found[name] = node
                elif name not in unconditional or "properties" in node.keywords:
                    # Which description applies depends on the other values, or each gives only some of the keys.
                    found[name] = ANYTHING
        for _, part in parts:
            found |= {name: ANYTHING for name in part.get("required", ()) if found and name not in found}
        return found

    @cached_property
    def invites_keys(self) -> bool:
        """Whether the author asked for undeclared keys, as opposed to merely not forbidding them."""
        extra = self.keywords.get("additionalProperties", self.keywords.get("unevaluatedProperties"))
        free = extra is None and "properties" not in self.keywords and not self.properties
        return free or "patternProperties" in self.keywords or extra not in (None, False)

    @cached_property
    def is_map(self) -> bool:
        """Whether undeclared keys have a schema of their own, as entries do."""
        return "patternProperties" in self.keywords or bool(self._extra.keywords)

    @cached_property
    def is_form(self) -> bool:
        """Whether its keys are there to be filled in. A schema may name one only to forbid it, or tie it to another."""
        described = (child.types or child.description for child in self.properties.values())
        return not self.is_map and ("object" in self.types or any(described))

    @cached_property
    def items(self) -> "Node":
        return self._below("items")

    @property
    def single(self) -> "Node":
        """What one value is here: an item if this is a list, and otherwise this node."""
        return self.items if "array" in self.types else self

    @property
    def is_tuple(self) -> bool:
        return "prefixItems" in self.keywords

    @property
    def is_boolean(self) -> bool:
        return self.types - {"null"} == {"boolean"}

    @cached_property
    def _extra(self) -> "Node":
        return ANYTHING if "patternProperties" in self.keywords else self._below("additionalProperties")

    @cached_property
    def accepts(self) -> Callable[[Any], bool]:
        return (lambda _: True) if self._pointer is None else self._document.validator(self._pointer)

    @cached_property
    def is_sound(self) -> Callable[[Any], bool]:
        """Whether a value is valid and has no undeclared key. It may say no to one that is."""
        return self.accepts if self._pointer is None else self._document.validator(self._pointer, closed=True)

    def allows_type_of(self, value: Any) -> bool:
        kind, types = _json_type(value), self.types
        if kind in types or not types:
            return True
        if kind == "integer":
            return "number" in types
        return kind == "number" and "integer" in types and value.is_integer()

    def child(self, step: str | int) -> "Node":
        """The node for a key or an index. In a union, that of the first alternative that describes it."""
        found = self.own_child(step)
        if found is ANYTHING:
            return next((one for branch in self.branches if (one := branch.own_child(step)) is not ANYTHING), found)
        return found

    def own_child(self, step: str | int) -> "Node":
        if isinstance(step, str):
            return self.properties.get(step) or self._extra
        if step < len(self.keywords.get("prefixItems", ())):
            return self._below("prefixItems", step)
        return self.items

    def _below(self, keyword: str, *steps: int) -> "Node":
        for pointer, part in self._parts:
            if isinstance(part.get(keyword), (dict, list)):
                return self._document.node((*pointer, keyword, *steps))
        return ANYTHING

    def _conditional_parts(self) -> Iterator[tuple[Path, Json]]:
        for pointer, part in self._parts:
            places: list[Path] = [(keyword,) for keyword in ("then", "else") if keyword in part]
            places += [(key, name) for key in ("dependentSchemas", "dependencies") for name in part.get(key, ())]
            for place in places:
                yield from self._document.node(pointer + place)._parts

    def _collect(self, pointer: Path) -> None:
        part = part_at(self._document.json, pointer)
        if not isinstance(part, dict) or any(part is seen for _, seen in self._parts):
            return
        self._parts.append((pointer, part))
        if "$ref" in part:
            self._collect(pointer_of(part["$ref"]))
        for index in range(len(part.get("allOf", ()))):
            self._collect((*pointer, "allOf", index))
        for keyword in ("anyOf", "oneOf"):
            options = part.get(keyword, ())
            real = [(*pointer, keyword, index) for index, option in enumerate(options) if not _is_null(option)]
            self._nullable |= len(real) < len(options)
            if len(real) == 1:
                self._collect(real[0])
            else:
                self._unions += real


def _is_null(schema: Any) -> bool:
    return isinstance(schema, dict) and schema.get("type") == "null"


ANYTHING = Node(None, None)  # type: ignore[arg-type]
"""The node of a place that the schema says nothing about."""
