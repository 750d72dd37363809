"""One day in a call beside the days that were named, and how a model may have got from those to it."""

from contextlib import suppress
from datetime import date, datetime

from toolmend.core.memo import lazy
from toolmend.schema.layouts import Edge
from toolmend.seen.times import Times
from toolmend.seen.times.days import DaysAsked
from toolmend.seen.times.facts import MOST_FACTS, likely_spans
from toolmend.seen.times.fitting import day_for
from toolmend.seen.times.named import EVER, Days, NamedLength, NamedTime
from toolmend.seen.times.sent import SentDate, partners
from toolmend.when.calendar import DAY, WORKDAY, Length
from toolmend.when.times import RANGE

_DAWN = 6


class SentDay:
    def __init__(self, sent: SentDate, in_call: list[SentDate], is_read: bool, times: Times) -> None:
        self.sent, self.layout, self.in_call, self.is_read = sent, sent.layout, in_call, is_read
        self.times, self.asked = times, times.derived(DaysAsked)
        self.day = sent.days(times.seen.now)[0]

    @lazy
    def other_end(self) -> SentDate | None:
        return partners(self.in_call).get(self.sent)

    @property
    def other_day(self) -> int:
        """That of the other end of its range, or its own."""
        return (self.other_end or self.sent).days(self.times.seen.now)[0]

    @lazy
    def partner(self) -> NamedTime | None:
        """What the other end of its range rightly carries."""
        sources = self.asked.sources(self.other_end) if self.other_end else ()
        return next((one.named for one in sources if one.named.phrase.is_sure), None)

    @property
    def is_only_call(self) -> bool:
        """Beside another call with dates, this one may be a part, a comparison or a wider search."""
        return self.times.count_in_turn <= len(self.in_call)

    @property
    def todays(self) -> list[int]:
        return [calendar.now.toordinal() for calendar in self.times.calendars]

    def readings(self, named: NamedTime) -> list[Days]:
        calendars = self.asked.calendars_for(self.sent)
        return [Days.of(span) for calendar in calendars for span in likely_spans(named, calendar)]

    def days_for(self, named: NamedTime) -> list[int]:
        """Those that this parameter would take."""
        days = (day_for(self.layout, one, named.time, self.sent.is_timed) for one in self.readings(named))
        return list(dict.fromkeys(filter(None, days)))

    def has_two_ends(self, named: NamedTime) -> bool:
        return any(0 < one.first < one.last < EVER for one in self.readings(named))

    def is_derived(self) -> bool:
        asked, named = self.asked, self.asked.wanted[:MOST_FACTS]
        if asked.is_left_to_the_model and not any(map(self._has_stale_year, named)):
            return True
        if asked.fits_otherwise([self.sent, self.other_end or self.sent]) or any(map(self._is_counted, asked.lengths)):
            return True
        return self._is_counted_from_a_record() or any(
            self._is_part(one) or self._is_in_the_same_night(one) for one in named
        )

    def _has_stale_year(self, named: NamedTime) -> bool:
        """No reasoning leads to the right month of some years ago, which is where a model's own calendar stopped."""
        sent, wanted = date.fromordinal(self.day), map(date.fromordinal, self.days_for(named)[:1])
        return bool(self.todays) and any(one.month == sent.month and one.year - sent.year > 1 for one in wanted)

    def _is_counted(self, named: NamedLength) -> bool:
        """So many days from the other end of its range, or from a day that was named."""
        count, unit = named.length.parts[0]
        if not self.other_end:
            # "A day" is as a rule how long something lasts, and does not excuse the day after.
            bases = (day for one in self.asked.wanted[:MOST_FACTS] for day in self.days_for(one))
            reached = (day_after(base, named.length, sign) for base in bases for sign in (1, -1))
            return (count, unit) != (1, DAY) and self.day in reached
        sign, base = 1 if self.layout.edge is Edge.END else -1, self.other_day
        lengths = [named.length, *[Length.of(count, WORKDAY)] * (unit is DAY and not self.layout.is_trip)]
        # Three days from Monday end on Wednesday or, for an end that may be left out, on Thursday. Nights always do.
        is_included = self.layout.is_exclusive is False and sign > 0 and not self.layout.is_trip
        starts = [base] if named.length.in_nights else [base - sign] if is_included else [base - sign, base]
        return bool(self.partner) and any(
            self.day == day_after(start, one, sign) for start in starts for one in lengths
        )

    def _is_counted_from_a_record(self) -> bool:
        """The request gives only a length, and a result has the day that it counts from: "two more nights"."""
        request = self.times.request.times
        lengths = [one.length for one in request.lengths if one.is_in_days] if not request.days else []
        bases = (day_after(self.day, length, sign) for length in lengths[:MOST_FACTS] for sign in (1, -1))
        return any(base and self.times.results().has_day(base) for base in bases)

    def _is_part(self, period: NamedTime) -> bool:
        """Whether it lies in a period of which only a part is meant, or that the system message lays out otherwise."""
        if self.layout.is_trip or (period.time.grain <= DAY and not period.time.traits & RANGE):
            return False
        if self.asked.has_own_calendar(self.day):
            return True
        said = [one.times for one in self.asked.latest]
        is_cut = any(len(one.days) > 1 or one.leaves_out or (one.lengths and self.has_two_ends(period)) for one in said)
        is_event = self.sent.is_timed and not self.is_read
        is_inside = any(one.first <= self.day <= one.last for one in self.readings(period))
        return is_inside and (is_cut or is_event or not self.is_only_call)

    def _is_in_the_same_night(self, named: NamedTime) -> bool:
        """A flight, a room or a shift in the small hours may be listed under either day."""
        if self.sent.is_timed or not (self.is_read or self.layout.is_trip):
            return False
        spans = (span for calendar in self.asked.calendars_for(self.sent) for span in named.spans(calendar))
        timed = [span for span in spans if span.timed and not span.open]
        # Today for "tomorrow morning" is too common a slip to be excused.
        early = (
            one for one in timed if one.start.hour < _DAWN and (one.start == one.end or self.day not in self.todays)
        )
        return self.day in {*(one.end.toordinal() for one in timed), *(one.start.toordinal() - 1 for one in early)}


def day_after(day: int, length: Length, sign: int = 1) -> int | None:
    """None beyond the calendar."""
    with suppress(ValueError, OverflowError):
        return length.after(datetime.fromordinal(day), sign).toordinal()
    return None
