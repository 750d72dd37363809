"""A number other than the one that the user gave, or one that neither has a source nor follows from any."""

from toolmend.checks.base import PendingCall
from toolmend.checks.values.topic import is_off_topic
from toolmend.checks.values.wrong_identifier import holds_identifier
from toolmend.core.finding import Finding
from toolmend.core.patterns import LazyPattern
from toolmend.core.policy import Effect
from toolmend.core.values import value_at
from toolmend.schema.parameters import Argument, Parameter, ValueKind
from toolmend.seen import Seen
from toolmend.seen.figures import Figures
from toolmend.seen.mentions import ValueMention, fact_of
from toolmend.seen.times.named import times_in
from toolmend.seen.unused import Unused
from toolmend.text.arithmetic import MOST_TERMS, is_close
from toolmend.text.identifiers import NUMBERED, Vocabulary
from toolmend.text.numbers import readings_in
from toolmend.text.units import UNITS
from toolmend.text.words import stems_of, terms_of

GIVEN_BY_USERS = (ValueKind.AMOUNT, ValueKind.FACT)
DAYS_AND_HOURS = range(32)
"""A bare number among these may be a day, an hour, a rank or a count as well as an amount."""

_NUMERAL = LazyPattern(r"-?[0-9]{1,15}(?:\.[0-9]{1,15})?")
_NEXT_WORD = LazyPattern(r" [A-Za-z]+")
_MONEY = Vocabulary(lambda one: one.parameters.MONEY)
_YEARS = range(2001, 2100)
_MOST_ITEMS, _NEAR, _MOST_DIGITS, _LEAST_SUM, _FOLLOW_UP = 40, 16, 9, 13, 40


def wrong_number(argument: Argument, call: PendingCall, seen: Seen) -> Finding | None:
    parameter, number = argument.parameter, _size_of(argument)
    if not number:
        return None
    figures = seen.derived(Figures)
    if figures.are_given(number, parameter) or number in readings_in(parameter.stated):
        return None
    unused = seen.derived(Unused)
    rivals = [one for one in unused.of("number") if could_fill(one, parameter, seen.request)]
    if not rivals and seen.sources.have_number(number):
        return None
    unsent = (one for one in seen.mentions if one.kind == "number" and one.stands and one.value not in unused.figures)
    fitting = (one for one in unsent if could_fill(one, parameter, seen.request))
    meant = next((one for one in fitting if _is_misscaled(number, one, seen)), None)
    if not meant and not figures.lead_to(number, parameter):
        was_known = figures.had(number)
        if len(rivals) == 1 and _outweighs(rivals[0], argument, seen, was_known=was_known):
            meant = rivals[0]
        elif not was_known and _needs_source(number, parameter, seen):
            return argument.doubt("number_unsourced")
    if not meant:
        return None
    # Naming the 80 of "half of the 80" would steer the model to it.
    if figures.have_a_factor and meant.unit is not UNITS["percent"]:
        return None if figures.had(number) else argument.doubt("number_unsourced")
    return argument.contradiction("number_other", fact_of(meant, parameter.unit), meant.value)


def could_fill(number: ValueMention, parameter: Parameter, request: str) -> bool:
    """Whether a number is of a parameter's kind, going by its unit or else by the words beside it."""
    dimensions = {unit.dimension for unit in parameter.units} or ({"money"} if _MONEY.meets(parameter.stems) else set())
    if unit := number.unit:
        is_a_count = unit.dimension in ("people", "count") and parameter.kind is ValueKind.AMOUNT
        return unit.dimension in dimensions if dimensions else is_a_count
    before = request[max(0, number.start - _NEAR) : number.start]
    is_labelled = before.endswith("#") or any(stem in NUMBERED for stem in stems_of(before)[-1:])
    if is_labelled or (number.text.isdigit() and len(number.text) > _MOST_DIGITS):
        return False
    if (word := _NEXT_WORD.match(request, number.end)) and (counted := set(terms_of(word[0]))):
        if counted.intersection(terms_of(f"{parameter.key} {parameter.description[:100]}")):
            return True
        if parameter.kind is not ValueKind.AMOUNT or number.value in _YEARS:
            return False
    return number.value >= _LEAST_SUM or "money" not in dimensions


def _size_of(argument: Argument) -> float | None:
    """The value without its sign, if it is a number that the user has to give."""
    path, parameter, value = argument
    if parameter.kind not in GIVEN_BY_USERS or any(type(step) is int and step >= _MOST_ITEMS for step in path):
        return None
    is_number = abs(value) < 1e30 if type(value) in (int, float) else _NUMERAL.fullmatch(str(value))
    # Numbers in text are read to 15 digits.
    return abs(float(f"{float(value):.15g}")) if is_number and not holds_identifier(argument) else None


def _is_misscaled(number: float, rival: ValueMention, seen: Seen) -> bool:
    """Off by a power of ten that the request does not give."""
    powers = {10, 100, 1000, 10_000}.difference(one.value for one in seen.mentions)
    is_off = any(is_close(number * power, rival.value) or is_close(number, rival.value * power) for power in powers)
    return is_off and rival.value >= _LEAST_SUM and not seen.sources.have_number(number)


def _outweighs(rival: ValueMention, argument: Argument, seen: Seen, *, was_known: bool) -> bool:
    parameter = argument.parameter
    is_of_its_kind = parameter.kind is ValueKind.AMOUNT or bool(rival.unit and parameter.unit)
    if not was_known:
        return is_of_its_kind or not seen.sources.have_new_results
    # A figure that was shown may only say which record is meant.
    is_new = not seen.sources.have_number(rival.value, "tool", "assistant")
    is_of_its_kind = is_of_its_kind or _is_left_over(argument, seen)
    return is_of_its_kind and is_new and (bool(rival.unit) or rival.value not in DAYS_AND_HOURS)


def _is_left_over(argument: Argument, seen: Seen) -> bool:
    """Whether the last call had it in the same place, and the user has since asked for another: "and 50 on B-9"."""
    last = seen.calls[-1] if seen.calls and len(seen.request) <= _FOLLOW_UP else None
    if not last or last.is_current or last.offer is not argument.parameter.offer:
        return False
    return bool(value_at(last.arguments, argument.path) == argument.value)


def _needs_source(number: float, parameter: Parameter, seen: Seen) -> bool:
    sources, offer = seen.sources, parameter.offer
    if not sources.are_binding or (sources.language is None and number <= 1000):
        return False
    if number == 1 or (number == 100 and parameter.measures("share")):
        return False
    if parameter.measures("time") and len(times_in(seen.request).days) > 1:
        return False  # It may be the nights between two days.
    if parameter.kind is ValueKind.AMOUNT:
        # Among many figures, a model may have worked out what is not tried here.
        return not (sources.have_new_results and len(sources.numbers) > MOST_TERMS)
    is_unread = any(not said.is_sure for said in seen.derived(Figures).said)
    if sources.have_new_results or (parameter.units and is_unread):
        return False  # It may come from a result, or lie between two times.
    if seen.policy.caution == "careful":
        return True
    # A model may pick the length of a meeting or the radius of a search, and knows that a deck has 52 cards.
    if parameter.measures("time"):
        return False
    is_the_users = bool(parameter.units) if parameter.required else offer.effect is not Effect.READ
    return is_the_users or is_off_topic(offer, seen)
