"""The days that were named, beside those that the calls carry: `times.derived(DaysAsked)`."""

from collections.abc import Iterator
from datetime import UTC, date, datetime, time, timedelta
from functools import lru_cache
from itertools import dropwhile, islice, takewhile

from msgspec import structs

from toolmend.core.memo import lazy
from toolmend.languages import language_of
from toolmend.seen.times import Times, Utterance
from toolmend.seen.times.fitting import DayIndex, NamedDays, readings_of
from toolmend.seen.times.named import NamedLength, NamedTime, TimesInText, times_in
from toolmend.seen.times.sent import SentDate
from toolmend.seen.times.today import ANY_DAY
from toolmend.when.calendar import DAY, WEEK, Calendar, WeekStart
from toolmend.when.times import PRESENT, RELATIVE

_END_OF_NIGHT = time(5)
"""Until this hour, people may still speak of the day before as today. Midnight itself stands for a whole day."""
_MOST_ANCHORS, _MOST_LENGTHS = 3, 8


class DaysAsked:
    def __init__(self, times: Times) -> None:
        self._times, self._now = times, times.seen.now
        self._indexes: dict[tuple[int, int | None, str], DayIndex] = {}

    @lazy
    def latest(self) -> list[Utterance]:
        """The user's latest messages that name a day, newest first. People often send one request in several."""
        earlier = dropwhile(lambda one: one.role != "user" or not one.times.days, self._times.utterances)
        return list(takewhile(lambda one: one.role == "user", earlier))

    @lazy
    def at(self) -> int:
        """The index of the first of those messages, or -1."""
        return min((one.at for one in self.latest), default=-1)

    @lazy
    def wanted(self) -> list[NamedTime]:
        """The days that they name and do not deny."""
        return [named for one in self.latest for named in one.times.days if not one.times.is_denied(named)]

    @lazy
    def unused(self) -> list[NamedTime]:
        """Those that no call has carried since."""
        used = {one.named for sent in self._times.sent_since(self.at) for one in self.sources(sent)}
        return [named for named in self.wanted if named not in used]

    @lazy
    def lengths(self) -> list[NamedLength]:
        """Those of a day or more that anyone has named since."""
        since = (one.times for one in self._times.utterances if one.at >= self.at and one.role != "system")
        return [length for said in since for length in said.lengths if length.is_in_days][:_MOST_LENGTHS]

    @lazy
    def is_left_to_the_model(self) -> bool:
        """Whether the user has asked for days to be worked out, or has named some that cannot be resolved here."""
        # Once the assistant has put a day to the user, what was to be worked out before is settled.
        spoken = (one for one in self._times.utterances if one.role == "assistant" and one.at < self._times.request.at)
        settled = max(self.at, next((one.at for one in spoken if one.times.days), -1))
        since = (one.times for one in self._times.by_user if one.at >= settled)
        if any(one.asks_to_derive for one in since if one.phrases or one is self._times.request.times):
            return True
        named = [named for one in self.latest for named in one.times.days]
        return bool(named and not self.wanted) or not all(map(self._times.is_resolved, named))

    def in_request(self, sent: SentDate) -> list[NamedDays]:
        """The readings of the latest message that `sent` fits. Most sound calls need no other look."""
        now, days = self._now, sent.days(self._now)
        # The user's own clock spares a look at every message for another today.
        for moment in [now.instant] if now and now.local else (one.now for one in self._times.calendars):
            if found := self._requested(moment).fitting(sent, days):
                return found
        return []

    def sources(self, sent: SentDate, start: int = -1, role: str = "") -> list[NamedDays]:
        """The readings that `sent` fits, of all that was named and not retracted from message `start` on.

        With a `role`, only its messages count.
        """
        days = sent.days(self._now)
        # With no today, a date that has no year is taken around the one that was sent.
        year = None if self._times.calendars or not days else date.fromordinal(days[0]).year
        return self._said(start, year, role).fitting(sent, days)

    def named_on(self, sent: SentDate, day: int) -> list[NamedDays]:
        """The times of the dialogue for which the parameter of `sent` would take `day`, and no period."""
        found = self._said().fitting(sent, [day])
        return [one for one in found if one.named.phrase.is_sure and one.named.time.grain <= DAY]

    def was_sent_earlier(self, sent: SentDate) -> bool:
        """A call of this turn is no source: its own date may be the wrong one."""
        return any(day in self._sent_earlier for day in sent.days(self._now))

    def is_on_record(self, sent: SentDate, start: int = 0) -> bool:
        """Whether a tool or the application has given the day, from the message at `start` on."""
        return any(map(self._times.results(max(start, 0)).has_day, sent.days(self._now)))

    def fits_otherwise(self, dates: list[SentDate]) -> bool:
        """Whether the words, counted from another today or by another week, give all of `dates`."""
        return any(all(index.fitting(one, one.days(self._now)) for one in dates) for index in self._otherwise)

    def has_own_calendar(self, day: int) -> bool:
        """Whether a system message lays periods out its own way, by a fiscal year or by this day of each month."""
        number = date.fromordinal(day).day
        return any(one.times.has_own_calendar or number in one.times.days_of_any_month for one in self._system)

    def calendars_for(self, sent: SentDate) -> list[Calendar]:
        return self._times.calendars or [self._calendar(sent.days(self._now)[0])]

    @lazy
    def _system(self) -> list[Utterance]:
        return [one for one in self._times.utterances if one.role == "system"]

    def _requested(self, moment: datetime) -> DayIndex:
        request, week_start = self._times.request, self._times.seen.policy.week_start
        if not request.times.has_hours:
            moment = moment.replace(hour=12, minute=0, second=0, microsecond=0)
        return _index_of(request.times, request.at, moment, repr(moment.tzinfo), week_start)

    def _said(self, start: int = -1, year: int | None = None, role: str = "") -> DayIndex:
        """A `year` takes the place of today, for the words that need no more."""
        if (key := (start, year, role)) not in self._indexes:
            calendars = [Calendar(datetime(year, 7, 1, tzinfo=UTC))] if year else self._times.calendars
            readings = []
            for one in (one for one in self._times.utterances if one.at >= start and role in ("", one.role)):
                times = [named for named in one.times.standing if not (year and named.needs_today)]
                for calendar in calendars if times else ():
                    readings += readings_of(times, calendar, one.at)
            self._indexes[key] = DayIndex(readings)
        return self._indexes[key]

    @lazy
    def _sent_earlier(self) -> dict[int, None]:
        """The newest first."""
        earlier = (sent for at, sent in self._times.in_earlier_calls if at < self._times.request.at)
        return dict.fromkeys(day for sent in earlier for day in sent.days(self._now))

    @lazy
    def _otherwise(self) -> list[DayIndex]:
        return [DayIndex(readings_of(named, calendar, self.at)) for named, calendar in self._other_calendars() if named]

    def _other_calendars(self) -> Iterator[tuple[list[NamedTime], Calendar]]:
        wanted, now = self.wanted, self._now
        if now and now.local and time.min < now.instant.time() < _END_OF_NIGHT:
            yield wanted, self._times.calendar_at(now.instant - timedelta(1))
        yield from ((wanted, calendar) for calendar in self._times.elsewhere)
        if any(language_of(one.times.text).times_context.WEEK_MAY_START_ON_SUNDAY for one in self.latest):
            weeks = [one for one in wanted if one.time.grain is WEEK and one.time.traits & RELATIVE]
            yield from ((weeks, Calendar(calendar.now, "sunday")) for calendar in self._times.calendars)
        # A system message may give today in words that are not recognised as doing so.
        dates = (named for one in self._system for named in one.times.days if not named.time.depends_on_today)
        for given in readings_of(islice(dates, _MOST_ANCHORS), Calendar(ANY_DAY), -1):
            if given.days.first == given.days.last:
                yield wanted, self._calendar(given.days.first)
        # After "last week's orders", Wednesday is that week's, and the previous week is the one before that.
        following = [
            one for one in wanted if one.time.cycle or (one.time.grain > DAY and not one.time.traits & PRESENT)
        ]
        earlier = [one.days.first for one in self._said().readings if one.at < self.at and one.named.phrase.is_sure]
        for anchor in {*earlier[:_MOST_ANCHORS], *list(self._sent_earlier)[:_MOST_ANCHORS]} - {0}:
            yield following, self._calendar(anchor)

    def _calendar(self, day: int) -> Calendar:
        return self._times.calendar_at(datetime.fromordinal(day).replace(hour=12, tzinfo=UTC))


def are_given_in_full(dates: list[SentDate], request: str) -> bool:
    """Whether each is a plain day that the request names with its year. Nothing else then needs a look."""
    index = times_in(request).derived(_full_dates)
    for sent in dates:
        if not sent.stamp or sent.stamp.seconds is not None or not index.fitting(sent, sent.stamp.days):
            return False
    return True


def _full_dates(said: TimesInText) -> DayIndex:
    days = (one for one in said.days if one.time.grain is DAY and one not in said.retracted)
    fixed = (one for one in days if not (one.time.depends_on_today or one.is_dependent))
    readings = readings_of(fixed, Calendar(ANY_DAY), -1)
    # An earlier day may have a two-digit year, whose century depends on today.
    return DayIndex(structs.replace(one, today=0) for one in readings if one.days.first > one.today)


@lru_cache(maxsize=64)
def _index_of(said: TimesInText, at: int, now: datetime, _zone: str, week_start: WeekStart) -> DayIndex:
    """Each round of a turn has the same request.

    Equal moments may differ in their zone. It is in the key as text, since not every library's zones can be hashed.
    """
    return DayIndex(readings_of(said.standing, Calendar(now, week_start), at))
