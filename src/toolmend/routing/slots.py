"""Which values a tool's parameters can take, and so how well a request fits the tool."""

from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import Any

from msgspec import structs

from toolmend.core.errors import DefinitionError
from toolmend.core.memo import lazy
from toolmend.core.patterns import LazyPattern
from toolmend.core.values import ABSENT, show_path
from toolmend.languages import patterns
from toolmend.routing.calibration import MOST_COUNTED, NO_FIT, Fit
from toolmend.routing.values import Value
from toolmend.schema.layouts import Layout
from toolmend.schema.parameters import Parameter, ValueKind
from toolmend.schema.stamps import ISO
from toolmend.schema.toolset import Offer
from toolmend.seen.choices import Choices, settable
from toolmend.text.identifiers import CODE, THINGS, Vocabulary, is_identifier
from toolmend.text.units import UNITS, Unit, convert, measures, units_named
from toolmend.text.words import stems_of, terms_of

_PEOPLE = Vocabulary(lambda one: one.requests.PEOPLE)
_PLACES = Vocabulary(lambda one: one.requests.PLACES)
_LOGINS = Vocabulary(lambda one: one.requests.LOGINS)
_ADDRESSES = {
    "url": Vocabulary(lambda one: one.requests.LINK_PARAMETERS),
    "email": Vocabulary(lambda one: one.requests.MAIL_PARAMETERS),
}
_FRACTION = LazyPattern(patterns(lambda one: one.parameters.FRACTION))
_PHRASE_END = LazyPattern(r"[,;:(，。；：（、]|\.(?!\S)")
_NUMBERED = LazyPattern(patterns(lambda one: one.requests.NUMBERED_MEMBER))
_FILES = Vocabulary(lambda one: one.parameters.FILES)
_NAMING = Vocabulary(lambda one: one.requests.NAMING)
_WITH_REGION = LazyPattern(patterns(lambda one: one.requests.WITH_REGION))
_CALENDAR_UNITS = {"month", "year", "decade", "century"}


class Slot:
    """A parameter, as a place for the user's values."""

    def __init__(self, parameter: Parameter) -> None:
        self.parameter, self.item = parameter, parameter.item
        self.name = show_path(parameter.path)
        self.takes_list = "array" in parameter.node.types
        self.about = " / ".join(_PHRASE_END.split(part)[0].strip() for part in parameter.stated[:200].split(" / "))
        """The opening of its description."""
        self._stems = (*parameter.stems, *stems_of(self.about))
        has_choices = parameter.item.enum or self.name in parameter.offer.policy.vocabulary
        pairs = _NUMBERED.findall(parameter.stated) if self.item.enum else ()
        numbered = {name: int(number) for number, name in pairs if int(number) in self.item.enum}
        self.choices = Choices(parameter, numbered) if has_choices else None
        self.layout = _layout(parameter)
        self.is_text = "string" in self.item.types and not (self.layout or self.item.enum)
        is_named_so = parameter.kind is ValueKind.IDENTIFIER or is_identifier(parameter.key)
        has_form = "pattern" in self.item.keywords or CODE.search(parameter.examples) is not None
        self.is_id = is_named_so or (self.is_text and (is_identifier(self.about) or has_form))
        self.takes_name = self.is_text and not self.is_id
        # `guest_name` and "Agent name" take a person, but `guest_type` does not.
        heads = [
            head
            for text in (parameter.key, *self.about.split(" / "))
            for head in [stem for stem in stems_of(text) if stem not in _NAMING][-1:]
        ]
        self.is_place = self.takes_name and _PLACES.meets(heads)
        self.is_person = self.takes_name and not self.is_place and _PEOPLE.meets(heads)
        takes_region = self.takes_name and bool(_WITH_REGION.search(parameter.node.description))
        self.is_free = self.takes_name and not (self.is_place or self.is_person)
        """Whether it may hold any words, those for a time among them."""
        self.is_login = self.is_text and _LOGINS.meets(self._stems)
        takes = {
            "number": parameter.is_number or (self.is_text and self.is_id),
            "time": self.layout,
            "list": self.takes_list,
            "name": self.takes_name and not takes_region,
            "place": takes_region,
            "reference": self.is_id,
            "code": self.is_text and not self.is_person,
        } | dict.fromkeys(("quoted", "url", "email", "word", "switch"), self.is_text)
        self.kinds = {kind for kind, is_taken in takes.items() if is_taken}
        """Of the values that it may take."""

    @lazy
    def terms(self) -> frozenset[str]:
        """Those with which a request would speak of it."""
        nouns = [noun for noun, english in THINGS.items() if english in self.parameter.words]
        return frozenset([*terms_of(" ".join([*self.parameter.path, self.parameter.stated[:200], *nouns])), *nouns])

    def is_for(self, value: Value) -> bool:
        """Whether the value by itself points to this parameter, by its form or its unit."""
        if value.kind in _ADDRESSES:
            return _ADDRESSES[value.kind].meets([*self._stems, self.item.format])
        if value.unit:
            return self._units_like(value.unit) != [] or self._measures(value.unit)
        return (
            self.is_place
            if value.kind == "place"
            else value.kind == "code" and (self.is_id or _FILES.meets(self.parameter.stems))
        )

    def converted(self, value: Value) -> Any:
        """The value as this parameter or its items would take it, or `ABSENT`. The schema has the last word."""
        if value.kind == "number" and self.parameter.is_number:
            amount = self._amount(value)
            return ABSENT if type(amount) is float and "number" not in self.item.types else amount
        if value.kind == "number":
            return value.text if self.is_text and self.is_id and value.text.isdigit() else ABSENT
        fits = value.kind in self.kinds and not (value.things and self._is_of_another(value))
        return value.value if fits else ABSENT

    def _is_of_another(self, code: Value) -> bool:
        things = self.parameter.stems[:-1]
        return not self.is_id or (bool(things) and code.things.isdisjoint(things))

    def _amount(self, value: Value) -> Any:
        """Only lengths of time and percentages are converted, and those only where the result is exact."""
        unit = value.unit
        if unit is None:
            return value.value
        if unit.name == "percent" and (
            self.item.keywords.get("maximum") == 1 or _FRACTION.search(self.parameter.stated)
        ):
            return float(Decimal(str(value.value)) / 100)
        if not (own := self._units_like(unit)):
            is_open = (unit.name == "percent" and "number" in self.item.types) or (
                unit.dimension == "money" and unit.size != 1
            )
            return value.value if self._measures(unit) and not (self.is_id or is_open) else ABSENT
        if (unit in own or unit.name == "degree") and UNITS["cent"] not in own:
            return value.value
        if len(own) > 1 or unit.dimension != "time" or len({unit.name, own[0].name} & _CALENDAR_UNITS) == 1:
            return ABSENT
        amount = convert(value.value, unit, own[0]) or 0
        return int(amount) if amount == int(amount) else amount

    def _units_like(self, unit: Unit) -> list[Unit]:
        """Its own of the same dimension. The tool's description may name them instead: "Set the heat, in Celsius"."""
        own = self.parameter.units
        if not own and self._measures(unit):
            own = units_named(self.parameter.offer.description[:100])
        return [one for one in own if one.dimension == unit.dimension]

    def _measures(self, unit: Unit) -> bool:
        if unit.dimension == "count" and self._measures(UNITS["person"]):
            return False
        return not self.parameter.units and not self.terms.isdisjoint(terms_of(" ".join(measures(unit))))


def _layout(parameter: Parameter) -> Layout | None:
    """With ISO 8601 where none is prescribed."""
    found = parameter.layout
    if not found or not (found.is_declared or found.day):
        return None
    if found.is_epoch:
        return structs.replace(found, day=ISO, clock="HH:MM:SS", needs_offset=True)
    if found.day or found.clock:
        return found
    is_clock = parameter.words[-1:] == ["time"] and "date" not in found.description
    return structs.replace(found, clock="HH:MM") if is_clock else structs.replace(found, day=ISO)


def slots_of(offer: Offer) -> list[Slot]:
    return [one.derived(Slot) for one in offer.derived(settable) if one.words]


def takers_of(value: Value, slots: Iterable[Slot]) -> list[Slot]:
    """Those of `slots` that could take the value."""
    return [one for one in slots if value.kind in one.kinds and one.converted(value) is not ABSENT]


def fit_of(offer: Offer, values: Sequence[Value], text: str) -> Fit:
    try:
        slots = offer.derived(slots_of)
    except DefinitionError:  # A tool with a bad schema can still be found. Reviewing a call to it names the fault.
        return NO_FIT
    filled = {slot for slot in slots if slot.choices and slot.choices.named_in[text]}
    placed, stray, stray_codes = len(filled), 0, 0
    # A bare number could go anywhere, so it chooses last.
    for value in sorted(values, key=lambda one: one.kind == "number" and not one.unit):
        able = takers_of(value, slots)
        if takers := [one for one in able if one.takes_list or one not in filled]:
            if value.kind == "time":
                filled.update(takers)
                placed += 1
                continue
            best = max(takers, key=lambda one: (one.is_for(value), one.parameter.required))
            filled.add(best)
            placed += best.is_for(value) or (best.is_id and best.parameter.required)
        elif value.kind == "code" and not able:
            stray_codes += 1
        elif value.kind in ("code", "number") or (
            value.kind == "time" and not able and not any(one.is_free for one in slots)
        ):
            stray += 1
    needed = {one for one in slots if one.parameter.required and not (one.takes_name or one.is_login)}
    return Fit(*[min(count, MOST_COUNTED) for count in (placed, stray, stray_codes, len(needed - filled))])
