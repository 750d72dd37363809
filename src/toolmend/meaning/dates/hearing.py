"""The times that a conversation names, on every day that today may be."""

from datetime import UTC, datetime
from functools import cached_property

from msgspec import Struct

from toolmend.core.conversation import Message
from toolmend.languages.marks import NOTE
from toolmend.meaning.dates import records
from toolmend.meaning.dates.said import LONGEST, Days, Named, Said, said_in
from toolmend.meaning.dates.today import todays
from toolmend.meaning.scene import Scene

_BUDGET = 2 * LONGEST
"""Characters of speech that are parsed, going back from the end. What is older is searched like a tool result."""
_MESSAGE_COST = 100


class Speech(Struct, frozen=True):
    message: Message
    said: Said
    is_current: bool
    """Whether it belongs to the turn that the user's latest message opened."""
    age: int
    """How many messages have followed it."""


class Heard(Struct, frozen=True):
    speech: Speech
    named: Named
    readings: list[Days]
    today: int

    @property
    def is_asked(self) -> bool:
        return self.speech.said.asks_for(self.named)

    @property
    def is_period(self) -> bool:
        return any(days.first < days.last for days in self.readings)

    def holds(self, day: int) -> bool:
        return any(days.first <= day <= days.last for days in self.readings)


class Hearing:
    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.todays = todays(scene)
        self.speeches: list[Speech] = []
        """The newest first."""
        spent, is_current, has_request = 0, True, False
        for age, message in enumerate(reversed(scene.conversation.messages)):
            is_note = message.text.startswith(NOTE)
            # Users often send one request as several messages.
            is_current = is_current and not (has_request and message.role != "user" and not is_note)
            if message.role == "tool" or not message.text or is_note or (spent >= _BUDGET and message.role != "user"):
                continue
            if spent >= _BUDGET and has_request:
                break
            spent += min(len(message.text), LONGEST) + _MESSAGE_COST
            self.speeches.append(Speech(message, said_in(message.text), is_current and message.role != "system", age))
            has_request = has_request or message.role == "user"

    @cached_property
    def unparsed(self) -> list[str]:
        parsed = {id(speech.message) for speech in self.speeches if len(speech.message.text) <= LONGEST}
        return [
            one.text
            for one in self.scene.conversation.messages
            if one.role != "tool" and id(one) not in parsed and not one.text.startswith(NOTE)
        ]

    @cached_property
    def by_user(self) -> list[Speech]:
        return [speech for speech in self.speeches if speech.message.role == "user"]

    def heard(self, day: int) -> list[Heard]:
        """The newest first. With no today, a date without a year is taken around `day`, and a relative one left out."""
        week_start = self.scene.policy.week_start
        return [
            Heard(speech, named, readings, moment.toordinal())
            for speech in self.speeches
            if speech.said.named
            for moment in self.todays or [datetime.fromordinal(day).replace(tzinfo=UTC)]
            for named, readings in speech.said.on(moment, week_start)
            if self.todays or not named.needs_today
        ]

    def is_on_record(self, days: list[int], within: int | None = None) -> bool:
        """Whether a tool or the application gave the day, at all or in so many of the last messages."""
        texts = [*records.results(self.scene, within), *(self.unparsed if within is None else ())]
        return any(records.holds(texts, day) for day in days)
