"""The date values of a call, at any depth. Only the branches of the schema that may hold one are walked."""

from functools import cached_property
from typing import Any

from msgspec import Struct

from toolmend.core.values import Json, Path
from toolmend.meaning.dates.parameters import UNDECLARED, Parameter, describe
from toolmend.meaning.dates.stamps import LONGEST, Stamp, looks_temporal, read_epoch, read_stamp
from toolmend.schema.node import ANYTHING, Node

_MOST_VALUES = 64
"""A call with more dates than this carries data, and its first rows speak for the rest."""
_MOST_ITEMS, _MOST_ENTRIES = 32, 128
_DEEPEST = 12


class Value(Struct, frozen=True):
    path: Path
    parameter: Parameter
    sent: Any
    stamp: Stamp | None

    @property
    def is_default(self) -> bool:
        sent = str(self.sent).lower()
        before, found, _ = self.parameter.own_words.rpartition(sent or "\0")
        return bool(found) and ("default" in before[-40:] or "默认" in before[-40:])

    @property
    def is_timed(self) -> bool:
        return self.stamp is not None and self.stamp.seconds is not None

    @property
    def is_misspelled(self) -> bool:
        stamp, prescribed = self.stamp, self.parameter.layout
        return stamp is None or (bool(stamp.layout) and (not stamp.days or prescribed not in ("", stamp.layout)))


class Place:
    """A place in a schema. The items of a list share the list's name, and its description if they have none."""

    def __init__(self, node: Node, key: str = "", above: "Place | None" = None) -> None:
        self._node, self._key = node, key
        self._lineage: tuple[Node, ...] = (*above._lineage, node) if above else (node,)
        self.parameter = describe(key, node) if key else None

    @cached_property
    def may_hold_dates(self) -> bool:
        """Whether a date is suggested here or below, or the schema leaves an object's keys open."""
        nodes = (self._node, *self._node.branches)
        if self.parameter or any("object" in node.types and self._key and not node.properties for node in nodes):
            return True
        if len(self._lineage) > _DEEPEST or self._node in self._lineage[:-1] or self._node is ANYTHING:
            return self._node is not ANYTHING and any(map(_names_a_date, nodes))
        is_list = any("array" in node.types for node in nodes)
        return (is_list and self._items.may_hold_dates) or any(one.may_hold_dates for one in self._children.values())

    def values_in(self, arguments: Json) -> list[Value]:
        found: list[Value] = []
        self._collect(arguments, (), found)
        return found

    @cached_property
    def _children(self) -> dict[str, "Place"]:
        nodes = (*self._node.branches[::-1], self._node)
        return {key: Place(child, key, self) for node in nodes for key, child in node.properties.items()}

    @cached_property
    def _items(self) -> "Place":
        items = Place(self._node.child(0), self._key, self)
        items.parameter = describe(self._key, items._node, self._node.description)
        return items

    def _collect(self, value: Any, path: Path, found: list[Value]) -> None:
        kind, parameter = type(value), self.parameter
        if kind is str:
            if parameter and parameter.is_declared:
                stamp = read_stamp(value, parameter.layout) if len(value) <= LONGEST else None
                found.append(Value(path, parameter, value, stamp))
            elif looks_temporal(value) and not self._node.enum and (stamp := read_stamp(value, "")) and stamp.days:
                found.append(Value(path, parameter or UNDECLARED, value, stamp))
        elif kind is dict and len(path) < _DEEPEST:
            children, unlisted = self._children, 0
            for key, item in value.items():
                if len(found) >= _MOST_VALUES:
                    break
                child = children.get(key)
                if child is None and unlisted < _MOST_ENTRIES and (type(item) is not str or looks_temporal(item)):
                    child, unlisted = Place(self._node.child(key), key, self), unlisted + 1
                elif child is None or not (child.may_hold_dates or (type(item) is str and item[:1].isdigit())):
                    continue
                child._collect(item, (*path, key), found)
        elif kind is list and len(path) < _DEEPEST:
            for index, item in enumerate(value[:_MOST_ITEMS]):
                self._items._collect(item, (*path, index), found)
        elif parameter and parameter.is_epoch and kind in (int, float) and (stamp := read_epoch(value)):
            found.append(Value(path, parameter, value, stamp))


def _names_a_date(node: Node) -> bool:
    """For a schema that contains itself, one more level tells."""
    return any(describe(key, child) for key, child in node.properties.items())
