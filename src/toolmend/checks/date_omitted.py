"""A search that leaves out the period that was asked for.

"Last week's invoices", and the call sends neither `start_date` nor `end_date`: a contradiction.
"""

from collections.abc import Iterator

from toolmend.checks.base import PendingCall, check
from toolmend.core.finding import Finding, Kind
from toolmend.core.policy import Effect
from toolmend.schema.parameters import Argument, Parameter, ValueKind, parameters_of
from toolmend.schema.toolset import Offer
from toolmend.seen import Seen
from toolmend.seen.times import Times
from toolmend.seen.times.days import DaysAsked
from toolmend.seen.times.sent import dates_of
from toolmend.text.clauses import sentences
from toolmend.when.phrases import find_phrases
from toolmend.when.times import PRESENT


def _window(offer: Offer) -> list[Parameter]:
    dated = [(one, one.layout) for one in parameters_of(offer) if one.layout and one.layout.is_declared]
    return [one for one, layout in dated if layout.is_window_edge and (layout.day or not layout.clock)]


@check(applies=lambda offer: offer.effect is Effect.READ and _window(offer))
def date_omitted(call: PendingCall, seen: Seen) -> Iterator[Finding]:
    if call.derived(dates_of) or any(map(_may_carry_a_time, call.values)):
        return
    times = seen.derived(Times)
    request, asked = times.request.times, times.derived(DaysAsked)
    # In a longer request the day may be background, and a tool's default is as a rule the present.
    if len(request.days) != 1 or len(sentences(request.text)) > 1 or request.days[0].time.traits & PRESENT:
        return
    if asked.unused == request.days and not asked.is_left_to_the_model and (facts := times.facts(request.days)):
        path = call.offer.derived(_window)[0].path
        yield Finding("date_omitted", Kind.CONTRADICTION, path, request.days[0].text, facts=tuple(facts))


def _may_carry_a_time(argument: Argument) -> bool:
    """As `days: 7`, `period: "last_week"` or a query may."""
    _, parameter, value = argument
    if value is not None and (
        parameter.kind is ValueKind.TIME or (parameter.unit and parameter.unit.dimension == "time")
    ):
        return True
    return type(value) is str and bool(find_phrases(value[:200].replace("_", " ")))
