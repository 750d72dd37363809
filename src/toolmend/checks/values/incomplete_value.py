"""Half of a format that the description prescribes: "Salem" for "City, State"."""

from toolmend.checks.base import PendingCall
from toolmend.core.finding import Finding
from toolmend.core.patterns import LazyPattern
from toolmend.languages import patterns
from toolmend.schema.parameters import Argument, Parameter, ValueKind
from toolmend.seen import Seen
from toolmend.text.search import stands_in

_IN_PARTS = LazyPattern(patterns(lambda one: one.parameters.IN_PARTS))
_BOTH_PARTS = LazyPattern(patterns(lambda one: one.parameters.BOTH_PARTS))


def incomplete_value(argument: Argument, call: PendingCall, seen: Seen) -> Finding | None:
    _, parameter, value = argument
    if type(value) is not str or not value or "," in value or not (parts := parameter.derived(prescribed_parts)):
        return None
    return None if stands_in(value.lower(), parameter.stated) else argument.doubt("value_incomplete", evidence=parts)


def prescribed_parts(parameter: Parameter) -> str:
    """Under `careful` it is enough that the description names both parts, and that its example has them."""
    if parameter.kind is not ValueKind.FACT or "," not in parameter.description:
        return ""
    found = _IN_PARTS.search(parameter.description)
    if not found and parameter.offer.settings.caution == "careful" and "," in parameter.examples:
        found = _BOTH_PARTS.search(parameter.stated)
    return ", ".join(filter(None, found.groups())) if found else ""
