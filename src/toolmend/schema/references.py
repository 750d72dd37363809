"""A schema whose references are all plain pointers, for code that walks it and for providers, which take no other.

It only describes. Whether a value is valid is for the schema as written, whose references the validator resolves.
"""

from collections.abc import Iterator
from urllib.parse import urljoin

from toolmend.core.values import Json, Path
from toolmend.schema.walk import fragment, rewrite, subschemas

# Relative identifiers need some base to be joined to. It is never opened.
_BASE = "https://toolmend.invalid/root"


def with_plain_references(schema: Json) -> Json:
    """A copy. A reference that no pointer can stand for, to a metaschema or a dynamic one, is left out."""
    root: Json = rewrite(schema, dict)
    parts = list(_scoped(root, (), _BASE))
    places: dict[str, str] = {}
    for part, pointer, base in parts:
        places.setdefault(base, fragment(pointer))
        for keyword in ("$anchor", "$dynamicAnchor"):
            if anchor := part.pop(keyword, None):
                places.setdefault(f"{base}#{anchor}", fragment(pointer))
        part.pop("$id", None)
        part.pop("$dynamicRef", None)
    for part, _, base in parts:
        if isinstance(part.get("$ref"), str):
            address, _, inner = part.pop("$ref").partition("#")
            address = urljoin(base, address)
            if inner and not inner.startswith("/"):
                address, inner = f"{address}#{inner}", ""
            if address in places:
                part["$ref"] = places[address] + inner
    return root


def _scoped(part: Json, pointer: Path, base: str) -> Iterator[tuple[Json, Path, str]]:
    if isinstance(identifier := part.get("$id"), str):
        base = urljoin(base, identifier)
    yield part, pointer, base
    for steps, child in subschemas(part):
        if isinstance(child, dict):
            yield from _scoped(child, pointer + steps, base)
