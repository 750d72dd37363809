"""Times of day, in seconds from midnight. One that runs into the next day has more than 24 hours."""

from datetime import datetime, timedelta, tzinfo
from zoneinfo import ZoneInfo

from msgspec import Struct, structs

from toolmend.when.calendar import DAY, MINUTE, Calendar, Span
from toolmend.when.times import LOOSE, RANGE, Time

_HOUR, _HALF_DAY, _DAY = 3600, 12 * 3600, 24 * 3600


class DayPart(Struct, frozen=True):
    """Morning, say, in hours."""

    start: float
    end: float
    reach: float = 0
    """How much earlier than its middle its clock times are centred: one in the morning is not 13:00."""

    def as_time(self) -> Time:
        return Clock(((int(self.start * _HOUR), int(self.end * _HOUR)),), traits=LOOSE).as_time()


DAY_PARTS = {
    "small_hours": DayPart(0, 6),
    "morning": DayPart(4, 12, 1.1),
    "midday": DayPart(11, 14),
    "afternoon": DayPart(12, 18),
    "dusk": DayPart(17, 20),
    "evening": DayPart(17, 22),
    "night": DayPart(18, 26),
    "late_night": DayPart(22, 28),
}


class Clock(Struct, frozen=True):
    options: tuple[tuple[int, int], ...]
    """The start and end of each reading, the likeliest first."""
    zones: tuple[tzinfo | str, ...] = ()
    traits: int = 0

    @classmethod
    def of(cls, hour: int, minute: int = 0, second: int = 0, *, exact: bool = False, traits: int = 0) -> "Clock":
        """Unless `exact`, an hour up to 12 has two readings, and that in the waking day comes first."""
        rest = minute * 60 + second
        hours = (hour,) if exact or not 1 <= hour <= 12 else (hour + 12, hour) if hour < 7 else (hour, (hour + 12) % 24)
        return cls(tuple((one * _HOUR + rest,) * 2 for one in hours), (), traits)

    def moved(self, seconds: int) -> "Clock":
        return Clock(tuple((start + seconds, end + seconds) for start, end in self.options), self.zones)

    def in_half(self, afternoon: bool) -> "Clock | None":
        start, end = min(self.options)
        if start >= 13 * _HOUR:
            return Clock(self.options, self.zones) if afternoon else None
        shift = start % _HALF_DAY + afternoon * _HALF_DAY - start
        return Clock(((start + shift, end + shift),), self.zones, self.traits & RANGE)

    def during(self, part: DayPart) -> "Clock":
        """The reading nearest to the middle of `part`. One at night may fall on the next day."""
        middle = ((part.start + part.end) / 2 - part.reach) * _HOUR
        start, end = self.options[0]
        # "08:00 in the evening" is still in the evening.
        step = _HALF_DAY if start < 13 * _HOUR or len(self.options) > 1 else _DAY
        shift = min((count * step for count in (0, 1, -1, 2)), key=lambda one: abs(start + one - middle))
        shift = max(shift, -(start // step) * step)
        return Clock(((start + shift, end + shift),), self.zones, self.traits & RANGE)

    def until(self, other: "Clock") -> "Clock":
        """An end with two readings is the sooner after the start; a start with two is the later before the end."""
        pairs = [
            (start, min(end if end > start else end + _DAY for _, end in other.options)) for start, _ in self.options
        ]
        if len(other.options) == 1:
            pairs = [min(pairs, key=lambda pair: pair[1] - pair[0])]
        return Clock(tuple(pairs), self.zones or other.zones, self.traits & other.traits | RANGE)

    def in_zones(self, zones: tuple[tzinfo | str, ...]) -> "Clock":
        return structs.replace(self, zones=zones, traits=self.traits & RANGE)

    def as_time(self) -> Time:
        def locate(_: Calendar, base: datetime) -> list[Span]:
            midnights = [base.replace(tzinfo=ZoneInfo(one) if isinstance(one, str) else one) for one in self.zones]
            return [
                Span(midnight + timedelta(0, start), midnight + timedelta(0, end), True)
                for midnight in midnights or (base,)
                for start, end in self.options
            ]

        return Time(locate, MINUTE, DAY, self.traits)
