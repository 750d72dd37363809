"""References by `$id` or `$anchor` as plain pointers, so that the validator and `Node` follow the same ones."""

from collections.abc import Iterator
from urllib.parse import urljoin

from toolmend.core.values import Json, Path
from toolmend.schema.walk import fragment, subschemas

# Relative identifiers need some base to be joined to. It is never opened.
_BASE = "https://toolmend.invalid/root"


def localise(root: Json) -> None:
    """Edits `root`. A reference to anything outside it stays, for the compiler to refuse."""
    parts = list(_scoped(root, (), _BASE))
    places: dict[str, str] = {}
    for part, pointer, base in parts:
        places.setdefault(base, fragment(pointer))
        part.pop("$id", None)
        if anchor := part.pop("$anchor", None):
            places.setdefault(f"{base}#{anchor}", fragment(pointer))
    for part, _, base in parts:
        if isinstance(reference := part.get("$ref"), str):
            address, _, inner = reference.partition("#")
            address = urljoin(base, address)
            if inner and not inner.startswith("/"):
                part["$ref"] = places.get(f"{address}#{inner}", reference)
            elif address in places:
                part["$ref"] = places[address] + inner


def _scoped(part: Json, pointer: Path, base: str) -> Iterator[tuple[Json, Path, str]]:
    if isinstance(identifier := part.get("$id"), str):
        base = urljoin(base, identifier.partition("#")[0])
    yield part, pointer, base
    for steps, child in subschemas(part):
        yield from _scoped(child, pointer + steps, base)
