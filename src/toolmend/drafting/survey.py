"""The first reading of the logs: which tools there are, what they are given, and where each id had been shown."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from datetime import date
from itertools import takewhile
from typing import Any, NamedTuple

from msgspec import structs

from toolmend.core.conversation import Conversation
from toolmend.core.errors import DefinitionError, InputError
from toolmend.core.memo import lazy
from toolmend.core.policy import Effect
from toolmend.core.tool import Tool
from toolmend.core.values import Json, value_at
from toolmend.drafting.outline import NAME, Outline
from toolmend.languages import words
from toolmend.logs import Transcript
from toolmend.rules.operands import moment
from toolmend.schema.definitions import read_tools
from toolmend.schema.toolset import Offer, Toolset
from toolmend.seen.actions import READING
from toolmend.seen.calls import PastCall, past_calls
from toolmend.seen.records import EACH
from toolmend.seen.references.fields import BARE, GENERAL
from toolmend.seen.results import value_in
from toolmend.seen.sightings import ENTRY, Sighting, is_a, sightings_in, thing_of
from toolmend.text.identifiers import is_identifier
from toolmend.text.words import STOP_WORDS, stems_of, words_of

_VIEWS = words(lambda one: one.records.VIEWS)
_ROLES = STOP_WORDS | words(lambda one: one.parameters.VERSIONS + one.parameters.STARTS + one.parameters.ENDS)
_TOOL_NAME = re.compile(r"[\w.:/-]{1,128}")
_NO_TOOLS = Toolset(())
_MOST_ITEMS, _MOST_SIGHTINGS = 20, 8


class ArgumentPlace(NamedTuple):
    """Where values stand in a call: `order_id`, each of `item_ids`, or the `sku` of each of `lines`."""

    parameter: str
    is_list: bool = False
    field: str = ""

    @property
    def key(self) -> str:
        return self.field or self.parameter


class Place(NamedTuple):
    """Where records stand in a tool's results, and the field that identifies one."""

    tool: str
    way: tuple[str, ...]
    key: str


class Usage:
    """One tool, as the logs show it."""

    def __init__(self) -> None:
        self.arguments = Outline()
        """Of the calls that it accepted."""
        self.came_first: set[str] | None = None
        """The tools that had succeeded before each of those."""
        self.values: Counter[ArgumentPlace] = Counter()
        self.shown_at: defaultdict[ArgumentPlace, Counter[Place]] = defaultdict(Counter)
        """For each slot, how many of its values an earlier result had shown, and where."""


class Survey:
    def __init__(self, tools: Any, complain: Callable[[str], None]) -> None:
        self._complain = complain
        self._given = None if tools is None else Toolset.of(tools)
        self._logged: dict[str, Tool] = {}
        self._last_names: set[str] = set()
        self._companions: dict[str, set[str]] = {}
        self._parameters: dict[str, set[str]] = {}
        """Both are what all of a tool's logged definitions had, so that the draft loads with each of them."""
        self.calls = self.refusals = 0
        self.usages: defaultdict[str, Usage] = defaultdict(Usage)
        self.outlines: defaultdict[Place, Outline] = defaultdict(Outline)
        self.places: defaultdict[str, defaultdict[Place, set[str]]] = defaultdict(lambda: defaultdict(set))
        """For each noun, as in `order`, where arguments of that name were shown, with up to two of their values."""
        self.days: defaultdict[str, Counter[str]] = defaultdict(Counter)
        """For each noun, how often a date beside the id was the record's too. The empty key counts all ids."""

    def add(self, transcript: Transcript) -> None:
        if self._given is None:
            self._add_tools(transcript)
        calls = [call for call in calls_in(transcript, _NO_TOOLS) if call.ran]
        shown: dict[str, dict[Place, list[tuple[Sighting, PastCall]]]] = {}
        for call in calls:
            for place, record in _records_in(call) if call.may_have_acted else ():
                sightings = shown.setdefault(str(record.id), {}).setdefault(place, [])
                sightings += [(record, call)] if len(sightings) < _MOST_SIGHTINGS else []
                if call.at >= transcript.new_from:
                    self.outlines[place].add(record.fields)
        succeeded: set[str] = set()
        for call in calls:
            if call.at >= transcript.new_from:
                self.calls += 1
                self.refusals += bool(call.refusal)
                if call.may_have_acted:
                    self._add_accepted(call, succeeded, shown)
            if call.succeeded:
                succeeded.add(call.name)

    @lazy
    def toolset(self) -> Toolset:
        """Once all has been added. A tool whose definition was never logged takes what it was seen to accept."""
        called = [
            Tool(name, parameters={"type": "object", "properties": {key: {} for key in usage.arguments.fields}})
            for name, usage in self.usages.items()
            if name not in self._logged and _TOOL_NAME.fullmatch(name)
        ]
        toolset = self._given or Toolset.of([*self._logged.values(), *called])
        if not toolset.offers:
            raise InputError("found no tools, and no call of one")
        return Toolset(map(self._compiled, toolset.offers))

    def takes(self, offer: Offer, parameter: str) -> bool:
        return parameter in offer.schema.root.properties and parameter in self._parameters.get(offer.name, [parameter])

    def is_offered_with(self, tool: str, other: str) -> bool:
        return other in self._companions.get(tool, self.toolset.by_name)

    def _compiled(self, offer: Offer) -> Offer:
        """A tool with a broken schema still has an effect."""
        try:
            offer.schema  # noqa: B018
        except DefinitionError as error:
            self._complain(str(error))
            tool = structs.replace(offer.tool, parameters=None)
            return Offer(tool, offer.name, offer.legal_name, offer.description, offer.settings)
        return offer

    def _add_tools(self, transcript: Transcript) -> None:
        try:
            tools = [tool for tool, _ in read_tools(transcript.tools)]
        except DefinitionError as error:
            self._complain(f"{transcript.place}: {error}")
            return
        names = {tool.name for tool in tools}
        is_new_set, self._last_names = names != self._last_names, names
        for tool in tools:
            if is_new_set:
                self._companions[tool.name] = self._companions.get(tool.name, names) & names
            if (known := self._logged.get(tool.name)) and known.parameters != tool.parameters:
                both = _parameters_of(known) & _parameters_of(tool)
                self._parameters[tool.name] = self._parameters.get(tool.name, both) & both
            # Where definitions differ, a tool is a read only if all of them say so.
            if (known or tool).policy.effect in (Effect.READ, tool.policy.effect):
                self._logged[tool.name] = tool

    def _add_accepted(
        self, call: PastCall, succeeded: set[str], shown: dict[str, dict[Place, list[tuple[Sighting, PastCall]]]]
    ) -> None:
        usage = self.usages[call.name]
        usage.arguments.add(call.arguments)
        usage.came_first = set(succeeded) if usage.came_first is None else usage.came_first & succeeded
        for slot, value, siblings in _values_in(call.arguments):
            usage.values[slot] += 1
            noun = noun_of(slot.key, call.name)
            # `to_wallet` names a thing as `wallet_id` does, but `target` does not say what it names.
            thing = stems_of(noun)[-1:] if is_identifier(slot.key) or noun != slot.key else ()
            days = {key: day for key, day in siblings.items() if type(moment(day)) is date}
            shared: set[str] = set()
            for place, sightings in shown.get(str(value), {}).items():
                if not (place.key == slot.key and not _is_bare(slot.key)) and not is_a(thing, *sightings[0]):
                    continue
                if len(ids := self.places[noun][place]) < 2:
                    ids.add(str(value))
                if earlier := [(record, by) for record, by in sightings if by.answered_at < call.at]:
                    usage.shown_at[slot][place] += 1
                    fields = [by.arguments | record.fields for record, by in earlier]
                    shared |= {"", *(key for key, day in days.items() if any(one.get(key) == day for one in fields))}
            if shared:
                self.days[noun].update(shared)


def _parameters_of(tool: Tool) -> set[str]:
    return set(listed) if type(listed := value_at(tool.parameters, ("properties",))) is dict else set()


def calls_in(transcript: Transcript, toolset: Toolset) -> list[PastCall]:
    return past_calls(Conversation(transcript.messages), toolset)


def noun_of(parameter: str, tool: str) -> str:
    """`account` for `account_id`, `to_account` and the `id` of `close_account`."""
    if not _is_bare(parameter):
        return "_".join(word for word in words_of(parameter) if word not in _ROLES and not _is_bare(word)) or parameter
    return (_gist(tool) or [parameter])[-1]


def looked_up_by(tool: str, parameters: Iterable[str]) -> str:
    """`order_id` for `get_order(order_id)`, which probably answers with that order. Else nothing."""
    ids, gist = [name for name in parameters if NAME.fullmatch(name) and is_identifier(name)], _gist(tool)
    is_lookup = len(ids) == 1 and (len(gist) == 1 or READING.meets(stems_of(tool)))
    return ids[0] if is_lookup and gist[-1:] == noun_of(ids[0], tool).split("_")[-1:] else ""


def _gist(tool: str) -> list[str]:
    """`get order` for `get_order_details` and `get_order_by_email`."""
    return [word for word in takewhile(lambda one: one not in STOP_WORDS, words_of(tool)) if word not in _VIEWS]


def _is_bare(name: str) -> bool:
    return len(stems := stems_of(name)) == 1 and stems[0] in BARE


def _values_in(arguments: Json) -> Iterator[tuple[ArgumentPlace, Any, Json]]:
    """Each value that could be an id, with the arguments that stand beside it."""
    for name, value in arguments.items():
        is_list = type(value) is list
        for item in value[:_MOST_ITEMS] if is_list else [value]:
            for field, one in item.items() if type(item) is dict else [("", item)]:
                if type(one) in (str, int) and NAME.fullmatch(name) and NAME.fullmatch(field or name):
                    yield ArgumentPlace(name, is_list, field), one, item if field else {} if is_list else arguments


def _records_in(call: PastCall) -> Iterator[tuple[Place, Sighting]]:
    """The objects that stand for a thing. A row of `payment_history` only mentions a payment method."""
    has_own = False
    for sightings in sightings_in(call).values():
        for record in sightings:
            thing, listing = thing_of(record.key), stems_of(record.listed_as)[-1:]
            is_general = not listing or listing[0] in GENERAL
            is_own = not thing or is_general or listing == thing or ENTRY in record.way[-1:]
            if is_own and all(step in (EACH, ENTRY) or NAME.fullmatch(step) for step in (*record.way, record.key)):
                has_own |= not record.way and str(record.id) in map(str, call.arguments.values())
                # What a list called `rows` holds, only its tool's name can tell.
                yield Place(call.name, record.way, record.key), record._replace(listed_as="") if is_general else record
    # A lookup's result need not repeat the id that it was asked for.
    key, data = looked_up_by(call.name, call.arguments), value_in(call.result)
    if key and not has_own and type(data) is dict and type(call.arguments[key]) in (str, int):
        yield Place(call.name, (), key), Sighting({key: call.arguments[key]} | data, key)
