"""JSON values as what a rule means by them: dates as dates, whatever their spelling."""

import re
from collections.abc import Callable
from datetime import date, datetime, time
from typing import Any

from toolmend.core.patterns import LazyPattern
from toolmend.schema.node import Node

_YEAR_FIRST = LazyPattern(r"(\d{4})[-/.年](\d\d?)[-/.月](\d\d?)日?(?:[T ](\d\d?:.{2,24}))?")
_YEAR_LAST = LazyPattern(r"(\d\d?)[-/.](\d\d?)[-/.](\d{4})")
_STATED_ORDER = LazyPattern(r"(?:(mm)[-/.]dd|dd[-/.]mm)[-/.]yyyy", re.IGNORECASE)
_CLOCK = LazyPattern(r"(\d\d?):(\d\d)(?::(\d\d))?")


def reader_for(node: Node) -> Callable[[Any], Any] | None:
    """What turns this parameter's value into a date or time, if its schema says that it is one."""
    if stated := _STATED_ORDER.search(f"{node.format} {node.description}"):
        return lambda value: _year_last(value, month_first=bool(stated[1]))
    return moment if node.format in ("date", "date-time") else None


def moment(value: Any) -> Any:
    """The date, datetime or time that text spells; anything else as it is."""
    if type(value) is not str:
        return value
    try:
        if len(value) == 10 and value[4] == "-" == value[7]:
            return date.fromisoformat(value)
        if found := _YEAR_FIRST.fullmatch(value.upper()):
            day, clock = date(*map(int, found.groups()[:3])), found[4]
            return (
                datetime.combine(day, time.fromisoformat(f"0{clock}" if clock[1] == ":" else clock)) if clock else day
            )
        if found := _CLOCK.fullmatch(value):
            return time(int(found[1]), int(found[2]), int(found[3] or 0))
    except ValueError:
        pass
    return value


def on_moments(operation: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    """`operation`, taking two dates as dates even if one is text, has no time of day or has no zone."""

    def apply(left: Any, right: Any) -> Any:
        if type(left) is str or type(right) is str:
            one, other = moment(left), moment(right)
            if isinstance(one, (date, time)) and isinstance(other, (date, time)):
                left, right = one, other
        if type(left) is datetime is type(right):
            left, right = (
                left.replace(tzinfo=left.tzinfo or right.tzinfo),
                right.replace(tzinfo=right.tzinfo or left.tzinfo),
            )
        elif type(left) is not type(right) and isinstance(left, date) and isinstance(right, date):
            left, right = (one.date() if isinstance(one, datetime) else one for one in (left, right))
        return operation(left, right)

    return apply


def _year_last(value: Any, *, month_first: bool) -> Any:
    if type(value) is not str or not (found := _YEAR_LAST.fullmatch(value)):
        return moment(value)
    first, second, year = map(int, found.groups())
    return date(year, first, second) if month_first else date(year, second, first)
