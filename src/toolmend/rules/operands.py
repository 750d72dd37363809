"""JSON values as what a rule means by them: dates as dates and decimals as exact numbers, however they are spelt."""

import ast
import math
import operator
import re
from collections.abc import Callable
from datetime import date, datetime, time, timedelta
from fractions import Fraction
from typing import Any

from toolmend.core.patterns import LazyPattern
from toolmend.schema.node import Node

Operation = Callable[[Any, Any], Any]

_NUMBERS = (int, Fraction)
_QUANTITIES = (*_NUMBERS, timedelta)
_MOST_DIGITS = 100
_TRUTHS = {spelt(str(one)): one for one in (True, False) for spelt in (str, str.lower, str.upper)}
_DECIMAL = LazyPattern(r"-?(?:0|[1-9][0-9]{0,30})(?:\.[0-9]{1,30})?")
# The parts may be set off by signs of any script, as in 2031年9月30日.
_YEAR_FIRST = LazyPattern(r"(\d{4})[^\dA-Z:](\d\d?)[^\dA-Z:](\d\d?)[^\d\x00-\x7f]?(?:[T ](\d\d?:.{2,24}))?")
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
    if type(value) is not str or not value[:1].isdigit() or len(value) > 40:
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


def _year_last(value: Any, *, month_first: bool) -> Any:
    if type(value) is not str or not (found := _YEAR_LAST.fullmatch(value)):
        return moment(value)
    first, second, year = map(int, found.groups())
    return date(year, first, second) if month_first else date(year, second, first)


def number(value: Any) -> Any:
    """A float, or text that spells a decimal, as an exact number: in binary, 0.1 + 0.2 exceeds 0.3."""
    if (type(value) is float and math.isfinite(value)) or (type(value) is str and _DECIMAL.fullmatch(value)):
        exact = Fraction(str(value))
        return exact.numerator if exact.denominator == 1 else exact
    return value


def truth(value: Any) -> Any:
    """A table or a line of text spells its booleans, and as text, "false" would count as true."""
    return _TRUTHS.get(value, value) if type(value) is str else value


def is_number(value: Any) -> bool:
    """For what `number` gave."""
    return type(value) in _NUMBERS


def equal(left: Any, right: Any) -> bool:
    # As text, "1.10" and "1.1" may be two versions.
    left, right = _as_moments(left, right) if type(left) is type(right) else _alike(left, right)
    return bool(left == right)


def _alike(left: Any, right: Any) -> tuple[Any, Any]:
    if bool in (type(left), type(right)):
        return truth(left), truth(right)
    one, other = number(left), number(right)
    return (one, other) if is_number(one) and is_number(other) else _as_moments(left, right)


def _as_moments(left: Any, right: Any) -> tuple[Any, Any]:
    """Two dates as dates, even if one is text, has no time of day or has no zone. Anything else as it is."""
    one, other = moment(left), moment(right)
    if not isinstance(one, (date, time)) or not isinstance(other, (date, time)):
        return left, right
    if type(one) is datetime is type(other):
        return one.replace(tzinfo=one.tzinfo or other.tzinfo), other.replace(tzinfo=other.tzinfo or one.tzinfo)
    return one.date() if type(one) is datetime else one, other.date() if type(other) is datetime else other


def _compared(operation: Operation) -> Operation:
    def apply(left: Any, right: Any) -> Any:
        if type(left) is not type(right) or type(left) in (str, datetime):
            left, right = _alike(left, right)
        if type(left) is str is type(right) and not _sort_as_text(left, right):
            raise TypeError("a number cannot be compared with text")
        return operation(left, right)

    return apply


def _sort_as_text(left: str, right: str) -> bool:
    """By its letters, "1,000" is less than "399". Codes of as many digits, such as "02134", do sort that way."""
    has_number = is_number(number(left)) or is_number(number(right))
    return not has_number or (len(left) == len(right) and (left + right).isdigit())


def _calculated(operation: Operation) -> Operation:
    """For numbers alone: `%` and `*` on a result's text could build one of any size."""

    def apply(left: Any, right: Any) -> Any:
        left, right = number(left), number(right)
        if not isinstance(left, _QUANTITIES) or not isinstance(right, _QUANTITIES):
            raise TypeError("not a number")
        if timedelta in (type(left), type(right)):
            left, right = (float(one) if type(one) is Fraction else one for one in (left, right))
        return operation(left, right)

    return apply


def _summed(operation: Operation) -> Operation:
    def apply(left: Any, right: Any) -> Any:
        if timedelta in (type(left), type(right)):
            return operation(moment(left), moment(right))
        return operation(*_alike(left, right))

    return apply


def _divide(left: Any, right: Any) -> Any:
    return (Fraction(left) if type(left) is int else left) / right


def _power(base: Any, exponent: Any) -> Any:
    if abs(exponent) > _MOST_DIGITS:
        raise OverflowError("the exponent is too large")
    return base**exponent


def _is_in(item: Any, container: Any) -> bool:
    return item in container if type(container) is str else any(equal(item, one) for one in container)


def _round(value: Any, digits: int = 0) -> Any:
    return round(number(value), max(-_MOST_DIGITS, min(digits, _MOST_DIGITS)))


def _extreme(pick: Callable[..., Any]) -> Callable[..., Any]:
    return lambda *values, **options: pick(*values, key=lambda one: number(moment(one)), **options)


def _date(*parts: Any) -> date:
    day = moment(parts[0]) if len(parts) == 1 else date(*parts)
    return date(day.year, day.month, day.day)


OPERATORS: dict[type[ast.AST], Callable[..., Any]] = {
    ast.Eq: equal,
    ast.NotEq: lambda left, right: not equal(left, right),
    ast.Lt: _compared(operator.lt),
    ast.LtE: _compared(operator.le),
    ast.Gt: _compared(operator.gt),
    ast.GtE: _compared(operator.ge),
    ast.In: _is_in,
    ast.NotIn: lambda item, container: not _is_in(item, container),
    ast.Is: operator.is_,
    ast.IsNot: operator.is_not,
    ast.Not: operator.not_,
    ast.USub: lambda value: -number(value),
    ast.UAdd: number,
    ast.Add: _summed(operator.add),
    ast.Sub: _summed(operator.sub),
    ast.Mult: _calculated(operator.mul),
    ast.Div: _calculated(_divide),
    ast.FloorDiv: _calculated(operator.floordiv),
    ast.Mod: _calculated(operator.mod),
    ast.Pow: _calculated(_power),
    ast.BitAnd: operator.and_,
    ast.BitOr: operator.or_,
    ast.BitXor: operator.xor,
}

FUNCTIONS: dict[str, Callable[..., Any]] = {
    **{one.__name__: one for one in (all, any, dict, float, int, len, list, set, sorted, timedelta, tuple)},
    "abs": lambda value: abs(number(value)),
    "date": _date,
    "max": _extreme(max),
    "min": _extreme(min),
    "round": _round,
    "str": lambda value: str(float(value) if type(value) is Fraction else value),
    "sum": lambda values, start=0: sum(map(number, values), number(start)),
    "zip": lambda *lists: list(zip(*lists, strict=False)),
}
