"""Text that stands where a value should be: `<order id>`, "Jane Doe", "null", or nothing at all."""

import re

from toolmend.checks.base import PendingCall
from toolmend.checks.values.topic import is_off_topic
from toolmend.core.finding import Finding
from toolmend.core.patterns import LazyPattern
from toolmend.languages import patterns
from toolmend.schema.parameters import Argument, Parameter, ValueKind
from toolmend.seen import Seen
from toolmend.seen.sources import LONGEST_VALUE, Sources
from toolmend.text.identifiers import Vocabulary
from toolmend.text.negation import has_negation
from toolmend.text.search import stands_in
from toolmend.text.words import fold

NOTHINGS = frozenset({"null", "None", "undefined", "N/A"})
"""What a model writes in place of leaving a value out."""

GAP = LazyPattern(patterns(lambda one: one.placeholders.GAP), re.VERBOSE)
_BLANK = LazyPattern(patterns(lambda one: one.placeholders.BLANK), re.VERBOSE)
_STAND_IN = LazyPattern(patterns(lambda one: one.placeholders.STAND_IN), re.VERBOSE)
_TRIAL = LazyPattern(patterns(lambda one: one.placeholders.TRIAL))
FILES = Vocabulary(lambda one: one.parameters.FILES)


def placeholder(argument: Argument, call: PendingCall, seen: Seen) -> Finding | None:
    path, parameter, value = argument
    sources = seen.sources
    if value in ("", []):
        is_needed = parameter.required and len(path) == 1 and parameter.kind is not ValueKind.OWN
        is_doubted = (
            is_needed and sources.are_binding and (seen.policy.caution == "careful" or is_off_topic(call.offer, seen))
        )
        return argument.doubt("value_empty") if is_doubted else None
    is_one = type(value) is str and len(value) <= LONGEST_VALUE and _is_placeholder(value, parameter, sources)
    return argument.doubt("placeholder") if is_one else None


def _is_placeholder(value: str, parameter: Parameter, sources: Sources) -> bool:
    text, is_own = fold(value.strip()), parameter.kind is ValueKind.OWN
    if GAP.fullmatch(text) or (not is_own and _BLANK.fullmatch(text)):
        return (sources.are_binding or not sources.are_whole) and not sources.contain(text)
    if parameter.kind is ValueKind.IDENTIFIER and len(parameter.words) > 1 and text == parameter.key.lower():
        return not stands_in(text, sources.request)
    if value in NOTHINGS:
        # It may be code, or the required answer after "I have no allergies".
        may_be_code = (parameter.required or sources.have_new_results) and not FILES.meets(parameter.stems[-1:])
        is_meant = may_be_code if is_own else parameter.required and has_negation(sources.request)
        return not is_meant and _is_unsourced(text, parameter, sources)
    if is_own or not is_stand_in(text):
        return False
    return not _TRIAL.search(sources.request) and _is_unsourced(text, parameter, sources)


def is_stand_in(text: str) -> bool:
    return bool(_STAND_IN.fullmatch(text))


def _is_unsourced(text: str, parameter: Parameter, sources: Sources) -> bool:
    return sources.are_binding and not stands_in(text, parameter.stated) and not sources.hold(text)
