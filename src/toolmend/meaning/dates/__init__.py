"""Dates in calls, held against what was said.

    parameters, places, stamps   which arguments are dates, and which days they hold
    today, said, hearing         what day it is, and what people have said about time
    records, calls               the days in results and in other calls
    fitting, slips, leeway, cues whether a day is one that was said, and why it might rightly be another
    plainness, attachment        whether a request leaves no room for another, and dates what the parameter does
    days, order, hours, spelling the findings

A date passes unless there is evidence against it, and is repaired only where a plain request names one day
and a slip that its words invite explains the difference.
"""

from collections.abc import Sequence

from toolmend.core.finding import Finding
from toolmend.core.policy import Policy
from toolmend.core.values import Json
from toolmend.meaning.dates.parameters import is_temporal_parameter
from toolmend.meaning.dates.places import Place
from toolmend.meaning.dates.stamps import looks_temporal
from toolmend.meaning.scene import Check, Scene
from toolmend.schema.toolset import Offer

__all__ = ["is_temporal_parameter", "looks_temporal", "plan"]


def plan(offer: Offer, policy: Policy) -> Check | None:
    place = Place(offer.schema.root)
    if not place.may_hold_dates:
        return None
    # Only a tool with dates pays for loading the grammar.
    from toolmend.meaning.dates.days import judge_days
    from toolmend.meaning.dates.hours import judge_hours
    from toolmend.meaning.dates.spelling import judge_spelling

    def check(scene: Scene, arguments: Json) -> Sequence[Finding]:
        values = place.values_in(arguments)
        if not values:
            return ()
        found = judge_days(scene, arguments, values, place)
        is_misspelled = is_timed = False
        for value in values:
            is_misspelled, is_timed = is_misspelled or value.is_misspelled, is_timed or value.is_timed
        if is_misspelled:
            found += judge_spelling(scene, values, {finding.path for finding in found})
        if is_timed:
            found += judge_hours(scene, values, {finding.path for finding in found})
        return found

    return check
