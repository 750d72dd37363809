"""Whether a number follows from others by the sums that people do in their heads."""

import math
from bisect import bisect_left
from collections.abc import Collection, Sequence
from functools import lru_cache

from toolmend.text.units import UNITS, Unit, convert

MOST_TERMS = 10


def is_close(number: float, other: float) -> bool:
    """Equal, or the same once a converted measure is rounded."""
    if number % 1 == 0 == other % 1:
        return number == other
    return math.isclose(number, other, rel_tol=0.005) or (abs(number) > 2 and round(other) == number)


def conversions(value: float, unit: Unit) -> set[float]:
    """`value` in each unit of its dimension. Data is also counted in thousands, and a percentage as a fraction."""
    found = {other for into in UNITS.values() if (other := convert(value, unit, into)) is not None}
    extra = {"data": (1e3, 1e6, 1e9, 1e-3), "share": (0.01,), "degrees": (math.pi / 180,)}.get(unit.dimension, ())
    if unit.name == "year":
        extra = (4, 52, 360)
    return found | {round(value * factor, 9) for factor in extra}


def follows(number: float, terms: Sequence[float], known: Collection[float], steps: int) -> bool:
    """Whether `number` is one of `terms` or `known` after each of up to `steps` of the other terms is applied to it.

    It works backwards from `number`, so that many known numbers cost little.
    """
    ordered = sorted(known)
    # To the cent, since prices are rounded.
    tolerance = min(0.0051 / number, 0.005) if number % 1 else 1e-9

    def reaches(value: float, left: Sequence[float], steps: int) -> bool:
        for at, term in enumerate(left):
            rest = [*left[:at], *left[at + 1 :]]
            for before in _undone(value, term):
                slack = tolerance * max(before, number if before > 1 else 0)
                if _has_near(ordered, before, slack) or _has_near(rest, before, slack):
                    return True
                if steps > 1 and reaches(before, rest, steps - 1):
                    return True
        return False

    return reaches(number, sorted(filter(None, terms)), steps)


def sums(terms: Sequence[float]) -> frozenset[float]:
    """Of each choice among the last few `terms`."""
    return _sums(*terms[-MOST_TERMS:])


@lru_cache(maxsize=16)
def _sums(*terms: float) -> frozenset[float]:
    """Every number of a reply is held against the same few."""
    totals = {0.0}
    for term in terms:
        totals |= {round(total + term, 6) for total in totals}
    return frozenset(totals)


def _has_near(ordered: Sequence[float], value: float, slack: float) -> bool:
    at = bisect_left(ordered, value - slack)
    return at < len(ordered) and ordered[at] - value <= slack


def _undone(value: float, term: float) -> list[float]:
    """What gives `value` when `term` is added, subtracted, multiplied or divided."""
    return [one for one in (value - term, value + term, value / term, value * term) if one > 0]
