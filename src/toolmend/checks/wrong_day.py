"""A valid date that is another day than the user named, or that nobody named.

    "Tuesday of next week", and the call has the Wednesday: a contradiction.
    "Book me a table", and the call has a day in 2023: a doubt.

The date is never changed, since the model may know better. The facts go to a second draft.
"""

from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime

from toolmend.checks.base import PendingCall, check
from toolmend.core.finding import Fact, Finding, Kind
from toolmend.core.limits import MAX_READINGS
from toolmend.core.memo import lazy
from toolmend.core.policy import Effect
from toolmend.schema.layouts import Edge
from toolmend.schema.stamps import ISO, spell
from toolmend.seen import Seen
from toolmend.seen.times import Times
from toolmend.seen.times.days import DaysAsked
from toolmend.seen.times.facts import MOST_FACTS, likely_spans, meanings
from toolmend.seen.times.fitting import NamedDays, day_for
from toolmend.seen.times.named import Days, NamedLength, NamedTime
from toolmend.seen.times.records import holds_any_day
from toolmend.seen.times.sent import SentDate, dates_of, may_take_dates, partners
from toolmend.text.clauses import sentences
from toolmend.when.calendar import DAY, WORKDAY, YEAR, Length
from toolmend.when.times import RANGE

_CREDIBLE = range(date(1901, 1, 1).toordinal(), date(2999, 1, 1).toordinal())
"""Days outside these stand for "always" and "never"."""
_RECENT, _STALE = 400, 60
_DAWN = 6
_MISSES = (-1, 1, -7, 7)
"""Days by which a model miscounts."""


@check(applies=may_take_dates)
def wrong_day(call: PendingCall, seen: Seen) -> Iterator[Finding]:
    dates = [one for one in call.derived(dates_of) if one.stamp and one.stamp.days]
    for sent in dates if dates and seen.conversation.is_in_full_view else ():
        if finding := _SentDay(sent, dates, call.offer.effect is Effect.READ, seen.derived(Times)).judge():
            yield finding


class _SentDay:
    def __init__(self, sent: SentDate, in_call: list[SentDate], is_read: bool, times: Times) -> None:
        self._sent, self._layout, self._in_call, self._is_read = sent, sent.layout, in_call, is_read
        self._times, self._asked = times, times.derived(DaysAsked)
        self._is_careful = times.seen.policy.caution == "careful"
        self._day = sent.days(times.seen.now)[0]

    def judge(self) -> Finding | None:
        sent, asked = self._sent, self._asked
        if self._day not in _CREDIBLE:
            return None
        if sources := asked.current_sources(sent):
            return self._mismatch([sources[0].named]) if all(map(self._is_last_year, sources)) else None
        # A day that was said or sent before the user named another is out of date, even if an old result echoes it.
        is_old = bool(asked.sources(sent)) or asked.was_sent_earlier(sent)
        if self._layout.is_default(sent.value) or asked.is_on_record(sent, asked.at * is_old) or self._is_derived():
            return None
        if missed := asked.unused[:MOST_FACTS]:
            return None if self._is_about_the_present(missed) else self._mismatch(missed)
        if is_old or (asked.wanted and not self._is_only_call):
            return None
        if self._partner and asked.lengths and self._layout.edge is Edge.END and not self._partner.time.traits & RANGE:
            return self._miscounted(asked.lengths[0])
        if (nearly := self._nearly_carried()) is not None:
            return self._mismatch([nearly])
        if self._is_free_to_choose():
            return None
        return Finding("date_unsourced", Kind.DOUBT, sent.path, before=sent.value)

    @lazy
    def _pair(self) -> list[SentDate]:
        """The other end of its range, if it has one, and itself."""
        return [one for one in (partners(self._in_call).get(self._sent), self._sent) if one]

    @lazy
    def _partner(self) -> NamedTime | None:
        """What the other end of its range rightly carries."""
        sources = self._asked.sources(self._pair[0]) if len(self._pair) > 1 else ()
        return next((one.named for one in sources if one.named.phrase.is_sure), None)

    @property
    def _is_only_call(self) -> bool:
        """Beside another call with dates, this one may be a part, a comparison or a wider search."""
        return self._times.count_in_turn <= len(self._in_call)

    @property
    def _todays(self) -> list[int]:
        return [calendar.now.toordinal() for calendar in self._times.calendars]

    def _is_last_year(self, source: NamedDays) -> bool:
        """Nobody books last year's 5 March, though the words alone could mean it."""
        named, tense = source.named, source.named.phrase.tense
        if named.time.cycle is not YEAR or not self._todays or self._day > source.today - _STALE:
            return False
        is_plan = tense > 0 if self._is_read and not self._layout.is_trip else tense >= 0
        is_ahead = all(one.last >= source.today for one in self._readings(named)[:1])
        return is_plan and is_ahead and named in self._asked.wanted and not self._asked.is_on_record(self._sent)

    def _is_derived(self) -> bool:
        """Whether the model can have reasoned its way from what was named to this day."""
        asked, named = self._asked, self._asked.wanted[:MOST_FACTS]
        if asked.is_left_to_the_model and not any(map(self._has_stale_year, named)):
            return True
        if asked.fits_otherwise(self._pair) or any(map(self._is_counted, asked.lengths)):
            return True
        return any(self._is_part(one) or self._is_in_the_same_night(one) for one in named)

    def _nearly_carried(self) -> NamedTime | None:
        """The period whose other end is right, or else a day of the dialogue that the call just misses."""
        period = self._partner
        if (
            period
            and period in self._asked.wanted
            and self._wanted_days(period)
            and (self._layout.is_window_edge or period.time.names_its_ends)
        ):
            return period
        carried = {one.named for sent in self._in_call for one in self._asked.sources(sent)}
        near = (one for step in _MISSES for one in self._asked.named_on(self._sent, self._day + step))
        # Today needs no source, so only a day that is still being spoken of tells against it.
        since = self._asked.at if self._day in self._todays else -1
        return next((one.named for one in near if one.at >= since and one.named not in carried), None)

    def _has_stale_year(self, named: NamedTime) -> bool:
        """No reasoning leads to the right month of some years ago, which is where a model's own calendar stopped."""
        sent = date.fromordinal(self._day)
        wanted = map(date.fromordinal, self._wanted_days(named)[:1])
        return bool(self._todays) and any(one.month == sent.month and one.year - sent.year > 1 for one in wanted)

    def _is_counted(self, named: NamedLength) -> bool:
        """So many days from the other end of its range, or from a day that was named."""
        count, unit = named.length.parts[0]
        if len(self._pair) == 1:
            # "A day" is as a rule how long something lasts, and does not excuse the day after.
            bases = [day for one in self._asked.wanted[:MOST_FACTS] for day in self._wanted_days(one)]
            return (count, unit) != (1, DAY) and self._day in _reached(bases, [named.length], (1, -1))
        if not self._partner:
            return False
        sign = 1 if self._layout.edge is Edge.END else -1
        lengths = [named.length, *[Length.of(count, WORKDAY)] * (unit is DAY and not self._layout.is_trip)]
        base = self._pair[0].days(self._times.seen.now)[0]
        # Three days from Monday end on Wednesday or, for an end that may be left out, on Thursday. Nights always do.
        is_included = self._layout.is_exclusive is False and sign > 0 and not self._layout.is_trip
        bases = [base] if named.length.in_nights else [base - sign] if is_included else [base - sign, base]
        return self._day in _reached(bases, lengths, (sign,))

    def _is_part(self, period: NamedTime) -> bool:
        """Whether it lies in a period that the request cuts down, or that the system message lays out otherwise."""
        if self._layout.is_trip or (period.time.grain <= DAY and not period.time.traits & RANGE):
            return False
        if self._asked.has_own_calendar(self._day):
            return True
        said = [one.times for one in self._asked.latest]
        is_cut = not self._is_only_call or any(len(one.days) > 1 or one.lengths or one.leaves_out for one in said)
        return is_cut and any(one.first <= self._day <= one.last for one in self._readings(period))

    def _is_in_the_same_night(self, named: NamedTime) -> bool:
        """A flight, a room or a shift in the small hours may be listed under either day."""
        if self._sent.is_timed or not (self._is_read or self._layout.is_trip):
            return False
        spans = (span for calendar in self._asked.calendars_for(self._sent) for span in named.spans(calendar))
        return any(
            (span.start.hour < _DAWN and self._day == span.start.toordinal() - 1) or self._day == span.end.toordinal()
            for span in spans
            if span.timed
        )

    def _is_about_the_present(self, missed: list[NamedTime]) -> bool:
        """In "I wrote yesterday. What is the status?", the day is only the background of a question about today."""
        request = self._times.request
        if not self._is_read or self._day not in self._todays:
            return False
        last_sentence = max(sentences(request.times.text), default=(0, 0))[0]
        is_past = all(one.last < self._day for named in missed for one in self._readings(named)[:1])
        return is_past and all(one.phrase.end <= last_sentence or one not in request.times.days for one in missed)

    def _is_free_to_choose(self) -> bool:
        layout, said = self._layout, [one.times for one in self._times.by_user if one.at >= self._asked.at]
        if not layout.is_declared or self._asked.lengths:
            return True
        if self._partner and self._day - 1 in self._pair[0].days(self._times.seen.now):
            return True  # A room for one day is left on the next.
        if not self._is_careful and holds_any_day(self._times.unparsed()):
            return True  # It may be counted from a record: 30 days after delivery.
        # A time of day alone is today's, or else tomorrow's.
        names_an_hour = any(one.time.cycle is DAY for text in said for one in text.sure)
        if any(0 <= self._day - today <= names_an_hour for today in self._todays):
            return True
        # The window of a search is the model's to choose, as is the other end of one that the user began.
        is_recent = any(abs(self._day - today) <= _RECENT for today in self._todays)
        may_choose = self._is_read or not self._is_careful
        return layout.is_window_edge and may_choose and (is_recent or bool(self._asked.wanted))

    def _readings(self, named: NamedTime) -> list[Days]:
        calendars = self._asked.calendars_for(self._sent)
        return [Days.of(span) for calendar in calendars for span in likely_spans(named, calendar)]

    def _wanted_days(self, named: NamedTime) -> list[int]:
        days = (day_for(self._layout, one, named.time, self._sent.is_timed) for one in self._readings(named))
        return list(dict.fromkeys(filter(None, days)))

    def _mismatch(self, missed: list[NamedTime]) -> Finding:
        calendars, language = self._asked.calendars_for(self._sent), self._times.seen.language
        nearest = min(
            missed, key=lambda one: min((abs(day - self._day) for day in self._wanted_days(one)), default=_RECENT)
        )
        options = [spell(day, self._layout.day or ISO) for day in self._wanted_days(nearest)]
        return self._contradiction(
            nearest.text, options or meanings(nearest, calendars, language), self._times.facts(missed)
        )

    def _miscounted(self, named: NamedLength) -> Finding:
        start = self._pair[0].days(self._times.seen.now)[0]
        counts_its_start = not (named.length.in_nights or self._layout.is_trip or self._layout.is_exclusive)
        ends = _reached([start - counts_its_start], [named.length], (1,))
        wording = self._times.seen.language.wording.times
        facts = [Fact(named.text, wording.LASTING.format(start=spell(start, ISO), end=spell(end, ISO))) for end in ends]
        return self._contradiction(named.text, [spell(end, self._layout.day or ISO) for end in ends], facts)

    def _contradiction(self, words: str, options: list[str], facts: list[Fact]) -> Finding:
        path, sent, shown = self._sent.path, self._sent.value, tuple(options[:MAX_READINGS])
        # With no today, a day that has no year gives no fact to draft from.
        kind = Kind.CONTRADICTION if facts else Kind.DOUBT
        return Finding("date_mismatch", kind, path, words, sent, options=shown, facts=tuple(facts))


def _reached(bases: list[int], lengths: list[Length], signs: tuple[int, ...]) -> list[int]:
    with suppress(ValueError, OverflowError):
        return [
            one.after(datetime.fromordinal(day), sign).toordinal() for day in bases for one in lengths for sign in signs
        ]
    return []
