"""Days that stand in tool results and the application's context.

These can be megabytes, so they are searched for the spellings of one day and never parsed.
"""

import re
from collections.abc import Iterator
from datetime import date

from toolmend.languages import LANGUAGES
from toolmend.text.search import stands_in

_EPOCH = date(1970, 1, 1).toordinal()


def holds_day(text: str, day: int) -> bool:
    found = date.fromordinal(day)
    if found.isoformat() in text:
        return True
    return any(stands_in(spelling, text) for spelling in _spellings(found, text)) or _has_unix_time(text, day)


def holds_any_day(text: str) -> bool:
    return re.search(r"-\d\d-\d\d(?<=\d{4}-..-..)", text) is not None


def holds_clock(text: str, seconds: int) -> bool:
    hour, minute = divmod(seconds // 60, 60)
    return f"{hour}:{minute:02}" in text or f"{hour % 12 or 12}:{minute:02} " in text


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
