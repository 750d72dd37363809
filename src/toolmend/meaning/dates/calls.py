"""The days that the model has sent in other calls."""

import re
from contextlib import suppress
from datetime import date
from functools import cached_property
from typing import Any

from msgspec import Struct

from toolmend.meaning.dates.places import Place, Value
from toolmend.meaning.scene import Scene

_ISO_DAY = re.compile(r"(?:19|20)\d\d-\d\d-\d\d", re.ASCII)
_MOST_CALLS, _MOST_MESSAGES, _LONGEST = 50, 400, 4000


class _Ran(Struct, frozen=True):
    name: str
    days: set[int]
    is_current: bool


class OtherCalls:
    def __init__(self, scene: Scene, values: list[Value], place: Place) -> None:
        self._scene, self._place = scene, place
        self._sent = _written_days(values)

    @cached_property
    def beside(self) -> set[int]:
        """The days that only the other calls of the reply have."""
        found: set[int] = set()
        for proposal in self._scene.proposals[:_MOST_CALLS] if len(self._scene.proposals) > 1 else ():
            if type(proposal.arguments) is dict:
                found |= _iso_days(proposal.arguments) | _written_days(self._place.values_in(proposal.arguments))
        return found - self._sent

    @cached_property
    def latest(self) -> set[int]:
        """The days of the last few calls that had any."""
        return {day for ran in self._ran[:5] for day in ran.days}

    def sent_in_earlier_turn(self, days: list[int]) -> bool:
        """A call of this turn is no source: its own date may be the wrong one."""
        return any(not ran.is_current and not ran.days.isdisjoint(days) for ran in self._ran)

    @cached_property
    def is_looking_further(self) -> bool:
        """Whether this tool has already run in this turn with other dates."""
        names = (self._scene.offer.name, self._scene.offer.legal_name)
        return any(ran.is_current and ran.name in names and ran.days != self._sent for ran in self._ran)

    @cached_property
    def is_first(self) -> bool:
        """Whether nothing that the model did or saw in this turn can have led it to another day."""
        return not self.beside and not any(message.is_result for message in self._scene.conversation.turn)

    @cached_property
    def _ran(self) -> list[_Ran]:
        """The newest first."""
        found, refused, is_current = [], set(), True
        for message in reversed(self._scene.conversation.messages[-_MOST_MESSAGES:]):
            is_current = is_current and message.role != "user"
            if message.is_correction:
                refused.add(message.answers)
            for call in message.calls:
                if call.id not in refused and (days := _iso_days(call.arguments)):
                    found.append(_Ran(call.name, days, is_current))
                refused.discard(call.id)
        return found


def _written_days(values: list[Value]) -> set[int]:
    return {day for value in values if value.stamp for day in value.stamp.days}


def _iso_days(arguments: Any) -> set[int]:
    days = set()
    for text in _ISO_DAY.findall(str(arguments)[:_LONGEST]):
        with suppress(ValueError):
            days.add(date.fromisoformat(text).toordinal())
    return days
