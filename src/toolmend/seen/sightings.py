"""The records that a call's identifiers name, found in earlier results with no declaration."""

from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

from toolmend.core.finding import Fact
from toolmend.core.memo import TextMemo, lazy
from toolmend.core.patterns import LazyPattern
from toolmend.core.values import Json, Path, leaves, value_at
from toolmend.schema.parameters import Argument, Parameter, ValueKind, arguments_of, context_keys
from toolmend.schema.toolset import Offer
from toolmend.seen import Seen
from toolmend.seen.actions import buys, is_write
from toolmend.seen.calls import PastCall
from toolmend.seen.records import EACH
from toolmend.seen.results import data_in
from toolmend.text.identifiers import is_identifier
from toolmend.text.quoting import as_json
from toolmend.text.words import stems_of

ENTRY = "{}"
_PLAIN = LazyPattern(r"[\w#@.()-]{1,40}(?: [\w()-]{1,16}){0,2}")
_MOST_SOUGHT = 100
"""Identifiers in one reply. Each costs a pass over the results."""
_MOST_SIGHTINGS, _SHORT_NUMBER = 8, 5
_MOST_INDEXED = 20_000
"""Objects of one result."""


class Sighting(NamedTuple):
    fields: Json
    key: str
    """The field that identifies it."""
    parent: "Sighting | None" = None
    """The record in one of whose lists it stands."""
    listed_as: str = ""
    """The name of that list."""
    way: tuple[str, ...] = ()
    """The steps to it in its result, with `EACH` for a list and `ENTRY` for a map."""

    @property
    def id(self) -> Any:
        return self.fields[self.key]


class Subject(NamedTuple):
    """An identifier in a call, and the record that it names."""

    argument: Argument
    record: Sighting
    siblings: Json
    """The arguments that stand beside it."""


def is_plain(value: Any) -> bool:
    """Whether something from a result may be repeated in a note, which has more authority than the result had."""
    return type(value) in (int, float, bool) or (type(value) is str and bool(_PLAIN.fullmatch(value)))


def facts_about(identifier: Any, field: str, value: Any) -> tuple[Fact, ...]:
    return (
        (Fact(str(identifier), f"{field} {as_json(value)}"),) if all(map(is_plain, (identifier, field, value))) else ()
    )


def is_supplied(path: Path, offer: Offer, seen: Seen) -> bool:
    """Whether the context may have filled this argument, which no finding may then repeat."""
    return path in offer.derived(context_keys) or path[0] in seen.context


def thing_of(key: str) -> tuple[str, ...]:
    """What `order_id` and `new_order_ids` identify. Nothing for a bare `id`."""
    return stems_of(key)[-2:-1]


class Sightings:
    """Use it as `seen.derived(Sightings)`."""

    def __init__(self, seen: Seen) -> None:
        self._seen = seen
        self._found: dict[tuple[str, tuple[str, ...]], list[tuple[Sighting, PastCall]]] = {}
        self._last: tuple[Json, list[Subject]] | None = None

    def subjects(self, offer: Offer, arguments: Json) -> list[Subject]:
        """Only records that are as they were last seen, as far as the calls since then show."""
        if self._last is None or self._last[0] is not arguments:
            self._last = arguments, list(self._subjects(offer, arguments))
        return self._last[1]

    def _subjects(self, offer: Offer, arguments: Json) -> Iterator[Subject]:
        for argument in arguments_of(offer, arguments):
            path, parameter, value = argument
            if type(value) not in (str, int) or not (parameter.source or _IS_IDENTIFIER[parameter.key]):
                continue
            if not is_plain(value) or is_supplied(parameter.path, offer, self._seen):
                continue
            if not (sightings := self._sightings(str(value), thing_of(parameter.key))):
                continue
            owner = value_at(arguments, path[: -1 if type(path[-1]) is str else -2])
            siblings = owner if type(owner) is dict else {}
            # A room that is taken on one day may be free on another, and a fare may differ.
            days = _days(siblings, parameter) if offer.derived(buys) or len(parameter.path) > 1 else {}
            for record, call in sightings:
                if all((record.fields.get(key) or call.arguments.get(key, day)) == day for key, day in days.items()):
                    if not self._is_stale(value, call):
                        yield Subject(argument, record, siblings)
                    break

    def _sightings(self, text: str, thing: tuple[str, ...]) -> list[tuple[Sighting, PastCall]]:
        """The latest first."""
        if (text, thing) not in self._found and len(self._found) < _MOST_SOUGHT:
            # Only a result that has the text is indexed. Other than ASCII, it may be escaped there.
            calls = (call for call in reversed(self._seen.calls) if text in call.result or not text.isascii())
            sightings = ((one, call) for call in calls if not call.is_error for one in sightings_in(call).get(text, ()))
            fitting = (pair for pair in sightings if is_a(thing, *pair))
            self._found[text, thing] = list(islice(fitting, _MOST_SIGHTINGS))
        return self._found.get((text, thing), [])

    def _is_stale(self, value: Any, shown_by: PastCall) -> bool:
        earlier = (one.arguments for one in self._seen.decided)
        return self._written_at.get(str(value), -1) > shown_by.answered_at or any(
            str(other) == str(value) for arguments in earlier for _, other in leaves(arguments)
        )

    @lazy
    def _written_at(self) -> dict[str, int]:
        """For each value, the answer of the last write that had it among its arguments."""
        writes = (one for one in self._seen.attempts if one.offer and is_write(one.offer))
        return {str(v): one.answered_at for one in writes if one.may_have_acted for _, v in leaves(one.arguments)}


def _days(siblings: Json, parameter: Parameter) -> Json:
    parent = parameter.parent or parameter
    return {key: value for key, value in siblings.items() if parent.child(key).kind is ValueKind.TIME}


def is_a(thing: tuple[str, ...], record: Sighting, call: PastCall) -> bool:
    """Order 7 is not customer 7. A longer id is its own proof, unless its field names another thing."""
    if thing and (own := thing_of(record.key)):
        return own == thing
    is_sure = not (text := str(record.id)).isdigit() or len(text) > _SHORT_NUMBER
    return is_sure or (bool(thing) and thing[0] in stems_of(record.listed_as or call.name))


def sightings_in(call: PastCall) -> dict[str, list[Sighting]]:
    """Each object in a result that has an id, under that id as text."""
    return _INDEXES[call.result]


def _index(result: str) -> dict[str, list[Sighting]]:
    found: dict[str, list[Sighting]] = {}
    waiting: list[tuple[Any, Sighting | None, str, tuple[str, ...]]] = [(data_in(result), None, "", ())]
    for value, parent, name, way in waiting:
        if len(waiting) > _MOST_INDEXED:
            break
        if type(value) is list:
            way = way if way[-1:] == (EACH,) else (*way, EACH)
            waiting += [(item, parent, name, way) for item in value if type(item) in (dict, list)]
        elif type(value) is dict:
            if key := _own_key(value, name):
                parent = Sighting(value, key, parent, name, way)
                found.setdefault(str(value[key]), []).append(parent)
            for field, item in value.items():
                if type(item) in (dict, list):
                    # The keys of a map are ids, and its entries go by the map's name.
                    is_entry = type(item) is dict and field in item.values()
                    waiting.append((item, parent, name if is_entry else field, (*way, ENTRY if is_entry else field)))
    return found


def _own_key(fields: Json, listed_as: str) -> str:
    """An order's `user_id` is not its own. That is `id`, or the one named after its list, or else the first."""
    keys = [key for key, value in fields.items() if type(value) in (str, int) and _IS_IDENTIFIER[key]]
    own = (key for key in keys if key.lower() == "id" or thing_of(key) == stems_of(listed_as)[-1:] != ())
    return next(own, keys[0] if keys else "")


_IS_IDENTIFIER = TextMemo(is_identifier, budget=2**20)
_INDEXES = TextMemo(_index)
