"""A day that was sent for one that was said, and how to put it right."""

from datetime import date, timedelta

from msgspec import Struct

from toolmend.core.finding import Finding, Kind
from toolmend.core.limits import MAX_READINGS
from toolmend.meaning.dates.fitting import NEAR, edge
from toolmend.meaning.dates.hearing import Heard
from toolmend.meaning.dates.places import Value
from toolmend.meaning.dates.said import EVER, Days
from toolmend.meaning.dates.stamps import ISO, spell
from toolmend.when.calendar import DAY, YEAR
from toolmend.when.times import LOOSE, RELATIVE, WEEKDAY

_SEASON = 120
"""Days within which a date with no year is plainly the nearest one."""


class Slip(Struct, frozen=True):
    heard: Heard
    wanted: int
    sent: int

    @property
    def size(self) -> int:
        return abs(self.sent - self.wanted)

    @property
    def is_invited(self) -> bool:
        """Whether the words invite this slip. A whole period that has moved is what a comparison looks like."""
        time, sent, meant = self.heard.named.time, date.fromordinal(self.sent), date.fromordinal(self.wanted)
        if self.size <= NEAR:
            return self.size == 1 or self.heard.named.needs_today
        if self.size == 7:
            return time.grain <= DAY and bool(time.traits & WEEKDAY)
        if sent.year == meant.year:
            return (sent.month, sent.day) == (meant.day, meant.month)
        # A model's own idea of the year is stale. One year back is also the usual comparison.
        least = 1 if time.cycle and time.grain <= DAY else 2
        has_no_year = bool(time.cycle or time.traits & RELATIVE)
        return has_no_year and sent.month == meant.month and meant.year - sent.year >= least

    def is_the_one_reading(self, value: Value, spoken: list[Heard]) -> bool:
        one = self.heard
        time = one.named.time
        versions = [other for other in spoken if other.named is one.named]
        if time.traits & LOOSE and time.grain >= DAY:
            return False
        if all(set(_edges(value, other)) == {self.wanted} for other in versions):
            return True
        # Of the Fridays or the 5ths of March around today, the model's own date or the user's tense shows which.
        if time.cycle is None or not all(self.wanted in _edges(value, other) for other in versions):
            return False
        if time.cycle is YEAR and any(0 < abs(self.wanted - other) < 300 for other in _edges(value, one)):
            return False
        is_clear = bool(one.named.phrase.tense or time.leaning) or abs(self.wanted - one.today) <= _SEASON
        return self.size <= NEAR or (time.cycle is YEAR and is_clear and self.wanted == _edges(value, one)[0])

    def repair(self, value: Value) -> Finding | None:
        """None for a Unix time, whose zone we cannot be sure of."""
        if type(value.sent) is not str:
            return None
        after = _respelled(value, self.wanted)
        return Finding("date_wrong", Kind.INFERRED, value.path, self.heard.named.text, value.sent, after)


def slips_for(value: Value, day: int, spoken: list[Heard]) -> list[Slip]:
    """The likeliest first: the latest words, then a near miss, then the order of the readings."""
    found = [Slip(one, wanted, day) for one in spoken for wanted in _edges(value, one) if _is_slip(day, wanted)]
    return sorted(found, key=lambda slip: (slip.heard.speech.age, min(slip.size, NEAR + 1)))


def mismatch(value: Value, one: Heard, spoken: list[Heard]) -> Finding:
    versions = [one, *(other for other in spoken if other.named is one.named)]
    days = [day for version in versions for day in _edges(value, version)]
    options = [_respelled(value, day) for day in days] or [_shown(reading) for reading in one.readings]
    unique = tuple(dict.fromkeys(options))[:MAX_READINGS]
    return Finding("date_mismatch", Kind.DOUBT, value.path, one.named.text, value.sent, options=unique)


def _is_slip(day: int, wanted: int) -> bool:
    """Whether they differ as a model's dates do: by a day or two, by weeks, or in the month or the year alone."""
    if abs(day - wanted) <= NEAR or abs(day - wanted) in (7, 14):
        return day != wanted
    sent, meant = date.fromordinal(day), date.fromordinal(wanted)
    months = abs((sent.year - meant.year) * 12 + sent.month - meant.month)
    both_end_a_month = (sent + timedelta(1)).day == 1 == (meant + timedelta(1)).day
    if (sent.day == meant.day or both_end_a_month) and (months == 1 or months % 12 == 0):
        return True
    return (sent.year, sent.month, sent.day) == (meant.year, meant.day, meant.month)


def _edges(value: Value, one: Heard) -> list[int]:
    return [day for days in one.readings if (day := edge(days, value.parameter, one.named.time, value.is_timed))]


def _respelled(value: Value, day: int) -> str:
    stamp = value.stamp
    if stamp is None or not stamp.layout:
        return spell(day, ISO)
    return spell(day, value.parameter.layout or stamp.layout) + stamp.rest


def _shown(days: Days) -> str:
    return "/".join(spell(day, ISO) if 0 < day < EVER else ".." for day in (days.first, days.last))
