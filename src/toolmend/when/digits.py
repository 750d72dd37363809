"""Numbers, and dates and times that are written in digits. These are the same in every language."""

import re
from datetime import UTC, timedelta, timezone
from functools import lru_cache

from toolmend.core.patterns import LazyPattern
from toolmend.languages import words
from toolmend.when import times
from toolmend.when.calendar import DAY, MINUTE, WEEK, Length
from toolmend.when.clocks import Clock
from toolmend.when.rules import Senses, senses_of
from toolmend.when.times import NEEDS_COMPANY, NEEDS_CUE, Time

_OFFSET = r"[+-]\d\d?(?::?\d\d)?"
_MARKS = "".join(sorted(words(lambda one: one.times.NUMBER_MARKS)))
_SHAPES = {
    "amount": r"[$€£¥￥#] ?\d[\d,.]*|\d{1,3}(?:,\d{3})+(?!\d)(?:\.\d+)?|\d{1,9}(?:\.\d{1,9})?%|\d\d?:\d(?![\d:])",
    "ymd": r"[12]\d{3}(?:-\d\d?-|/\d\d?/|\.\d\d?\.|\\\d\d?\\|_\d\d_| [-/] \d\d? [-/] "
    r"|[-/.]\d\d[-/.](?=1[3-9]|[23]\d))\d\d?(?:(?!\d|\.\d)t?|(?=\d\d:))",
    "dmy": r"\d\d?(?:-\d\d?-|/\d\d?/|\.\d\d?\.)(?:[12]\d{3}(?!\d|\.\d)|(?<![.])\d\d(?![-/.:]?\d))",
    "chain": r"\d+(?:(?:-\d+(?![:\d])){2,}|(?:/\d+){2,}|(?:\.\d+){2,}|(?::\d+){3,})",
    "stamp": rf"(?<=\dt)\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:z|{_OFFSET}(?![:\d]))?",
    "clock": r"\d\d?(?::\d\d(?::\d\d(?:\.\d+)?)?|h\d\d)(?!\d)",
    "ym": rf"(?<![a-z]{{3}}[-/])(?:19|20)\d\d(?:[-/]\d\d?|\.0\d)(?![\d{_MARKS}]|[-/][a-z]{{3}})"
    rf"|(?<![qh])(?<![a-z]{{3}}[-/])\d\d?[-/](?:19|20)\d\d(?![\d{_MARKS}])",
    "md": r"(?:\d\d?/\d\d?|0\d-\d\d|1[0-2]-0\d|\d\d-\d\d(?= \d\d?:\d\d))(?![\d:]|\.\d)",
    "spaced": r"\d\d? ?(?P<mark>[-/\\]) ?\d\d? ?(?P=mark) ?[12]\d{3}(?!\d)",
    "brief": r"\d{1,3}[dwm](?![a-z\d])",
    "decimal": r"\d+\.\d+",
    "integer": r"\d+",
    "offset": rf"(?:utc|gmt) ?{_OFFSET}(?![:\d]| ?[ap]m)|(?:(?<=:\d\d)|(?<=:\d\d ))\+[01]\d:?[034][05](?!\d)"
    r"|(?<=:\d\d )-0\d[03]0(?!\d)",
}
PATTERN = "|".join(f"(?P<{name}>{shape})" for name, shape in _SHAPES.items())
"""Each alternative is a group, named as `figure` expects."""

_NUMBERS = LazyPattern(r"\d+", re.ASCII)
_ZONE = LazyPattern(r"z|([+-])(\d\d?):?(\d\d)?$")


def number(value: int, digits: int = 0, padded: bool = False) -> Senses:
    """The roles that a whole number can play. `digits` is 0 for one that was not written digit by digit."""
    senses: Senses = {"number": value}
    if digits <= 2:
        limits = {"hour": (0, 24), "day": (1, 31), "minute": (0 if padded else 10, 59)}
        senses |= {kind: value for kind, (low, high) in limits.items() if low <= value <= high}
    if digits == 2:
        senses["short_year"] = value
    if padded:
        senses["padded"] = value
    if 1000 <= value <= 2999:
        senses["year" if 1900 <= value <= 2099 else "far_year"] = value
    if digits in (3, 4) and value // 100 < 24 and value % 100 < 60:
        senses["figures"] = Clock.of(*divmod(value, 100), exact=padded)
    return senses


def ordinal(value: int) -> Senses:
    return {"ordinal": value, "day": value} if 1 <= value <= 31 else {"ordinal": value}


@lru_cache(maxsize=4096)
def figure(shape: str, text: str) -> Senses | None:
    """The senses of text that has one of the shapes, or None if it is some other number."""
    parts = _NUMBERS.findall(text)
    values = [int(part) for part in parts]
    padded = text[0] == "0" and len(parts[0]) > 1
    match shape:
        case "integer" if len(text) == 8 and text[:2] in ("19", "20"):
            found = _date(int(text[:4]), (int(text[4:6]), int(text[6:])))
            return {"serial": found} if found else None
        case "integer":
            return number(values[0], len(text), padded)
        case "ymd":
            found = _date(values[0], (values[1], values[2]))
            return (senses_of(found) | {"stamped": found}) if found else None
        case "dmy" | "spaced":
            found = _date(values[2], *both_ways(values[0], values[1], day_first="." in text))
            if len(parts[2]) == 2 and "/" not in text and 31 < values[0] < 100:
                found = _date(values[0], (values[1], values[2]))
            return senses_of(found) if found else None
        case "ym":
            return senses_of(times.month_of(max(values), min(values))) if 0 < min(values) < 13 else None
        case "md":
            return _month_and_day(text, *values)
        case "brief":
            # 3m is as often three months, and 3D no length at all.
            length = Length.of(values[0], {"d": DAY, "w": WEEK, "m": MINUTE}[text[-1]])
            return {"word": True, "brief": length} if length.unit > MINUTE or values[0] > 12 else None
        case "decimal":
            return _decimal(text, values[0], values[1], len(parts[1]))
        case "clock" if text[:2] in ("1h", "2h"):
            return {"unread": True}  # 1H26 is half a year, and 2h30 a length.
        case "clock" | "stamp":
            return _clock(text, values, exact=padded or shape == "stamp" or "h" in text, zoned=shape == "stamp")
        case "offset":
            return {"zone": zones} if (zones := _zones(text)) else None
    return None


def both_ways(first: int, second: int, day_first: bool = False) -> list[tuple[int, int]]:
    pairs = [(second, first), (first, second)] if day_first else [(first, second), (second, first)]
    return [(month, day) for month, day in dict.fromkeys(pairs) if 1 <= month <= 12 and 1 <= day <= 31]


def _date(year: int, *pairs: tuple[int, int]) -> Time | None:
    if not pairs or not all(1 <= month <= 12 and 1 <= day <= 31 for month, day in pairs):
        return None
    return times.inside(times.year(year), times.day_of_year(*pairs))


def _month_and_day(text: str, first: int, second: int) -> Senses | None:
    """3/4 and 5/8 are also fractions."""
    if not (pairs := both_ways(first, second)) or text == "24/7":
        return None
    is_common = len(text) == 3 and first < second <= 4
    is_fraction = is_common or (first < second and second in (8, 16) and first % 2)
    found = times.day_of_year(*pairs[: 1 if "-" in text else 2]).marked(NEEDS_CUE * is_common)
    return senses_of(found) | ({"fraction": first / second} if is_fraction else {})


def _decimal(text: str, whole: int, rest: int, places: int) -> Senses:
    senses: Senses = {"number": float(text)}
    if places == 2 and whole <= 24 and rest < 60:
        senses["figures"] = Clock.of(whole, rest)
    if places <= 2 and (pairs := both_ways(whole, rest)):
        senses["dotted"] = times.day_of_year(*pairs).marked(NEEDS_COMPANY)
    if 1900 <= whole <= 2099 and 1 <= rest <= 12:
        senses["dotted"] = times.month_of(whole, rest).marked(NEEDS_COMPANY)
    return senses


def _clock(text: str, values: list[int], *, exact: bool, zoned: bool) -> Senses | None:
    hour, minute = values[:2]
    second = values[2] if text[4:6].count(":") else 0
    if minute > 59 or second > 59 or (hour, minute) > (24, 0):
        return None
    clock = Clock.of(hour, minute, second, exact=exact)
    written = Clock.of(hour, minute, second, exact=True)
    if zoned:
        clock = written = written.in_zones(_zones(text))
    return {"clock": clock, "as_written": written}


def _zones(text: str) -> tuple[timezone, ...]:
    found = _ZONE.search(text)
    if not found or not found[1]:
        return (UTC,) if found else ()
    offset = timedelta(hours=int(found[2]), minutes=int(found[3] or 0))
    return (timezone(offset if found[1] == "+" else -offset),) if offset <= timedelta(hours=14) else ()
