"""Arguments walked beside their schema, mending keys and values at any depth. The input is never changed."""

from collections.abc import Iterable
from itertools import compress
from operator import not_
from typing import Any

from toolmend.core.finding import Finding, Kind
from toolmend.core.limits import MAX_DEPTH
from toolmend.core.patterns import LazyPattern
from toolmend.core.values import Json, Path, encoded
from toolmend.languages import patterns
from toolmend.repair.keys import mend_keys
from toolmend.repair.lists import as_list
from toolmend.repair.scalars import respell, retype
from toolmend.schema.node import ANYTHING, Node

# In large arguments the validator clears each sound part, far faster than a walk. Every level validates all below it.
_LARGE, _LONG_LIST, _DEEPEST_CLEARED = 4096, 100, 8
MAX_REPAIRS = 100_000
"""Each is recorded, and millions of records would take gigabytes."""
MAX_UNION_BYTES = 64 * 2**20
"""Of the values that are held against unions, added up. Each level of a recursive union validates all below it."""
_NULL_ACTS = LazyPattern(rf"(?i)(?<![a-z-])null(?![a-z])[^.;。；]{{0,24}}?{patterns(lambda one: one.repairs.CLEARING)}")
_SCHEMA_ECHO = {"value", "type", "description"}

Aligned = tuple[Any, list[Finding]]


def align(value: Any, node: Node) -> Aligned:
    """The mended value, with its repairs and undeclared keys. What cannot be mended is left for the validator."""
    findings: list[Finding] = []
    try:
        return _Aligner(is_large=len(encoded(value)) > _LARGE).value(value, node, (), findings), findings
    except _PastLimit as refusal:
        return value, [*refusal.args]


class _PastLimit(Exception):
    """Carries the fault."""


class _Aligner:
    def __init__(self, *, is_large: bool) -> None:
        self._lacking: list[set[str]] = [set()]
        """For each object that the walk is inside, the declared keys that it does not have."""
        self._cleared_depth = _DEEPEST_CLEARED if is_large else 0
        self._unions: dict[tuple[Any, ...], Aligned] = {}
        self._union_bytes = 0

    def value(self, value: Any, node: Node, path: Path, findings: list[Finding]) -> Any:
        if node is ANYTHING or len(path) > MAX_DEPTH:
            return value
        if 0 < len(path) <= self._cleared_depth and node.is_sound(value):
            return value
        if len(findings) > MAX_REPAIRS:
            raise _PastLimit(Finding("too_many_repairs", Kind.FAULT, evidence=str(MAX_REPAIRS)))
        if not node.allows_type_of(value):
            value = self._retyped(value, node, path, findings)
        if node.branches and not node.enum:
            value = self._union(value, node, path, findings)
        if type(value) is dict:
            return self._object(value, node, path, findings)
        if type(value) is list:
            return self._list(value, node, path, findings)
        if node.enum and value not in node.enum and (repair := respell(value, node, path)):
            findings.append(repair)
            return repair.after
        return value

    def _retyped(self, value: Any, node: Node, path: Path, findings: list[Finding]) -> Any:
        if type(value) is dict and "value" in value and value.keys() <= _SCHEMA_ECHO and _echoes(value, node):
            findings.append(Finding("value_wrapped", Kind.FORM, path, before=value, after=value["value"]))
            value = value["value"]
            if node.allows_type_of(value):
                return value
        if repair := retype(value, node, path):
            findings.append(repair)
            value = repair.after
        if "array" in node.types and not node.allows_type_of(value) and (repair := as_list(value, node, path)):
            findings.append(repair)
            return repair.after
        return value

    def _list(self, sent: list[Any], node: Node, path: Path, findings: list[Finding]) -> list[Any]:
        places: Iterable[int] = range(len(sent))
        if len(sent) > _LONG_LIST and not node.is_tuple:
            places = compress(places, map(not_, map(node.items.is_sound, sent)))
        mended = sent.copy()
        for at in places:
            mended[at] = self.value(sent[at], node.own_child(at), (*path, at), findings)
        return mended

    def _object(self, sent: Json, node: Node, path: Path, findings: list[Finding]) -> Json:
        declared = node.properties
        if not sent.keys() <= declared.keys():
            sent, found = mend_keys(sent, node, path, self._lacking[-1])
            findings += found
        mended = {}
        self._lacking.append(declared.keys() - sent.keys())
        for key, item in sent.items():
            child = node.own_child(key)
            if item is None and key in declared and key not in node.required and not _null_has_meaning(child):
                findings.append(Finding("null_omitted", Kind.FORM, (*path, key), before=None))
            else:
                mended[key] = self.value(item, child, (*path, key), findings)
        self._lacking.pop()
        return mended

    def _union(self, value: Any, node: Node, path: Path, findings: list[Finding]) -> Any:
        # Each alternative of a recursive union leads back to the union, so without a memo depth costs exponentially.
        if (key := (path, node.branches, type(value), *node.properties)) not in self._unions:
            self._unions[key] = value, []
            self._unions[key] = self._best_alternative(value, node, path)
        value, found = self._unions[key]
        findings += found
        return value

    def _best_alternative(self, value: Any, node: Node, path: Path) -> Aligned:
        if isinstance(value, (dict, list)):
            self._union_bytes += len(encoded(value))
            if self._union_bytes > MAX_UNION_BYTES:
                raise _PastLimit(Finding("too_intricate", Kind.FAULT))
        branches = [branch for branch in node.branches if branch.accepts(value)]
        if branches and not isinstance(value, (dict, list)):
            return value, []
        readings: list[Aligned] = []
        for at, branch in enumerate(dict.fromkeys([*branches, *node.branches])):
            # The others get a turn if those that fit as sent do so only by ignoring a key.
            if at == len(branches) and any(_is_certain(found) for _, found in readings):
                break
            found: list[Finding] = []
            mended = self.value(value, branch, path, found)
            if branch.accepts(mended):
                # A key that the union's own level declares is no stray in one of its alternatives.
                shared = {(*path, key) for key in node.properties}
                readings.append(
                    (mended, [one for one in found if one.code != "key_undeclared" or one.path not in shared])
                )
        readings = [reading for reading in readings if not reading[1]] or readings
        certain = [one for one in readings if _is_certain(one[1])] or readings
        if certain and all(mended == certain[0][0] for mended, _ in certain):
            return certain[0]
        # With no one reading the value stays, but a valid one must not run with its stray keys unremarked.
        return value, next((found for mended, found in readings if mended == value), _doubted(readings, branches))


def _is_certain(findings: list[Finding]) -> bool:
    return all(finding.kind is Kind.FORM for finding in findings)


def _doubted(readings: list[Aligned], fitting: list[Node]) -> list[Finding]:
    renames = [one for _, found in readings for one in found if one.code == "key_form"] if fitting else []
    return [
        Finding("key_undeclared", Kind.DOUBT, (*one.path[:-1], one.before), options=(one.after,)) for one in renames
    ]


def _null_has_meaning(node: Node) -> bool:
    """By the schema, or by a description such as "null to unassign", which the schema forgot to allow."""
    return not node.types or ("null" in node.types and node.accepts(None)) or bool(_NULL_ACTS.search(node.description))


def _echoes(wrapper: Json, node: Node) -> bool:
    """Whether the keys beside `value` only repeat the schema, so that nothing is lost with them."""
    kind = wrapper.get("type")
    is_its_type = kind is None or (type(kind) is str and kind in node.types)
    return is_its_type and wrapper.get("description") in (None, node.description)
