"""Days that stand in tool results, earlier calls and the application's context.

These can be megabytes, so they are searched for the spellings of one day and never parsed.
"""

import re
from collections.abc import Iterator
from datetime import date
from itertools import islice

from toolmend.meaning.scene import Scene
from toolmend.text.search import stands_in

_MONTHS = "January February March April May June July August September October November December".split()
_EPOCH = date(1970, 1, 1).toordinal()


def results(scene: Scene, within: int | None = None) -> Iterator[str]:
    """The newest first, from so many of the last messages."""
    yield from map(str, scene.context.values())
    for message in islice(reversed(scene.conversation.messages), within):
        if message.is_result:
            yield message.text


def holds(texts: list[str], day: int) -> bool:
    found = date.fromordinal(day)
    iso = found.isoformat()
    if any(iso in text for text in texts):
        return True
    text = "\n".join(texts)
    return any(stands_in(spelling, text) for spelling in _spellings(found, text)) or _has_timestamp(text, day)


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
    name = _MONTHS[day.month - 1]
    if name[:3] in text:
        for _, number in numbers:
            yield from (f"{name} {number}", f"{name[:3]} {number}", f"{number} {name[:3]}", f"{number}-{name[:3]}")
    if "月" in text:
        yield from (f"{month}月{number}" for month, number in numbers)


def _has_timestamp(text: str, day: int) -> bool:
    """A Unix time on about that day, of which the first five digits tell."""
    start = (day - _EPOCH) * 86400
    prefixes = {str(start)[:5], str(start + 86399)[:5]} if start >= 10**9 else ()
    return any(
        re.search(rf"{prefix}(?<![\d.]{prefix})\d{{5}}(?:\d{{3}})?(?!\d)", text)
        for prefix in prefixes
        if prefix in text
    )
