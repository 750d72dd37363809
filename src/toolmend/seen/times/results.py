"""Days that stand in tool results and the application's context.

These can be megabytes, so they are searched for the spellings of one day and never parsed.
"""

import re
from collections.abc import Iterator
from datetime import date
from itertools import chain

from toolmend.core.memo import lazy
from toolmend.core.patterns import LazyPattern
from toolmend.languages import LANGUAGES
from toolmend.text.search import stands_in

_EPOCH = date(1970, 1, 1).toordinal()
_MOST_SEARCHES = 16
_ISO_DAY = LazyPattern(r"-\d\d-\d\d(?<=\d{4}-..-..)")
"""It begins after the year, since a search for a dash is fast."""


class ResultText:
    def __init__(self, text: str) -> None:
        self._text = text
        self._days: dict[int, bool] = {}
        self._clocks: dict[int, bool] = {}

    def has_day(self, day: int) -> bool:
        """Each search reads all the text, so past the first few days only the ISO spelling counts."""
        if day not in self._days:
            found, text = date.fromordinal(day), self._text
            if len(self._days) >= _MOST_SEARCHES:
                return found.isoformat() in self._iso_days
            spellings = chain([found.isoformat()], _spellings(found, text))
            self._days[day] = any(stands_in(one, text) for one in spellings) or _has_unix_time(text, day)
        return self._days[day]

    def has_clock(self, seconds: int) -> bool:
        if (minutes := seconds // 60) not in self._clocks:
            hour, minute = divmod(minutes, 60)
            spellings = (f"{hour}:{minute:02}", f"{hour % 12 or 12}:{minute:02} ")
            self._clocks[minutes] = any(one in self._text for one in spellings)
        return self._clocks[minutes]

    @lazy
    def has_any_day(self) -> bool:
        return _ISO_DAY.search(self._text) is not None

    @lazy
    def _iso_days(self) -> set[str]:
        return {self._text[found.start() - 4 : found.end()] for found in _ISO_DAY.finditer(self._text)}


def _spellings(day: date, text: str) -> Iterator[str]:
    """Those that `text` may have, going by one look for what each family shares."""
    numbers = {(str(day.month), str(day.day)), (f"{day.month:02}", f"{day.day:02}"), (str(day.month), f"{day.day:02}")}
    if str(day.year) in text:
        yield f"{day:%Y%m%d}"
        for mark in "/.-":
            if f"{day.year}{mark}" in text:
                yield from (mark.join((str(day.year), *pair)) for pair in numbers)
            if f"{mark}{day.year}" in text:
                yield from (mark.join((*pair[::order], str(day.year))) for pair in numbers for order in (1, -1))
    for words in (language.times_context for language in LANGUAGES.values()):
        if (month := words.MONTHS_IN_DATA[day.month - 1])[:3] in text:
            yield from {form.format(month=month, day=number) for form in words.DAYS_IN_DATA for _, number in numbers}


def _has_unix_time(text: str, day: int) -> bool:
    """One on about that day, of which the first five digits tell."""
    start = (day - _EPOCH) * 86400
    prefixes = {str(start)[:5], str(start + 86399)[:5]} if start >= 10**9 else ()
    return any(
        re.search(rf"{prefix}(?<![\d.]{prefix})\d{{5}}(?:\d{{3}})?(?!\d)", text)
        for prefix in prefixes
        if prefix in text
    )
