"""Time expressions with their values."""

from datetime import UTC, date, datetime, tzinfo
from zoneinfo import ZoneInfo

from msgspec import Struct

from toolmend.core.errors import InputError
from toolmend.core.now import in_zone
from toolmend.core.values import Json
from toolmend.when.calendar import FIRST_WEEKDAY, ONE_DAY, Calendar, Span, WeekStart
from toolmend.when.phrases import find_phrases, with_frames


class Reading(Struct, frozen=True):
    """Both ends are included. A `date` is a whole day, a `datetime` has a zone, and None is an open end."""

    start: date | datetime | None
    end: date | datetime | None

    def as_json(self) -> Json:
        return {"start": self.start and self.start.isoformat(), "end": self.end and self.end.isoformat()}


class Mention(Struct, frozen=True):
    text: str
    offset: int
    """Where `text` begins."""
    readings: tuple[Reading, ...]
    """At least one, the likeliest first."""
    relative: bool
    """Whether its value depends on what day it is."""

    @property
    def start(self) -> date | datetime | None:
        return self.readings[0].start

    @property
    def end(self) -> date | datetime | None:
        return self.readings[0].end

    @property
    def alternatives(self) -> tuple[Reading, ...]:
        return self.readings[1:]

    def as_json(self) -> Json:
        others = [reading.as_json() for reading in self.alternatives]
        return {"text": self.text, **self.readings[0].as_json(), "alternatives": others}


def find_times(
    text: str, now: datetime | date | str, *, timezone: str | tzinfo | None = None, week_start: WeekStart = "monday"
) -> list[Mention]:
    """The time expressions in English or Chinese text, in order, each with all its readings.

    Args:
        text: What somebody wrote.
        now: When they wrote it.
        timezone: Their zone, if not that of `now`. An IANA zone also gives daylight saving. With neither, UTC.
        week_start: The first day of a calendar week.
    """
    if not isinstance(text, str):
        raise InputError(f"text must be a string, not {type(text).__name__}")
    if week_start not in FIRST_WEEKDAY:
        raise InputError(f"week_start must be one of {', '.join(FIRST_WEEKDAY)}, not {week_start!r:.40}")
    if timezone is not None or type(now) is not datetime or now.tzinfo is None:
        now = in_zone(now, _zone(timezone))
    if not (phrases := find_phrases(text)):
        return []
    calendar, mentions = Calendar(now.replace(microsecond=0), week_start), []
    for phrase in with_frames(phrases, text):
        if phrase.is_sure and phrase.time and (spans := phrase.readings(calendar)):
            readings = tuple(reading for span in spans for reading in readings_of_span(span))
            mentions.append(
                Mention(text[phrase.start : phrase.end], phrase.start, readings, phrase.time.depends_on_today)
            )
    return mentions


def _zone(timezone: str | tzinfo | None) -> tzinfo | None:
    try:
        return ZoneInfo(timezone) if isinstance(timezone, str) else timezone
    except (LookupError, ValueError, OSError):
        raise InputError(f"timezone: {timezone!r:.60} is not an IANA zone like 'Asia/Shanghai'") from None


def readings_of_span(span: Span) -> list[Reading]:
    has_start, has_end = span.open != "start", span.open != "end"
    if not span.timed:
        return [Reading(span.start.date() if has_start else None, (span.end - ONE_DAY).date() if has_end else None)]
    ends = [(span.start, span.end)]
    if type(zone := span.start.tzinfo) is ZoneInfo:
        # When clocks go back an hour happens twice; when they go forward, one that is skipped moves on.
        first, second = ((span.start.replace(fold=fold), span.end.replace(fold=fold)) for fold in (0, 1))
        is_repeated = span.start == span.end and first[0].timestamp() < second[0].timestamp()
        ends += [second] * (is_repeated and not span.start.fold)
        ends = [(start.astimezone(UTC).astimezone(zone), end.astimezone(UTC).astimezone(zone)) for start, end in ends]
    return [Reading(start if has_start else None, end if has_end else None) for start, end in ends]
