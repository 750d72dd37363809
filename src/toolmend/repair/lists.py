"""What a model sent in the place of a list."""

from typing import Any

from toolmend.core.finding import Finding, Kind
from toolmend.core.patterns import LazyPattern
from toolmend.core.values import Json, Path
from toolmend.languages import patterns
from toolmend.repair.scalars import retype
from toolmend.repair.spelling import fold
from toolmend.schema.node import Node

# Any of these suggests several values, or none, or a list that did not parse, rather than one item.
_NOT_ONE = LazyPattern(
    rf"(?i)[,;|\n，、；]|\s[&/]\s|{patterns(lambda one: one.repairs.JOINING)}|^\s*[\[{{(\"<]"
    rf"|^\s*(?:null|undefined|{patterns(lambda one: one.repairs.NOTHING)})?\s*$"
)
# Servers that turn a model's XML into JSON leave the tag of a list's members as a key.
_MEMBER_TAGS = frozenset({"item", "items", "element", "li", "list", "array", "values"})


def as_list(value: Any, node: Node, path: Path) -> Finding | None:
    """The repair for a value that is no list, where `node` takes only one."""
    item = node.own_child(0)
    if type(value) is dict and value and not _has_key_of(value, item):
        key, inner = next(iter(value.items()))
        if list(value) == [str(index) for index in range(len(value))]:
            members = list(value.values())
        elif len(value) == 1 and (key in _MEMBER_TAGS or (key,) == path[-1:]):
            members = inner if type(inner) is list else [inner] if _is_one_item(inner, node, ()) else []
        else:
            return _wrapped(value, path) if not item.properties and _is_one_item(value, node, path) else None
        # An item that may have any keys may have these too.
        is_clear = members and not (item.allows_type_of(value) and item.invites_keys)
        return Finding("value_wrapped", Kind.FORM, path, before=value, after=members) if is_clear else None
    return _wrapped(value, path) if _is_one_item(value, node, path) else None


def _wrapped(value: Any, path: Path) -> Finding:
    return Finding("value_for_list", Kind.INFERRED, path, before=value, after=[value])


def _has_key_of(value: Json, item: Node) -> bool:
    declared = {fold(key) for node in (item, *item.branches) for key in node.properties}
    return not declared.isdisjoint(map(fold, value))


def _is_one_item(value: Any, node: Node, path: Path) -> bool:
    # In a list of lists, `[1, 2]` may be one row or one column.
    if value in (None, {}) or node.is_tuple or (path and type(path[-1]) is int):
        return False
    if type(value) is str and _NOT_ONE.search(value) and value not in node.items.enum:
        return False
    item = node.own_child(0)
    return "array" not in item.types and (item.allows_type_of(value) or retype(value, item, path) is not None)
