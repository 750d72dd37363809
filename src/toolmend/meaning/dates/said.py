"""What one message says about time, worked out once however often the conversation comes back."""

import re
from collections.abc import Callable
from datetime import UTC, datetime
from functools import cached_property

from msgspec import Struct

from toolmend.core.memo import TextMemo
from toolmend.meaning.dates import plainness
from toolmend.meaning.dates.cues import Cue, cues_in, sets_conventions, speaks_of_the_present
from toolmend.meaning.dates.today import statements
from toolmend.when.calendar import DAY, HOUR, ONE_DAY, WEEK, WORKDAY, Calendar, Length, Span, WeekStart
from toolmend.when.intervals import NOW
from toolmend.when.phrases import Phrase, find_phrases
from toolmend.when.times import RANGE, RELATIVE, Time

LONGEST = 12_000
"""Characters of a message that are parsed. A longer one is a pasted document, with the request at either end."""
_MOST_CALENDARS = 16
_FROM = re.compile(r"(?:\bfrom|从|從|自) ?$", re.IGNORECASE)
_ATTRIBUTE = re.compile(r"[Tt]he [A-Z\d]")
_ANY_DAY, _DAYTIME = Calendar(datetime(2020, 6, 15, 12, tzinfo=UTC)), range(6, 23)
EVER = 10**7


class Days(Struct, frozen=True):
    """One reading, as day ordinals. Both ends are included, and an open one is 0 or `EVER`."""

    first: int
    last: int

    @classmethod
    def of(cls, span: Span) -> "Days":
        first, last = span.start.toordinal(), (span.end if span.timed else span.end - ONE_DAY).toordinal()
        return cls(0 if span.open == "start" else first, EVER if span.open == "end" else last)


class Named(Struct, frozen=True, eq=False):
    """A time that a message names."""

    text: str
    phrase: Phrase
    time: Time
    may_open: bool
    """It follows "from", which may or may not mean "since"."""

    @property
    def needs_today(self) -> bool:
        return bool(self.time.traits & RELATIVE) or self.time.cycle in (DAY, WEEK)

    def days(self, calendar: Calendar) -> list[Days]:
        """A time in another zone is on that zone's day, or else on the user's."""
        spans, zone = self.phrase.readings(calendar), calendar.now.tzinfo
        foreign = [span for span in spans if span.start.tzinfo is not zone]
        spans += [Span(one.start.astimezone(zone), one.end.astimezone(zone), True, one.open) for one in foreign]
        return [Days.of(span) for span in spans]


class Said:
    def __init__(self, text: str) -> None:
        self.text = text = _ends_of(text)
        self.phrases = find_phrases(text)
        self.named = [
            Named(text[one.start : one.end], one, one.time, bool(_FROM.search(text, max(0, one.start - 6), one.start)))
            for one in self.phrases
            if one.time
        ]
        self._resolved: dict[object, list[tuple[Named, list[Days]]]] = {}

    def on(self, now: datetime, week_start: WeekStart) -> list[tuple[Named, list[Days]]]:
        """The readings of each time, for a message that was written at `now`."""
        key = now.toordinal(), now.hour, week_start
        if (found := self._resolved.get(key)) is None:
            if len(self._resolved) >= _MOST_CALENDARS:
                self._resolved.clear()
            calendar = Calendar(now, week_start)
            found = self._resolved[key] = [(named, named.days(calendar)) for named in self.named]
        return found

    @cached_property
    def asked(self) -> list[Named]:
        """The days and periods that it surely names, apart from saying what day it is."""
        return [
            named
            for named in self.named
            if named.phrase.is_sure and named.time.cycle is not DAY and named.time is not NOW
            if not any(start <= named.phrase.start < end for start, end in self._stated)
        ]

    @cached_property
    def asks_for(self) -> Callable[[Named], bool]:
        return frozenset(self.asked).__contains__

    @cached_property
    def lengths(self) -> list[Length]:
        """Those of a day or more that are counted from nothing, as in "for three nights"."""
        lengths = [one.length for one in self.phrases if one.length]
        return [one for one in lengths if one.parts[0][1] >= WORKDAY or (one.unit is HOUR and one.parts[0][0] >= 24)]

    @cached_property
    def mentions_time(self) -> bool:
        return bool(self.phrases)

    @cached_property
    def mentions_days(self) -> bool:
        return bool(self.asked or self.lengths or self.has_unread)

    @cached_property
    def has_unread(self) -> bool:
        """Whether it speaks of days in words that have no reading here, such as "each week" or "the summer"."""
        return any(not one.time and not one.length and one.is_sure for one in self.phrases)

    @cached_property
    def is_all_read(self) -> bool:
        return not self.has_unread and not self.lengths and not self.cues & Cue.MOVES

    @property
    def names_the_night(self) -> bool:
        """Whether it has a time so near midnight that a shift, a flight or a stay then is of the day beside it."""
        spans = (span for named in self.named if named.time is not NOW for span in named.phrase.readings(_ANY_DAY)[:1])
        return any(span.timed and span.start == span.end and span.start.hour not in _DAYTIME for span in spans)

    @cached_property
    def sets_conventions(self) -> bool:
        return sets_conventions(self.text)

    @cached_property
    def has_derived(self) -> bool:
        """Whether one of its times is counted from another: the day before 5 May."""
        return any(one.time.sources and not one.time.traits & RANGE for one in self.named)

    @cached_property
    def cues(self) -> Cue:
        return cues_in(self.outline)

    @cached_property
    def derives(self) -> bool:
        """Whether the words around its times ask for other dates to be worked out."""
        return bool(self.cues & (Cue.MOVES | Cue.COMPARES | Cue.HINTS))

    @cached_property
    def tells_of_an_event(self) -> bool:
        """Whether a time in it may belong to something other than what it asks for."""
        return len(plainness.clauses(self.outline)) > 1 or plainness.is_nested(self.outline)

    @property
    def may_mean_today(self) -> bool:
        """Whether it may be about the present, whatever other day it names along the way."""
        return self.tells_of_an_event or speaks_of_the_present(self.text)

    @cached_property
    def outline(self) -> str:
        """The text with § for each day or period and ¤ for each time of day, which is not vague about its day."""
        pieces, at = [], 0
        stated = [(start, end, "") for start, end in self._stated]
        found = [
            (one.phrase.start, one.phrase.end, "¤" if one.time.cycle is DAY or one.time is NOW else "§")
            for one in self.named
            if one.phrase.is_sure
        ]
        for start, end, mark in sorted(stated + found, key=lambda one: (one[0], -one[1])):
            if start >= at:
                # In "the May 10 vote" the article is the noun's.
                is_attribute = _ATTRIBUTE.match(self.text, start) and self.text[end : end + 1] == " "
                pieces += [self.text[at:start], f"the {mark}" if is_attribute else mark]
                at = end
        return "".join([*pieces, self.text[at:]])

    @cached_property
    def _stated(self) -> list[tuple[int, int]]:
        """Where it says what day it is."""
        return [(start, phrase.end) for start, phrase in statements(self.text)] if self.named else []


def said_in(text: str) -> Said:
    # A message that has had a note beside it comes back with the blank line between them.
    return SAID[_ends_of(text).rstrip()]


def _ends_of(text: str) -> str:
    return text if len(text) <= LONGEST else f"{text[: LONGEST // 2 - 1]}\n{text[-LONGEST // 2 :]}"


SAID: TextMemo[str, Said] = TextMemo(Said, budget=2**19)
