"""What day it may be for the user.

Without the user's zone, `now` falls on two or three dates, and any may be theirs. The system prompt or the user may
also say what day it is, and the last to do so adds a reading. A tool cannot: its text is not to be trusted with that.
"""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from functools import lru_cache

from toolmend.core.conversation import Message, Now
from toolmend.core.memo import TextMemo
from toolmend.core.patterns import LazyPattern
from toolmend.languages import patterns, words
from toolmend.text.hints import Hints
from toolmend.when.calendar import DAY, YEAR, Calendar
from toolmend.when.phrases import Phrase, find_phrases
from toolmend.when.times import RANGE, RELATIVE, Time

ANY_DAY = datetime(2020, 1, 1, tzinfo=UTC)
"""For resolving words that do not depend on today."""

_ZONES = (timedelta(hours=-12), timedelta(), timedelta(hours=14))
_SAYING = patterns(lambda one: one.times_context.SAYING_TODAY)
_HEADING = patterns(lambda one: one.times_context.HEADING_TODAY)
_OPENING = LazyPattern(rf"""(?:{_SAYING}|(?P<heading>{_HEADING}))[\s:：=>"'*`,，(（\[]{{0,16}}""")
_HINTS = Hints(words(lambda one: one.times_context.TODAY_HINTS))
_REACH = 48


def todays(messages: Sequence[Message], now: Now | None) -> list[datetime]:
    """One moment on each such day, the surest first."""
    clock = [] if now is None else [now.instant] if now.local else _around_the_world(now.instant)
    stated = stated_todays(messages, now)
    found = [*clock, *stated] if now and now.local else [*stated, *clock]
    by_date: dict[int, datetime] = {}
    for moment in found:
        by_date.setdefault(moment.toordinal(), moment)
    return list(by_date.values())


def stated_todays(messages: Sequence[Message], now: Now | None) -> list[datetime]:
    """The readings of the latest statement. Without `now`, one that has no year is of no use."""
    for message in reversed(messages):
        for _, phrase in reversed(statements(message.text)) if message.role in ("system", "user") else ():
            if phrase.time and (phrase.is_sure or message.role == "system") and (now or not phrase.time.cycle):
                today = Calendar(now.instant if now else ANY_DAY).today
                return list(_moments(phrase, today, repr(today.tzinfo)))
    return []


@lru_cache(maxsize=64)
def _moments(stated: Phrase, today: datetime, _zone: str) -> list[datetime]:
    """A system prompt comes back all day. Equal moments may differ in their zone, which may not be hashable."""
    spans = stated.readings(Calendar(today))
    spans = spans[:1] if stated.time and stated.time.cycle else spans
    return [span.start if span.timed else span.start.replace(hour=12) for span in spans]


def statements(text: str) -> list[tuple[int, Phrase]]:
    """Where the text says what day it is, each with its date. Mere headings are not `is_sure`, and come first."""
    return _STATEMENTS[text]


def _around_the_world(instant: datetime) -> list[datetime]:
    return [instant.astimezone(UTC) + offset for offset in _ZONES]


def _find_statements(text: str) -> list[tuple[int, Phrase]]:
    lower, found = text.replace("İ", "i").lower(), []
    for opening in _OPENING.finditer(lower) if _HINTS.occur_in(lower) else ():
        rest = lower[opening.end() : opening.end() + _REACH]
        for phrase in find_phrases(rest)[:1] if any(map(str.isnumeric, rest[: _REACH // 2])) else ():
            if not phrase.start and phrase.time and _is_a_date(phrase.time):
                date = Phrase(opening.end(), opening.end() + phrase.end, phrase.time, is_sure=not opening["heading"])
                found.append((opening.start(), date))
    return sorted(found, key=lambda one: one[1].is_sure)


def _is_a_date(time: Time) -> bool:
    return time.grain <= DAY and time.cycle in (None, YEAR) and not time.traits & (RANGE | RELATIVE)


_STATEMENTS: TextMemo[str, list[tuple[int, Phrase]]] = TextMemo(_find_statements)
