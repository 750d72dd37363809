"""A valid time of day that is another than the user named, or that nobody named.

    "3pm", and the call has 03:00, or 15:00 marked as UTC for a user in Madrid: a contradiction.

The time is never changed. The facts go to a second draft.
"""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from itertools import islice

from toolmend.checks.base import PendingCall, check
from toolmend.core.finding import Fact, Finding, Kind
from toolmend.core.limits import MAX_READINGS
from toolmend.core.memo import lazy
from toolmend.core.policy import Effect
from toolmend.schema.layouts import Edge
from toolmend.seen import Seen
from toolmend.seen.times import Times
from toolmend.seen.times.facts import MOST_FACTS
from toolmend.seen.times.named import NamedTime
from toolmend.seen.times.sent import SentDate, dates_of, may_take_dates, partners
from toolmend.when.calendar import DAY, Calendar
from toolmend.when.times import LOOSE, RANGE

_ByDay = dict[int, dict[NamedTime, None]]

_DAY = 86400
_DAY_EDGES = (0, _DAY - 60, _DAY - 1, _DAY)


@check(applies=may_take_dates)
def wrong_hour(call: PendingCall, seen: Seen) -> Iterator[Finding] | None:
    timed = [one for one in call.derived(dates_of) if one.is_timed and one.layout.is_declared]
    return _findings(timed, call, seen) if timed and seen.conversation.is_in_full_view else None


def _findings(timed: list[SentDate], call: PendingCall, seen: Seen) -> Iterator[Finding]:
    hours = seen.derived(Times).derived(_HoursAsked)
    for sent in timed:
        if hours.explains(sent, is_only_hour=len(timed) == 1 and call.effect is not Effect.READ):
            continue
        partner = partners(timed).get(sent)
        if missed := hours.missed(partner):
            # A search may reach to both sides of the time that was named.
            if not (partner and call.effect is Effect.READ and hours.lies_between(missed[0], sent, partner)):
                yield hours.mismatch(sent, missed)
        elif sent.stamp and not sent.stamp.days and not hours.is_spoken_of:
            yield Finding("date_unsourced", Kind.DOUBT, sent.path, before=sent.value)


class _HoursAsked:
    """The times of day that were named, beside those that the calls carry."""

    def __init__(self, times: Times) -> None:
        self._times, self._now, self._calendar = times, times.seen.now, times.calendar
        self._latest = next((one for one in times.by_user if any(map(_has_hour, one.times.sure))), None)
        self._at = self._latest.at if self._latest else -1
        self._tables: dict[timedelta | None, dict[int, _ByDay]] = {}

    @lazy
    def is_spoken_of(self) -> bool:
        """Whether the user has said anything about time, from which a model might choose an hour."""
        is_careful = self._times.seen.policy.caution == "careful"
        return any(one.times.lengths or not is_careful for one in self._times.by_user if one.times.phrases)

    def explains(self, sent: SentDate, *, is_only_hour: bool) -> bool:
        """For the only hour of a write, a result from before the user named one is no source."""
        seconds, offset = _clock(sent)
        if self._sources(seconds, offset) or sent.layout.is_default(sent.value):
            return True
        if self._is_left_to_the_model and not self._is_bound_in_other_half(sent):
            return True
        if (sent.stamp and sent.stamp.days and seconds in _DAY_EDGES) or seconds in self._sent_earlier:
            return True
        since = self._at if is_only_hour and self._unused else 0
        is_zone_unknown = offset is not None and not (self._now and self._now.local)
        return is_zone_unknown or self._times.results(since).has_clock(seconds)

    def missed(self, partner: SentDate | None) -> list[NamedTime]:
        """The times that no call has carried, or the range of which the other end is right."""
        if self._unused or not partner or not partner.stamp:
            return self._unused
        by_day = self._sources(*_clock(partner))
        on_its_day = next((by_day[day] for day in partner.stamp.days if day in by_day), None)
        ranges = (one for one in on_its_day or next(iter(by_day.values()), ()) if one.time.names_its_ends)
        return [one for one in islice(ranges, MOST_FACTS) if len({*self._moments(one)[:2]}) > 1]

    def lies_between(self, named: NamedTime, *ends: SentDate) -> bool:
        start, end = (_clock(one) for one in sorted(ends, key=lambda one: one.layout.edge is Edge.END))
        inside = (_seconds(moment, start[1]) for moment in self._moments(named))
        return not named.time.traits & RANGE and any(
            (one - start[0]) % _DAY <= (end[0] - start[0]) % _DAY for one in inside
        )

    def mismatch(self, sent: SentDate, missed: list[NamedTime]) -> Finding:
        words, moments = missed[0].text, self._moments(missed[0])[sent.layout.edge is Edge.END :: 2]
        has_offset = _clock(sent)[1] is not None
        clocks = (one.isoformat("T", "minutes").partition("T")[2] if has_offset else f"{one:%H:%M}" for one in moments)
        shown = tuple(dict.fromkeys(clocks))[:MAX_READINGS]
        facts = tuple(self._times.facts(missed)) or (
            Fact(words, self._times.seen.language.wording.times.OR.join(shown)),
        )
        return Finding("time_mismatch", Kind.CONTRADICTION, sent.path, words, sent.value, options=shown, facts=facts)

    @lazy
    def _wanted(self) -> list[NamedTime]:
        said = self._latest.times if self._latest else None
        return [one for one in said.sure if _has_hour(one) and not said.is_denied(one)] if said else []

    @lazy
    def _unused(self) -> list[NamedTime]:
        clocks = {_clock(one) for one in self._times.sent_since(self._at) if one.is_timed}
        used = {named for clock in clocks for times in self._sources(*clock).values() for named in times}
        return [one for one in self._wanted if one not in used][:MOST_FACTS]

    @lazy
    def _is_left_to_the_model(self) -> bool:
        """Whether the user has asked for an hour to be worked out, or named a stretch in which to choose one."""
        since = [one.times for one in self._times.by_user if one.at >= self._at]
        has_length = any(one.lengths for one in since)
        return any(one.asks_to_derive for one in since if one.phrases) or any(
            self._is_vague(one) or (has_length and one.time.traits & RANGE) for one in self._wanted
        )

    def _is_bound_in_other_half(self, sent: SentDate) -> bool:
        """The bound in "from 9 pm on" leaves the hour to the model, but does not explain 09:00."""
        seconds, offset = _clock(sent)
        twins = (one for times in self._sources((seconds + _DAY // 2) % _DAY, offset).values() for one in times)
        side = "start" if sent.layout.edge is Edge.END else "end"
        bounds = (one for one in twins if one in self._unused and not one.time.traits & LOOSE)
        return any(span.open == side for one in bounds for span in one.spans(self._calendar))

    def _is_vague(self, named: NamedTime) -> bool:
        """A part of the day has no one hour, and the model may have read the clock at another minute than we do."""
        spans, later = named.spans(self._calendar), self._calendar.on(self._calendar.now + timedelta(seconds=1))
        is_open = not spans or any(span.open for span in spans)
        return bool(named.time.traits & LOOSE) or is_open or spans != named.spans(later)

    @lazy
    def _sent_earlier(self) -> set[int]:
        """In calls before this turn, unless the user has named another time since."""
        earlier = self._times.in_earlier_calls
        return {_clock(one)[0] for at, one in earlier if one.is_timed and self._at < at < self._times.request.at}

    def _sources(self, seconds: int, offset: timedelta | None) -> _ByDay:
        """The times that give this hour, of those that anyone has named since the user last named one."""
        # A model that writes an offset other than zero has a zone in mind. Zero is what it writes when it has none.
        return self._table(offset).get(seconds) or (self._table(None).get(seconds, {}) if offset else {})

    def _table(self, offset: timedelta | None) -> dict[int, _ByDay]:
        if offset not in self._tables:
            table = self._tables[offset] = {}
            # A value with no offset may be on the user's clock, or on that of the zone that was named.
            offsets = (None, self._calendar.now.utcoffset()) if offset is None else (offset,)
            for named, moment in self._named_moments:
                for seconds in {_seconds(moment, one) for one in offsets}:
                    table.setdefault(seconds, {}).setdefault(moment.toordinal(), {})[named] = None
        return self._tables[offset]

    @lazy
    def _named_moments(self) -> list[tuple[NamedTime, datetime]]:
        said = (one.times for one in self._times.utterances if one.at >= self._at or one.role == "system")
        standing = (one for text in said for one in text.named if _has_hour(one) and one not in text.retracted)
        return [(named, moment) for named in standing for moment in self._moments(named, self._times.elsewhere)]

    def _moments(self, named: NamedTime, elsewhere: Sequence[Calendar] = ()) -> list[datetime]:
        """The start and the end of each reading."""
        spans = (span for calendar in (self._calendar, *elsewhere) for span in named.phrase.readings(calendar))
        return [end for span in spans for end in (span.start, span.end)]


def _has_hour(named: NamedTime) -> bool:
    return named.time.grain < DAY


def _clock(sent: SentDate) -> tuple[int, timedelta | None]:
    """The seconds since midnight, and the offset from UTC if there is one."""
    assert sent.stamp and sent.stamp.seconds is not None
    is_utc = sent.stamp.offset is None and sent.layout.is_utc
    return sent.stamp.seconds, timedelta() if is_utc else sent.stamp.offset


def _seconds(moment: datetime, offset: timedelta | None) -> int:
    """The time of day at that offset, or with none, as it was said."""
    shift = timedelta() if offset is None else offset - (moment.utcoffset() or timedelta())
    return (moment.hour * 3600 + moment.minute * 60 + moment.second + int(shift.total_seconds())) % _DAY
