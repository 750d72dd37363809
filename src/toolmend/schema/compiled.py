"""A schema, ready to validate. Compiling never opens a file or a URL."""

import json
import re
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

import jsonschema_rs
import msgspec

from toolmend.core.errors import DefinitionError
from toolmend.core.memo import TextMemo
from toolmend.core.values import Json, Path, encoded, show_path
from toolmend.schema.formats import FORMATS
from toolmend.schema.node import Node
from toolmend.schema.normalise import normalise
from toolmend.schema.references import with_plain_references
from toolmend.schema.walk import fragment, reachable, rewrite

_PATTERNS = jsonschema_rs.FancyRegexOptions(backtrack_limit=100_000)
_LOOSENED_BY_CLOSING = re.compile(rb'"(?:not|oneOf|if|maxContains|\$ref|\$dynamicRef)"')
"""Only with these keywords might a value fit a schema that forbids undeclared keys, and not the schema as written."""
_ROOT = "urn:toolmend:root"
_LARGEST_EXPLAINED = 2**16
"""Bytes of JSON. The validator builds all errors before it gives one, at over a kilobyte each."""


class Schema:
    def __init__(self, written: Json) -> None:
        restated = normalise(written)
        self.is_valid: Callable[[Any], bool] = _compile(restated).is_valid
        text = encoded(restated)
        self.json = with_plain_references(restated) if b'"$' in text else restated
        self._closed = rewrite(self.json, _closed)
        is_valid, fits_closed = self.is_valid, _compile(self._closed).is_valid
        self.needs_no_repair: Callable[[Any], bool] = fits_closed
        """A quick test that a value is valid and has no undeclared key. It may say no to one that is fine."""
        if _LOOSENED_BY_CLOSING.search(text):
            self.needs_no_repair = lambda value: is_valid(value) and fits_closed(value)
        self._nodes: dict[Path, Node] = {}
        self.root = self.node(())

    def errors(self, value: Any, pointer: Path = ()) -> Iterator[jsonschema_rs.ValidationError]:
        """What is wrong with `value` under a part of the schema. A union that fails is one error, with no causes.

        The first step of each `instance_path` stands for that part.
        """
        placed = {fragment(pointer): value}
        if is_small(value):
            return self._explainer.iter_errors(placed)
        try:
            self._explainer.validate(placed)
        except jsonschema_rs.ValidationError as first:
            return iter([first])
        return iter(())

    def at(self, path: Path) -> Node:
        """The node for a place in the arguments."""
        node = self.root
        for step in path:
            node = node.child(step)
        return node

    def node(self, pointer: Path) -> Node:
        """The node for a place in the schema."""
        return self._nodes.get(pointer) or self._build(pointer, {})

    def _build(self, pointer: Path, unfinished: dict[Path, Node]) -> Node:
        # Nodes are published only when whole, because threads share a schema.
        if known := self._nodes.get(pointer) or unfinished.get(pointer):
            return known
        node = unfinished[pointer] = Node(self, pointer)
        node.link(lambda branch: self._build(branch, unfinished))
        return self._nodes.setdefault(pointer, node)

    def validator(self, pointer: Path, *, closed: bool = False) -> Callable[[Any], bool]:
        """If `closed`, it is to a part of the schema what `needs_no_repair` is to the whole."""
        key, fits = fragment(pointer), self._parts.is_valid
        if closed:
            fits_closed = self._closed_parts.is_valid
            return lambda value: fits({key: value}) and fits_closed({key: value})
        return lambda value: fits({key: value})

    @cached_property
    def _parts(self) -> jsonschema_rs.Validator:
        return _compile_parts(self.json)

    @cached_property
    def _closed_parts(self) -> jsonschema_rs.Validator:
        return _compile_parts(self._closed)

    @cached_property
    def _explainer(self) -> jsonschema_rs.Validator:
        """Left to itself a validator explains every alternative, which on a recursive union doubles with each level."""
        node = self.node

        class Union:
            def __init__(self, parent: Json, alternatives: list[Any], place: list[str | int]) -> None:
                self._alternatives = [(*place, index) for index in range(len(alternatives))]
                self._exactly_one = place[-1] == "oneOf"

            def validate(self, value: Any) -> None:
                matches = sum(node(pointer).accepts(value) for pointer in self._alternatives)
                if not matches or (self._exactly_one and matches > 1):
                    raise ValueError("no single alternative fits")

        return _compile_parts(self.json, keywords=dict.fromkeys(("anyOf", "oneOf"), Union))


def is_small(value: Any) -> bool:
    """Whether all that is wrong with `value` can be worked out cheaply."""
    return len(encoded(value)) <= _LARGEST_EXPLAINED


def compile_schema(written: Json) -> Schema:
    """Equal schemas share one `Schema`, since every request of a conversation repeats its tools."""
    if not isinstance(written, dict):
        raise DefinitionError(f"a schema must be an object, not {type(written).__name__}")
    try:
        return _COMPILED[_as_bytes(written)]
    except jsonschema_rs.ValidationError as error:
        where = show_path(tuple(error.instance_path)) or "the root"
        raise DefinitionError(f"bad schema at {where}: {error.message}") from None
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError) as error:
        raise DefinitionError(f"bad schema: {error}") from None


def _as_bytes(schema: Json) -> bytes:
    """JavaScript leaves half of a surrogate pair where it cuts a text. No call may hold one, so U+FFFD stands in."""
    try:
        return msgspec.json.encode(schema)
    except UnicodeEncodeError:
        return re.sub("[\ud800-\udfff]", "\ufffd", json.dumps(schema, ensure_ascii=False)).encode()


def _compile(schema: Json, **options: Any) -> jsonschema_rs.Validator:
    # The mask keeps a large value from being copied into the message of each error.
    return jsonschema_rs.Draft202012Validator(
        schema,
        offline=True,
        validate_formats=True,
        formats=FORMATS,
        pattern_options=_PATTERNS,
        mask="the value",
        **options,
    )


def _compile_parts(root: Json, **options: Any) -> jsonschema_rs.Validator:
    """One validator for all parts of `root`, which holds `{fragment: value}` against the part at that fragment.

    A validator for each part would compile all that the part refers to, which in a recursive schema is everything.
    """
    parts = {place: {"$ref": _ROOT + place} for place in reachable(root)}
    registry = jsonschema_rs.Registry([(_ROOT, root)], retriever=_refuse)
    return _compile({"properties": parts}, registry=registry, **options)


def _refuse(uri: str) -> Any:
    raise DefinitionError(f"a schema may not refer to {uri}")


def _closed(schema: Json) -> Json:
    if "properties" in schema:
        schema["additionalProperties"] = False
    return schema


_COMPILED: TextMemo[bytes, Schema] = TextMemo(lambda text: Schema(msgspec.json.decode(text)), budget=2 * 2**20)
