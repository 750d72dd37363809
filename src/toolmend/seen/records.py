"""The records that a policy declares, as the results of its tools last showed them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from functools import lru_cache
from operator import itemgetter
from typing import Any

from msgspec import Struct

from toolmend.core.errors import DefinitionError
from toolmend.core.patterns import LazyPattern
from toolmend.core.values import Json
from toolmend.schema.toolset import Offer
from toolmend.seen.calls import PastCall
from toolmend.seen.results import value_in

Key = tuple[str, ...]
_Sightings = dict[Key, list[tuple[PastCall, Json]]]

EACH = "[]"
_PATH = LazyPattern(r"[^\s.,\[\]]+(?:\[\]|\.[^.,\[\]]+)*\.[^.,\[\]]+(?:,[^.,\[\]]+)*")
_STEP = LazyPattern(r"\[\]|[^.\[\]]+")


class RecordPath(Struct, frozen=True):
    """Such as `list_orders[].order_id`: a tool, the way to the objects in its result, and their identifying fields."""

    text: str
    steps: tuple[str, ...]
    fields: tuple[str, ...]

    def within(self, offer: Offer) -> tuple[str, ...] | None:
        """The way into this tool's results, or None if the path names another tool. A name may have dots in it."""
        for end in range(1, len(self.steps) + 1):
            if is_called(offer, ".".join(self.steps[:end])):
                return self.steps[end:]
        return None


class Record(Struct, frozen=True):
    fields: Json
    sightings: Sequence[tuple[PastCall, Json]]
    """Each call that showed it, with what it showed, the oldest first."""


@lru_cache(maxsize=1024)
def record_path(text: str) -> RecordPath:
    if not _PATH.fullmatch(text):
        raise DefinitionError(f"{text!r} is not a path like 'get_order.order_id' or 'list_orders[].order_id'")
    *steps, last = _STEP.findall(text)
    return RecordPath(text, tuple(steps), tuple(field.strip() for field in last.split(",")))


def is_called(offer: Offer, pattern: str) -> bool:
    """Whether a name in a policy, which may have wildcards, means this tool."""
    return any(fnmatchcase(name, pattern) for name in offer.derived(_names))


def _names(offer: Offer) -> list[str]:
    return list(offer.policy_keys)


def key_of(values: Iterable[Any]) -> Key:
    """One tool's 1042 is another's "1042"."""
    return tuple(str(int(one) if type(one) is float and one.is_integer() else one) for one in values)


class Records:
    """The latest sighting wins. It replaces the same tool's earlier one, and keeps fields that only others give."""

    def __init__(self, calls: Sequence[PastCall], kinds: Mapping[str, Sequence[str]]) -> None:
        self._calls, self._kinds = calls, kinds
        self._sightings: dict[Sequence[str], _Sightings] = {}

    def get(self, kind: str, *key: Any) -> Json | None:
        """A record of one of the policy's kinds, as in `get("order", 1042)`. Nobody may change it."""
        found = self.find(self._kinds[kind], key_of(key))
        return found.fields if found else None

    def find(self, paths: Sequence[str], key: Key) -> Record | None:
        if (paths := tuple(paths)) not in self._sightings:
            self._sightings[paths] = self._read([*map(record_path, paths)])
        if not (sightings := self._sightings[paths].get(key)):
            return None
        by_tool = {call.called: (call.answered_at, shown) for call, shown in sightings}
        latest = sorted(by_tool.values(), key=itemgetter(0))
        return Record({name: value for _, shown in latest for name, value in shown.items()}, sightings)

    def _read(self, paths: Sequence[RecordPath]) -> _Sightings:
        found: _Sightings = {}
        ways: dict[Offer, list[tuple[tuple[str, ...], tuple[str, ...]]]] = {}
        for call in self._calls:
            if call.is_error:
                continue
            if (offer := call.called) not in ways:
                ways[offer] = [(way, path.fields) for path in paths if (way := path.within(offer)) is not None]
            for way, fields in ways[offer]:
                for key, one in _identified(call, way, fields):
                    found.setdefault(key, []).append((call, one))
        return found


def _identified(call: PastCall, way: tuple[str, ...], fields: tuple[str, ...]) -> Iterator[tuple[Key, Json]]:
    """An id that an object lacks is its key in a map, or what the call asked for, which a result need not repeat."""
    data = call.data if way[:1] == ("result",) else value_in(call.result)
    for name, one in _objects(data, (*way, fields[0])):
        key = [one.get(field) for field in fields]
        if None in key and call.may_have_acted:
            asked = [call.arguments.get(field) for field in fields]
            # One argument cannot identify each of several objects.
            asked[0] = name if EACH in way or type(data) is list else asked[0]
            key = [other if own is None else own for own, other in zip(key, asked, strict=True)]
        if all(type(part) in (str, int, float) for part in key):
            yield key_of(key), one


def _objects(value: Any, way: tuple[str, ...], name: str | None = None) -> Iterator[tuple[str | None, Json]]:
    """The objects that hold the last step of `way`, each with its key if it is an entry of a map."""
    if type(value) is list:
        for item in value:
            yield from _objects(item, way[1:] if way[0] == EACH else way)
    elif type(value) is not dict:
        return
    elif len(way) == 1:
        yield name, value
    elif way[0] != EACH:
        yield from _objects(value.get(way[0]), way[1:])
    elif way[1] in value:  # An MCP server sends a list of one as that one.
        yield from _objects(value, way[1:])
    else:
        for key, item in value.items():
            yield from _objects(item, way[1:], key)
