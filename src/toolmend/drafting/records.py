"""The kinds of record that a draft declares, and the sources of parameters."""

import keyword
import re
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from toolmend.drafting.outline import NAME, Outline
from toolmend.drafting.survey import ArgumentPlace, Place, Survey, noun_of
from toolmend.rules.expression import RESERVED
from toolmend.schema.toolset import Offer
from toolmend.seen.actions import is_write
from toolmend.seen.records import EACH
from toolmend.seen.sightings import ENTRY
from toolmend.text.identifiers import Vocabulary
from toolmend.text.words import stems_of

_PLAIN_NAME = re.compile(r"[\w:/-]+(?:\.[\w:/-]+)*")
_MONEY = Vocabulary(lambda one: one.records.PRICE_FIELDS + one.records.PAID_FIELDS + one.records.BALANCE_FIELDS)
STATES = Vocabulary(lambda one: one.records.STATE_FIELDS)
_FEWEST_SOURCED = 5


class RecordKind(NamedTuple):
    name: str
    day: str
    """The field that identifies a record together with its id, as a flight's date does. Mostly empty."""
    outline: Outline
    fields: list[str]
    """Those that rules read from this kind."""


class Kinds:
    """A field that only some of a record's tools show gets a kind of its own, such as `order_with_paid`.

    Its rules then wait for one of those tools, and do not take another's result for news of that field.
    """

    def __init__(self, survey: Survey) -> None:
        self._survey = survey
        self.paths: dict[str, list[str]] = {}
        """The table `[records]`."""
        self.whole: set[str] = set()
        """The kinds that have all the paths of their thing."""
        self.named_by = {
            offer.name: {slot: list(self._kinds(slot, offer)) for slot in survey.usages[offer.name].shown_at}
            for offer in survey.toolset.offers
            if is_write(offer)
        }
        """For each write, the kinds of record that each of its ids names, the whole one first."""

    def sources(self, offer: Offer) -> dict[str, str]:
        """The parameters all of whose values came from the rows of one list, and from no other."""
        usage, found = self._survey.usages[offer.name], {}
        for slot, places in usage.shown_at.items():
            lists = [place for place in places if place.way[-1:] == (EACH,)]
            if len(lists) != 1 or slot.field or not self._survey.takes(offer, slot.parameter):
                continue
            (place,) = lists
            # A source, unlike a record's path, can name neither a map nor a tool's stand-in.
            is_writable = ENTRY not in place.way and _PLAIN_NAME.fullmatch(place.tool)
            is_sure = places[place] == usage.values[slot] >= _FEWEST_SOURCED
            if is_sure and is_writable and self._can_name(place, noun_of(slot.key, offer.name), offer):
                found[slot.parameter] = self._path(place)
        return found

    def _kinds(self, slot: ArgumentPlace, offer: Offer) -> Iterator[RecordKind]:
        survey, noun = self._survey, noun_of(slot.key, offer.name)
        if not (places := [place for place in survey.places[noun] if self._can_name(place, noun, offer)]):
            return
        # A model that has to look a record up is sent to the first path's tool.
        places.sort(key=lambda place: (is_write(survey.toolset.by_name[place.tool]), len(place.way), place))
        days = survey.days[noun]
        day = next((key for key, times in days.most_common() if NAME.fullmatch(key) and 2 * times > days[""]), "")
        groups: dict[tuple[Place, ...], list[str]] = {tuple(places): []}
        for field in dict.fromkeys(name for place in places for name in survey.outlines[place].fields):
            showing = tuple(place for place in places if field in survey.outlines[place].fields)
            # A key that came only once may be data.
            if sum(survey.outlines[place].fields[field].count for place in showing) > 1:
                groups.setdefault(showing, []).append(field)
        for showing, fields in groups.items():
            is_whole, paths = len(showing) == len(places), [self._path(one) + (day and f",{day}") for one in showing]
            name = self._name(noun if is_whole else f"{noun}_with_{_telling(fields)}", paths)
            self.whole |= {name} if is_whole else set()
            yield RecordKind(name, day, Outline.merged([survey.outlines[place] for place in showing]), fields)

    def _can_name(self, place: Place, noun: str, offer: Offer) -> bool:
        """A step that led to only one id may itself be somebody's name."""
        is_general = len(self._survey.places[noun][place]) > 1 or set(place.way) <= {EACH, ENTRY}
        return is_general and self._survey.is_offered_with(offer.name, place.tool)

    def _name(self, noun: str, paths: list[str]) -> str:
        """Two sets of tools in one log may each have their own kind of user."""
        if known := next((name for name, others in self.paths.items() if others == paths), None):
            return known
        base = noun if is_python_name(noun) else f"{noun}_record" if is_python_name(f"{noun}_record") else "record"
        name = next(one for n in count(1) if (one := base if n == 1 else f"{base}_{n}") not in self.paths)
        self.paths[name] = paths
        return name

    def _path(self, place: Place) -> str:
        steps = "".join(EACH if step in (EACH, ENTRY) else f".{step}" for step in (*place.way, place.key))
        return policy_name(self._survey.toolset.by_name[place.tool]) + steps


def _telling(fields: list[str]) -> str:
    return max(fields, key=lambda field: (_MONEY.meets(stems_of(field)), STATES.meets(stems_of(field))))


def policy_name(offer: Offer) -> str:
    """A name with spaces, wildcards or control characters goes by the stand-in that providers are given."""
    return offer.name if _PLAIN_NAME.fullmatch(offer.name) else offer.legal_name


def is_python_name(name: str) -> bool:
    return name.isidentifier() and not keyword.iskeyword(name) and name not in RESERVED and not name.startswith("__")
