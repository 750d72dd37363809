"""A number that the user gave and no call carries, while a parameter that could take it is left out.

Under `standard` only bounds are looked at, as for "over 5000" without `min_total`, and a search's measures.
"""

from toolmend.checks.base import PendingCall, check
from toolmend.checks.values.wrong_number import GIVEN_BY_USERS, could_fill
from toolmend.core.finding import Finding, Kind
from toolmend.core.policy import Effect
from toolmend.schema.parameters import OWN, Parameter, parameters_of
from toolmend.schema.toolset import Offer
from toolmend.seen import Seen
from toolmend.seen.mentions import fact_of
from toolmend.seen.times.named import is_in_a_time
from toolmend.seen.unused import Unused
from toolmend.text.clauses import clauses
from toolmend.text.negation import has_correction, rejections_in
from toolmend.text.numbers import readings_in


def _optional_numbers(offer: Offer) -> list[Parameter]:
    is_careful = offer.settings.caution == "careful"
    numbers = (one for one in parameters_of(offer) if one.is_number and not one.required and len(one.path) == 1)
    given = (one for one in numbers if one.kind in GIVEN_BY_USERS or one.unit)
    return [one for one in given if is_careful or one.is_bound or _is_a_search_measure(one)]


def _is_a_search_measure(parameter: Parameter) -> bool:
    """Not a setting of the model's own, such as `timeout_seconds`."""
    return bool(parameter.unit) and parameter.offer.effect is Effect.READ and not OWN.meets(parameter.stems[:1])


@check(applies=lambda offer: offer.derived(_optional_numbers))
def unused_number(call: PendingCall, seen: Seen) -> list[Finding] | None:
    left_out = [one for one in call.offer.derived(_optional_numbers) if call.arguments.get(one.key) is None]
    if not left_out or (sources := seen.sources).have_new_results:
        return None
    if has_correction(seen.request) or rejections_in(seen.request):
        return None
    unused = seen.derived(Unused).of("number")
    # A number of the call that the user did not give may have been worked out from the one that seems unused.
    sent = (
        abs(one.value)
        for one in call.values
        if type(one.value) in (int, float) and one.parameter.kind in GIVEN_BY_USERS
    )
    if not unused or not readings_in(sources.request_as_written).issuperset(sent):
        return None
    # Beside a search, a measure in a clause of its own is mostly background: "I run 10 km a day, find me a hotel".
    if call.offer.settings.caution != "careful" and len(clauses(seen.request)) > 1:
        left_out = [one for one in left_out if one.is_bound]
    for number in unused:
        if number.value <= 2 or sources.have_number(number.value, "tool"):
            continue
        places = [one for one in left_out if one.is_bound or not is_in_a_time(seen.request, number.start)]
        fitting = [one for one in places if could_fill(number, one, seen.request)]
        if fitting and not any(number.value in readings_in(one.usual) for one in left_out):
            path = fitting[0].path if len(fitting) == 1 else ()
            return [Finding("request_uncarried", Kind.DOUBT, path, number.text, facts=(fact_of(number),))]
    return None
