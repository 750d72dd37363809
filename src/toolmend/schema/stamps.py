"""Date and time values as models write them. A day is an ordinal, as in `date.toordinal`."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from functools import lru_cache
from typing import Any

from msgspec import Struct

from toolmend.core.patterns import LazyPattern

_CLOCK = r"(\d\d?):(\d\d)(?::(\d\d)(?:[.,]\d{1,9})?)? ?([ap]m)? ?(z|utc|[+-]\d\d(?::?\d\d)?)?"
_DAY = r"(\d{4}|\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d?)"
_STAMP = LazyPattern(rf"(?:{_DAY}|((?:19|20)\d{{6}}))(?:(?:t|, | ){_CLOCK})?", re.ASCII | re.IGNORECASE)
_TIME = LazyPattern(_CLOCK, re.ASCII | re.IGNORECASE)
_MONTH = LazyPattern(r"(?:19|20)\d\d-(?:0[1-9]|1[0-2])")
LONGEST = 64
ISO = "YYYY-MM-DD"


class Stamp(Struct, frozen=True):
    days: tuple[int, ...]
    """Two for 03/04/2027 unless the order is prescribed; none for a time of day, or a day that does not exist."""
    spelling: str = ""
    """That of the day, as in `YYYY-MM-DD`."""
    seconds: int | None = None
    """The time of day."""
    offset: timedelta | None = None


def looks_temporal(value: Any) -> bool:
    """Eight digits alone are more often an identifier."""
    if type(value) is not str or not 4 <= len(value) <= LONGEST or not value[0].isdigit() or value.isdigit():
        return False
    return read_stamp(value) is not None or _MONTH.fullmatch(value) is not None


@lru_cache(maxsize=4096)
def read_stamp(text: str, prescribed: str = "") -> Stamp | None:
    """`text` is at most `LONGEST` characters."""
    if timed := _TIME.fullmatch(text):
        return _with_clock((), "", *timed.groups())
    if not (found := _STAMP.fullmatch(text)):
        return None
    first, mark, middle, last, compact = found.groups()[:5]
    if compact:
        orders = {"YYYYMMDD": (compact[:4], compact[4:6], compact[6:])}
    elif len(first) == 4 and len(last) <= 2:
        orders = {f"YYYY{mark}MM{mark}DD": (first, middle, last)}
    elif len(last) == 4 and len(first) <= 2:
        orders = {f"MM{mark}DD{mark}YYYY": (last, first, middle), f"DD{mark}MM{mark}YYYY": (last, middle, first)}
    else:
        return None
    days = {}
    for spelling, parts in orders.items():
        with suppress(ValueError):
            days[spelling] = date(*map(int, parts)).toordinal()
    if prescribed in days:
        days = {prescribed: days[prescribed]}
    return _with_clock(tuple(dict.fromkeys(days.values())), next(iter(days or orders)), *found.groups()[5:])


def epoch_scale(number: float) -> int | None:
    """1 for a Unix time in seconds and 1000 for one in milliseconds, in the years 2001 to 2096."""
    return next((scale for scale in (1, 1000) if 10**9 * scale <= number < 4 * 10**9 * scale), None)


def read_epoch(number: float) -> Stamp | None:
    if (scale := epoch_scale(number)) is None:
        return None
    seconds = int(number // scale)
    moment = datetime.fromtimestamp(seconds, UTC)
    return Stamp((moment.toordinal(),), seconds=seconds % 86400, offset=timedelta())


def spell(day: int, spelling: str) -> str:
    year, month, number = date.fromordinal(day).isoformat().split("-")
    return spelling.replace("YYYY", year).replace("MM", month).replace("DD", number)


def _with_clock(days: tuple[int, ...], spelling: str, *parts: str | None) -> Stamp | None:
    hour, minute, second, half, zone = parts
    if hour is None or minute is None:
        return Stamp(days, spelling)
    if int(hour) > 24 or int(minute) > 59:
        return None
    hours = int(hour) % 12 + 12 * (half.lower() == "pm") if half else int(hour)
    offset = None
    if zone:
        digits = zone[1:].replace(":", "") if zone[0] in "+-" else "00"
        offset = timedelta(hours=int(digits[:2]), minutes=int(digits[2:] or 0)) * (-1 if zone[0] == "-" else 1)
    return Stamp(days, spelling, hours * 3600 + int(minute) * 60 + int(second or 0), offset)
