"""The user's number in another unit than its parameter takes: `minutes: 2` for "two hours", 15 for the fraction 15%."""

import math

from toolmend.checks.base import PendingCall
from toolmend.checks.values.wrong_number import GIVEN_BY_USERS
from toolmend.core.finding import Fact, Finding
from toolmend.core.patterns import LazyPattern
from toolmend.core.values import ABSENT, value_at
from toolmend.languages import patterns
from toolmend.schema.parameters import Argument, Parameter
from toolmend.seen import Seen
from toolmend.seen.choices import settable
from toolmend.seen.mentions import ValueMention, fact_of
from toolmend.text.arithmetic import conversions, is_close
from toolmend.text.identifiers import Vocabulary
from toolmend.text.numbers import numbers_in
from toolmend.text.units import UNITS, convert
from toolmend.text.words import stems_of

_UNIT = Vocabulary(lambda one: one.parameters.UNIT)
_RATES = Vocabulary(lambda one: one.parameters.RATES)
_FRACTION = LazyPattern(patterns(lambda one: one.parameters.FRACTION))


def wrong_unit(argument: Argument, call: PendingCall, seen: Seen) -> Finding | None:
    _, parameter, value = argument
    if type(value) not in (int, float) or not 0 < abs(value) < 1e30:
        return None
    unit, is_fraction = parameter.unit, parameter.derived(takes_fraction)
    if not (unit or is_fraction):
        is_doubted = seen.policy.caution == "careful" and value >= 1 and takes_rate(parameter)
        as_given = is_doubted and any(one.unit is UNITS["percent"] and one.value == value for one in seen.mentions)
        return argument.doubt("scale_unstated") if as_given else None
    # The call may say in another argument which unit it uses.
    if any(_UNIT.meets(stems_of(key)[-1:]) for key in call.arguments):
        return None
    numbers = [one for one in seen.mentions if one.kind == "number" and one.stands]
    meant = [(one, _in_unit_of(one, parameter)) for one in numbers]
    measures = [(one, right) for one, right in meant if right is not None]
    is_a_count = any(
        one.value == value and (not one.unit or one.unit.dimension in ("people", "count")) for one in numbers
    )
    if is_a_count and len(measures) == 1 and _has_changed_places(argument, call, *measures[0]):
        return argument.contradiction("number_other", fact_of(measures[0][0], unit), _plain(measures[0][1]))
    if unit and (finding := _of_another_parameter(argument, call, numbers)):
        return finding
    # A gigabyte has a thousand megabytes as well as 1024.
    slack = 0.1 if unit and unit.dimension == "data" else 0
    bare = (one.value for one in numbers_in(seen.sources.request_as_written) if not one.unit)
    rights = (*bare, *(one.value if right is None else right for one, right in meant))
    if any(is_close(value, right) or math.isclose(value, right, rel_tol=slack) for right in rights):
        return None
    for one, right in meant:
        if one.unit and right is not None and any(is_close(value, form) for form in conversions(one.value, one.unit)):
            if one.unit.name != "percent":
                return argument.contradiction("unit_mismatch", fact_of(one, unit), _plain(right))
            code = "fraction_as_percentage" if is_fraction else "percentage_as_fraction"
            return argument.contradiction(code, Fact(one.text, f"{one.value}% = {one.value / 100:g}"), _plain(right))
    return None


def _of_another_parameter(argument: Argument, call: PendingCall, numbers: list[ValueMention]) -> Finding | None:
    """The number was given in a unit that a parameter which is left out takes: `percent_off: 15` for "$15 off"."""
    _, parameter, value = argument
    said, *more = [one for one in numbers if one.value == value] or (None,)
    if more or not (said and said.unit and parameter.parent) or parameter.measures(said.unit.dimension):
        return None
    left_out = (one for one in call.offer.derived(settable) if value_at(call.arguments, one.path) is ABSENT)
    siblings = (one for one in left_out if one.parent is parameter.parent and one.is_number)
    fitting = next((one for one in siblings if one.measures(said.unit.dimension)), None)
    fact = Fact(said.text, f"{said.value} ({said.unit.name})")
    return argument.contradiction("unit_misplaced", fact, fitting.key) if fitting else None


def _has_changed_places(argument: Argument, call: PendingCall, measure: ValueMention, right: float) -> bool:
    """The one number that was given in this unit went to a parameter of another: `days: 3` for "3 pills for 2 days"."""
    others = (one.parameter for one in call.values if one.value == measure.value and one.path != argument.path)
    is_astray = any(one.kind in GIVEN_BY_USERS and not one.units & argument.parameter.units for one in others)
    return is_astray and not is_close(argument.value, right) and measure.unit is argument.parameter.unit


def takes_fraction(parameter: Parameter) -> bool:
    return parameter.is_number and bool(_FRACTION.search(parameter.description))


def takes_rate(parameter: Parameter) -> bool:
    """Whether it may be a fraction, although nothing says so."""
    return "number" in parameter.item.types and _RATES.meets(parameter.stems[-1:])


def _in_unit_of(number: ValueMention, parameter: Parameter) -> float | None:
    if number.unit and number.unit.name == "percent" and parameter.derived(takes_fraction):
        return float(number.value / 100)
    return convert(number.value, number.unit, parameter.unit) if number.unit and parameter.unit else None


def _plain(number: float) -> float:
    return int(number) if number == int(number) else float(f"{number:.10g}")
