"""Units, as users write them beside a number and as schemas name them."""

from collections.abc import Callable, Mapping

from msgspec import Struct

from toolmend.core.patterns import LazyPattern
from toolmend.languages import LANGUAGES, Language, patterns, words
from toolmend.text.words import any_of, lowered


class Unit(Struct, frozen=True):
    name: str
    dimension: str
    size: float
    """In the dimension's base unit. Every currency counts as 1, since no rate is known here."""


_DAYS = {"day": 1, "week": 7, "fortnight": 14, "month": 30, "year": 365, "decade": 3650, "century": 36_500}
_SIZES: dict[str, dict[str, float]] = {
    "time": {"millisecond": 0.001, "second": 1, "minute": 60, "quarter_hour": 900, "hour": 3600}
    | {name: 86_400.0 * days for name, days in _DAYS.items()},
    "length": {"millimeter": 0.001, "centimeter": 0.01, "meter": 1, "kilometer": 1000}
    | {"inch": 0.0254, "foot": 0.3048, "mile": 1609.344},
    "mass": {"milligram": 0.001, "gram": 1, "kilogram": 1000, "ton": 1e6, "jin": 500}
    | {"ounce": 28.349523125, "pound": 453.59237, "stone": 6350.29318},
    "volume": {"milliliter": 1, "liter": 1000},
    "speed": {"m/s": 3.6, "km/h": 1, "mph": 1.609344},
    "acceleration": {"m/s2": 1},
    "data": {"byte": 1, "kilobyte": 2**10, "megabyte": 2**20, "gigabyte": 2**30, "terabyte": 2**40},
    "degrees": {"degree": 1, "celsius": 1, "fahrenheit": 1},
    "share": {"percent": 1},
    "money": {"dollar": 1, "euro": 1, "sterling": 1, "yuan": 1, "other_currency": 1, "dime": 0.1, "cent": 0.01}
    | {"thousand": 1e3, "ten_thousand": 1e4, "million": 1e6, "billion": 1e9},
    "people": {"person": 1},
    "count": {"piece": 1},
}
UNITS = {name: Unit(name, dimension, size) for dimension, sizes in _SIZES.items() for name, size in sizes.items()}
_MONTHS = {"month": 1, "year": 12, "decade": 120, "century": 1200}


def _spellings(pick: Callable[[Language], Mapping[str, str]]) -> dict[str, Unit]:
    rows = (row for language in LANGUAGES.values() for row in pick(language).items())
    return {spelling.replace("_", " "): UNITS[name] for name, written in rows for spelling in written.split()}


AFTER = _spellings(lambda one: one.units.AFTER)
"""By how each is written after a number."""
BEFORE = _spellings(lambda one: one.units.BEFORE)

_WRITTEN = LazyPattern(rf"(?<!['’/]){any_of(AFTER)}")
_DESCRIBED = [
    (LazyPattern(pattern), UNITS[name]) for one in LANGUAGES.values() for name, pattern in one.units.DESCRIBED.items()
]
_COMPOUND = LazyPattern(patterns(lambda one: one.units.COMPOUND))
_ALSO_WORDS = words(lambda one: one.units.ALSO_WORDS)


def convert(value: float, unit: Unit, into: Unit) -> float | None:
    """None if the two measure different things."""
    if unit.dimension != into.dimension:
        return None
    if unit.name in _MONTHS and into.name in _MONTHS:
        return value * _MONTHS[unit.name] / _MONTHS[into.name]
    if {unit.name, into.name} == {"celsius", "fahrenheit"}:
        return value * 1.8 + 32 if unit.name == "celsius" else (value - 32) / 1.8
    return round(value * unit.size / into.size, 9)


def units_named(text: str) -> frozenset[Unit]:
    """The units that a parameter's name or description speaks of. People and pieces are none."""
    text = lowered(text)
    if described := frozenset(unit for pattern, unit in _DESCRIBED if pattern.search(text)):
        return described
    if _COMPOUND.search(text):
        return frozenset()
    found = (AFTER[spelling] for spelling in _WRITTEN.findall(text) if spelling not in _ALSO_WORDS)
    return frozenset(unit for unit in found if unit.dimension not in ("people", "count"))


def measures(unit: Unit) -> list[str]:
    """The words of a parameter that takes `unit`, such as "weight"."""
    return [word for one in LANGUAGES.values() for word in one.units.MEASURES.get(unit.dimension, "").split()]
