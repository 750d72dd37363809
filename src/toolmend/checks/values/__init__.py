"""Checks on one value at a time. Each is a function of an `Argument`, its call and what has been seen.

A quick look first clears the values that plainly stand in the request, so a sound call costs no reading of it. Each
other value goes through `_CHECKS` in order, until one finds something.
"""

from collections.abc import Callable, Iterator
from itertools import islice

from toolmend.checks.base import PendingCall, check
from toolmend.checks.values.damaged_text import damaged_text
from toolmend.checks.values.incomplete_value import incomplete_value
from toolmend.checks.values.miscopied_value import miscopied_value
from toolmend.checks.values.placeholder import placeholder
from toolmend.checks.values.quick_look import is_copied, unclear_in
from toolmend.checks.values.replaced_value import replaced_value
from toolmend.checks.values.wrong_identifier import wrong_identifier
from toolmend.checks.values.wrong_name import wrong_name
from toolmend.checks.values.wrong_number import wrong_number
from toolmend.checks.values.wrong_unit import wrong_unit
from toolmend.core.finding import Finding
from toolmend.core.limits import MAX_FINDINGS
from toolmend.schema.parameters import Argument, ValueKind, arguments_of
from toolmend.seen import Seen

_CHECKS: tuple[Callable[[Argument, PendingCall, Seen], Finding | None], ...] = (
    damaged_text,
    placeholder,
    replaced_value,
    miscopied_value,
    wrong_identifier,
    wrong_unit,
    wrong_number,
    wrong_name,
    incomplete_value,
)
_MANY_VALUES = 32


@check()
def values(call: PendingCall, seen: Seen) -> list[Finding] | None:
    unclear = unclear_in(call, seen)
    return list(islice(_findings(arguments_of(call.offer, unclear), call, seen), MAX_FINDINGS)) if unclear else None


def _findings(arguments: list[Argument], call: PendingCall, seen: Seen) -> Iterator[Finding]:
    # A call with many values carries data, and what it has copied whole is sound.
    copied = seen.sources.tokens if len(arguments) > _MANY_VALUES else ()
    for argument in arguments:
        _, parameter, value = argument
        is_idle = value is None or type(value) is bool or value == parameter.default or str(value) in copied
        if not is_idle and parameter.kind is not ValueKind.CHOICE and not is_copied(argument, seen):
            for run in _CHECKS:
                if finding := run(argument, call, seen):
                    yield finding
                    break
