"""What explains a number: the request has it, it follows from the request, or it was known before."""

from collections.abc import Iterator
from itertools import pairwise
from typing import TYPE_CHECKING

from toolmend.core.memo import TextMemo, lazy
from toolmend.core.patterns import LazyPattern
from toolmend.core.values import leaves
from toolmend.languages import patterns
from toolmend.schema.parameters import Parameter, ValueKind
from toolmend.seen.results import data_in
from toolmend.text.arithmetic import MOST_TERMS, conversions, follows, is_close, sums
from toolmend.text.direction import spans
from toolmend.text.identifiers import Vocabulary
from toolmend.text.numbers import Number, numbers_in, readings_in, stated_in
from toolmend.text.units import UNITS, convert, units_named

if TYPE_CHECKING:
    from toolmend.seen import Seen

_COMPANY = LazyPattern(patterns(lambda one: one.numbers.COMPANY))
_ANOTHER = LazyPattern(patterns(lambda one: one.numbers.ANOTHER))
_BOUND = LazyPattern(patterns(lambda one: one.numbers.BOUND))
_IN_CODE = LazyPattern(r"(?a)[\w#/:-]")
_TEMPERATURES = Vocabulary(lambda one: one.parameters.TEMPERATURES)
_PARTIES = range(2, 9)
_MOST_PERIODS, _MOST_PAIRED, _FEW_TERMS = 31, 60, 6
_LARGEST_PAIRED = 10**7
"""Larger numbers are mostly ids."""
_RECENT_RESULTS, _LONGEST_RESULTS = 3, 50_000
_STATED = TextMemo(stated_in)


class Figures:
    """Take it from `seen.derived(Figures)`. No number here has a sign."""

    def __init__(self, seen: "Seen") -> None:
        self._sources = seen.sources
        self._request = seen.sources.request_as_written
        self.said = numbers_in(self._request)
        self.readings = readings_in(self._request)

    def are_given(self, number: float, parameter: Parameter) -> bool:
        """Whether the request has `number` as it is, in another unit, or next to a bound such as "more than 5"."""
        is_next = not self.readings.isdisjoint((number - 1, number + 1))
        if number in self.readings or (is_next and _BOUND.search(self._request)):
            return True
        forms = {form for said in self.said for form in _forms(said, parameter)}
        if parameter.measures("time") and (self._has_span or any(0 < number - form < 0.1 < form for form in forms)):
            return True  # It lies between two times, or is rounded up to a tenth of an hour.
        if parameter.kind is ValueKind.FACT:
            # "The next week" is one week.
            uncounted = units_named(self._request).difference(said.unit for said in self.said)
            forms = forms.union(*(conversions(1, unit) for unit in uncounted))
        # 八五折 is also 85 percent, or 15 off.
        forms.update(form for share in self.readings if 0 < share < 1 for form in (100 * share, 100 - 100 * share))
        return any(is_close(number, form) for form in forms)

    def lead_to(self, number: float, parameter: Parameter) -> bool:
        """Whether the request's figures give `number`: among themselves, or with one that was known before."""
        terms = self._terms if parameter.measures("time") else [*self._periods, *self._terms][:MOST_TERMS]
        if _COMPANY.search(self._request):
            # "My wife and me" is a count, and what a bill is split by.
            if number in _PARTIES:
                return True
            terms = [*terms, *_PARTIES]
        forms = {number, number / 100} if _may_be_hundredths(parameter) else {number}
        if unit := parameter.unit:
            forms.update(convert(number, unit, said.unit) or number for said in self.said if said.unit)
        steps = 2 if len(terms) <= _FEW_TERMS else 1
        # "Top it up to 300" leaves what a known figure lacks of that.
        if number in sums(terms) or any(term > number and round(term - number, 6) in self._known for term in terms):
            return True
        return any(follows(form, terms, self._known, 1) or follows(form, terms, (), steps) for form in forms)

    def had(self, number: float) -> bool:
        """Whether `number` was known before, perhaps in cents, or is one step from two numbers that were."""
        forms = (number, round(number / 100, 6))
        if any(form in self._known or form in self._sources.numbers for form in forms):
            return True
        if self._sources.hold(f"{number:.15g}") or self._sources.hold(f"{number:,.15g}"):
            return True
        paired = [one for one in self._stated if one < _LARGEST_PAIRED][-_MOST_PAIRED:]
        return number in sums(paired) or any(follows(form, paired, (), 1) for form in forms)

    @lazy
    def have_a_factor(self) -> bool:
        """Whether the request has a word such as "half", "twice" or "10%", which changes its figures."""
        plain = {abs(said.value) for said in self.said if said.is_sure and said.unit is not UNITS["percent"]}
        return not plain.issuperset(stated_in(self._request))

    @lazy
    def _has_span(self) -> bool:
        return any(
            not first.unit and spans(self._request[first.end : last.start]) for first, last in pairwise(self.said)
        )

    @lazy
    def _terms(self) -> list[float]:
        """A percentage acts as a factor, added on or taken off."""
        terms = stated_in(self._request)
        terms += [said.value for said in self.said if self._may_be_a_figure(said)]
        terms += [factor for share in terms if share < 1 and share != 0.5 for factor in (1 + share, 1 - share)]
        if _ANOTHER.search(self._request):
            terms += [1, *(said.value for said in self.said if not said.is_sure and 1 < said.value < 10)]
        for said in self.said:
            if said.unit is UNITS["percent"]:
                share = abs(said.value) / 100
                terms = [*(term for term in terms if term != said.value), share, 1 + share, 1 - share]
        return terms[:MOST_TERMS]

    def _may_be_a_figure(self, said: Number) -> bool:
        """Whether a number that is not surely an amount is too large for a day or an hour, and no part of a code."""
        around = self._request[max(0, said.start - 1) : said.start] + self._request[said.end : said.end + 1]
        return not said.is_sure and said.value > _MOST_PERIODS and not _IN_CODE.search(around)

    @lazy
    def _periods(self) -> list[float]:
        """Half a year may be six monthly fees."""
        times = ((said.value, said.unit) for said in self.said if said.unit and said.unit.dimension == "time")
        return sorted(count for time in times for count in conversions(*time) - {time[0]} if 1 < count <= _MOST_PERIODS)

    @lazy
    def _stated(self) -> list[float]:
        texts = self._sources.latest("assistant", "system") + self._sources.latest("user")[1:]
        return sorted(self._sources.numbers_from("tool").union(*map(_STATED.__getitem__, texts)))

    @lazy
    def _known(self) -> set[float]:
        results = self._sources.latest("tool", room=_LONGEST_RESULTS)[:_RECENT_RESULTS]
        totals = (round(total, 6) for text in results for total in _totals(text))
        return self._sources.numbers_from("context").union(self._stated, totals)


def _may_be_hundredths(parameter: Parameter) -> bool:
    return not parameter.unit or parameter.unit.dimension in ("money", "share")


def _forms(said: Number, parameter: Parameter) -> set[float]:
    """What a number of the request may rightly become in `parameter`."""
    value, into = abs(said.value), parameter.unit
    if into and into.dimension == "money":
        return {round(value * (said.unit.size if said.unit else 1) / into.size, 6)} - {value}
    if into and (not said.unit or said.unit.dimension == "count"):
        # Its unit went unsaid, or is not one of ours.
        return {form for unit in UNITS.values() if (form := convert(value, unit, into))}
    if said.unit and said.unit.dimension != "money":
        return conversions(value, said.unit)
    if _TEMPERATURES.meets(parameter.stems):
        return {value / 1000}  # The K of 300K is for kelvin.
    # Money in whole numbers may be in cents, although nothing says so.
    size = said.unit.size if said.unit else 1
    factors = {size} if "number" in parameter.item.types else {size, size * 100}
    return {round(value * factor, 6) for factor in factors - {1}}


def _totals(result: str) -> Iterator[float]:
    """What a result adds up to: each column of figures, and each one times another, as in a basket."""
    cells: dict[object, dict[object, float]] = {}
    for path, cell in leaves(data_in(result)):
        if type(cell) in (int, float) and path and abs(cell) < 1e15:
            cells.setdefault(path[-1], {})[path[:-1]] = cell
    columns = [column for column in cells.values() if len(column) > 1][:MOST_TERMS]
    for column in columns:
        yield sum(column.values())
        yield from (
            sum(cell * other.get(row, 1) for row, cell in column.items()) for other in columns if other is not column
        )
