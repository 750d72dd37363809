"""The times in a conversation, worked out once for all the calls of a reply: `seen.derived(Times)`.

named     what one text says about time
today     what day it may be
sent      the dates in a call
fitting   which values fit a time that was named
results   days in tool results
days      the days that were named, beside those that the calls carry
sent_day  one of those in a call, and how it may have been derived
facts     what a time means, for a model
"""

from collections.abc import Container, Iterable
from datetime import datetime

from toolmend.core.finding import Fact
from toolmend.core.memo import Deriving, lazy
from toolmend.languages.marks import NOTE
from toolmend.repair.names import known_tool
from toolmend.seen import Seen
from toolmend.seen.times.facts import facts_of
from toolmend.seen.times.named import LONGEST, NamedTime, TimesInText, times_in
from toolmend.seen.times.results import ResultText
from toolmend.seen.times.sent import SentDate, dates_in
from toolmend.seen.times.today import ANY_DAY, todays
from toolmend.when.calendar import Calendar

_BUDGET, _MESSAGE_COST = 2 * LONGEST, 100
"""Characters of speech that are parsed, going back from the end. What is older is searched like a tool result."""
_MOST_CALLS = 200


class Utterance:
    def __init__(self, role: str, at: int, text: str) -> None:
        self.role, self._text = role, text
        self.at = at
        """The index of its message."""

    @lazy
    def times(self) -> TimesInText:
        return times_in(self._text)


class Times(Deriving):
    def __init__(self, seen: Seen) -> None:
        self.seen = seen
        self.request = Utterance("user", seen.conversation.turn_start, seen.request)
        self._results: dict[int, ResultText] = {}

    @lazy
    def calendars(self) -> list[Calendar]:
        """One for each day that today may be; none if nothing says."""
        return list(map(self.calendar_at, todays(self.seen.conversation.messages, self.seen.now)))

    @lazy
    def calendar(self) -> Calendar:
        """The surest, or else one that serves for words that do not depend on today."""
        return self.calendars[0] if self.calendars else Calendar(ANY_DAY)

    def calendar_at(self, moment: datetime) -> Calendar:
        return Calendar(moment, self.seen.policy.week_start)

    @lazy
    def utterances(self) -> list[Utterance]:
        """What the user, the assistant and the system message have said, the newest first."""
        found, spent = [], 0
        for at, message in reversed(list(enumerate(self.seen.conversation.messages))):
            is_speech = message.role != "tool" and message.text and not message.text.startswith(NOTE)
            if is_speech and (spent < _BUDGET or at == self.request.at):
                spent += min(len(message.text), LONGEST) + _MESSAGE_COST
                found.append(Utterance(message.role, at, message.text))
        return found

    @lazy
    def by_user(self) -> list[Utterance]:
        return [one for one in self.utterances if one.role == "user"]

    @lazy
    def elsewhere(self) -> list[Calendar]:
        """The present in each place that the user has named."""
        now, zones = self.seen.now, {zone for one in self.by_user for zone in one.times.zones}
        return [self.calendar_at(now.instant.astimezone(zone)) for zone in zones if now]

    @lazy
    def in_reply(self) -> list[SentDate]:
        """The dates of all the calls of the reply."""
        offers = ((known_tool(one.name, self.seen.toolset), one.arguments) for one in self.seen.proposals)
        return [date for offer, sent in offers if offer and type(sent) is dict for date in dates_in(offer, sent)]

    @lazy
    def in_earlier_calls(self) -> list[tuple[int, SentDate]]:
        """The dates of the latest calls that ran, each with the index of its message, the newest first."""
        calls = reversed(self.seen.calls[-_MOST_CALLS:])
        return [(call.at, date) for call in calls if call.offer for date in dates_in(call.offer, call.arguments)]

    def sent_since(self, at: int) -> list[SentDate]:
        return self.in_reply + [date for made_at, date in self.in_earlier_calls if made_at > at]

    @lazy
    def count_in_turn(self) -> int:
        """How many days the calls have carried since the user last spoke."""
        return sum(bool(one.stamp and one.stamp.days) for one in self.sent_since(self.request.at))

    def results(self, start: int = 0) -> ResultText:
        """From the message at `start` on, all that is searched and not parsed: results, the context, old speech."""
        if start not in self._results:
            parsed = {one.at for one in self.utterances}
            texts = [
                message.text
                for at, message in enumerate(self.seen.conversation.messages)
                if at >= start and (at not in parsed or len(message.text) > LONGEST)
                if not message.is_correction and not message.text.startswith(NOTE)
            ]
            self._results[start] = ResultText("\n".join([*map(str, self.seen.context.values()), *texts]))
        return self._results[start]

    def is_resolved(self, named: NamedTime) -> bool:
        """Whether it has readings, which 30 February has not, and they are all that it can mean."""
        if named.is_dependent and any(one.role in ("assistant", "tool") for one in self.seen.conversation.messages):
            return False
        return bool((self.calendars or not named.needs_today) and named.phrase.readings(self.calendar))

    def facts(self, times: Iterable[NamedTime]) -> list[Fact]:
        known = (one for one in times if self.is_resolved(one) and (self.calendars or not one.time.depends_on_today))
        return facts_of(known, self.calendars or [self.calendar], self.seen.language)

    def facts_of_request(self, apart_from: Container[int] = ()) -> list[Fact]:
        """For each time that has to be worked out from today, unless it begins at an offset in `apart_from`."""
        said = self.request.times
        times = (one for one in said.sure if one.time.depends_on_today and one not in said.retracted)
        return self.facts(one for one in times if one.phrase.start not in apart_from)
