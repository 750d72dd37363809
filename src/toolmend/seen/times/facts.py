"""What the times in a request mean, as facts for a model."""

from collections.abc import Iterable, Sequence

from toolmend.core.finding import Fact
from toolmend.languages import Language
from toolmend.seen.times.named import NamedTime
from toolmend.when.calendar import DAY, WEEK, YEAR, Calendar, Span
from toolmend.when.mentions import Reading, readings_of_span

MOST_FACTS, _MOST_READINGS = 8, 3
_A_SEASON, _MOST_OF_A_YEAR = 120, 300


def facts_of(times: Iterable[NamedTime], calendars: Sequence[Calendar], language: Language) -> list[Fact]:
    """There is one calendar for each day that today may be."""
    facts = (Fact(one.text, language.wording.times.OR.join(meanings(one, calendars, language))) for one in times)
    return list(dict.fromkeys(fact for fact in facts if fact.meaning))[:MOST_FACTS]


def meanings(named: NamedTime, calendars: Sequence[Calendar], language: Language) -> list[str]:
    spans = (span for calendar in calendars for span in likely_spans(named, calendar))
    # An hour with no day of its own may be on any that the conversation is about.
    has_day = named.time.cycle is not DAY or named.phrase.frame is not None
    spelled = (_spelled(reading, has_day, language) for span in spans for reading in readings_of_span(span))
    return list(dict.fromkeys(spelled))[:_MOST_READINGS]


def likely_spans(named: NamedTime, calendar: Calendar) -> list[Span]:
    """Without last year's 5 March when this year's is near, or last Friday in a plan: a model may take any."""
    spans = named.phrase.readings(calendar)
    if named.time.cycle is YEAR and spans and abs((spans[0].start - calendar.now).days) <= _A_SEASON:
        return [span for span in spans if abs((span.start - spans[0].start).days) < _MOST_OF_A_YEAR]
    is_plan = named.time.cycle is WEEK and named.phrase.tense > 0
    return [span for span in spans if not is_plan or span.open or span.end > calendar.today]


def _spelled(reading: Reading, has_day: bool, language: Language) -> str:
    skipped = 0 if has_day else len("2000-01-01T")
    start, end = (one.isoformat()[skipped:] if one else None for one in (reading.start, reading.end))
    if start and start == end:
        return start
    wording = language.wording.times
    return (wording.RANGE if start and end else wording.SINCE if start else wording.UNTIL).format(start=start, end=end)
