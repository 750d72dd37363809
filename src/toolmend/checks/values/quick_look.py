"""Which of a call's values are plainly sound. It only saves time: a value that it clears would pass every check.

Every call comes through here, so it uses plain loops: a generator would cost as much as the tests in it.
"""

from collections.abc import Callable
from typing import Any

from toolmend.checks.base import PendingCall
from toolmend.checks.values.incomplete_value import prescribed_parts
from toolmend.checks.values.placeholder import FILES, GAP, NOTHINGS
from toolmend.checks.values.replaced_value import may_be_taken_back
from toolmend.checks.values.wrong_identifier import SHORT_REQUEST, is_code
from toolmend.checks.values.wrong_unit import takes_fraction, takes_rate
from toolmend.core.patterns import LazyPattern
from toolmend.core.values import Json
from toolmend.schema.parameters import Argument, Parameter, ValueKind, root_of
from toolmend.schema.toolset import Offer
from toolmend.seen import Seen
from toolmend.seen.mentions import may_take_back
from toolmend.seen.sources import LONGEST_VALUE
from toolmend.text.negation import has_correction
from toolmend.text.numbers import SCALES
from toolmend.text.pointers import LONGEST_REQUEST
from toolmend.text.search import find_whole
from toolmend.text.words import any_of

Test = Callable[[Any, str], bool]
"""Of a value and the request."""

_SHORT_LIST = 16
_GOES_ON = LazyPattern(rf"(?i)[.,]\d|[a-z]| ?{any_of(SCALES)}")
"""After digits, it makes them part of another number."""
_PLAIN_ID = LazyPattern(r"(?a)(?=.*\d)#?\w[\w-]{0,63}")


def unclear_in(call: PendingCall, seen: Seen) -> Json:
    """The arguments that need a closer look."""
    request, tests = seen.request, call.offer.derived(_tests)
    # After a correction, a value proves nothing by standing in the request.
    if len(request) > LONGEST_REQUEST or (not seen.is_straightforward and may_take_back(request)):
        request = ""
    unclear = {}
    for key, value in call.arguments.items():
        if (test := tests.get(key, _never)) and not test(value, request):
            unclear[key] = value  # noqa: PERF403
    return unclear


def is_copied(argument: Argument, seen: Seen) -> bool:
    """Whether it is an id from the conversation that the request cannot contradict. Most of an agent's values are."""
    _, parameter, value = argument
    if parameter.kind is not ValueKind.IDENTIFIER or type(value) is not str or not _PLAIN_ID.fullmatch(value):
        return False
    is_settled = seen.sources.have_new_results or (
        len(seen.request) > SHORT_REQUEST and not has_correction(seen.request)
    )
    return is_settled and seen.sources.hold(value) and not may_be_taken_back(value, seen.request)


def _tests(offer: Offer) -> dict[str, Test | None]:
    root = root_of(offer)
    return {key: _test_for(root.child(key)) for key in root.node.properties}


def _test_for(parameter: Parameter) -> Test | None:
    """None where every valid value is sound."""
    kind = parameter.kind
    if kind is ValueKind.CHOICE:
        return None
    if parameter.is_number and (parameter.unit or takes_fraction(parameter) or takes_rate(parameter)):
        return _never
    if prescribed_parts(parameter):
        return lambda value, request: type(value) is str and "," in value and _is_said(value, request)
    if kind is ValueKind.OWN and FILES.meets(parameter.stems[-1:]):
        return lambda value, request: str(value).isascii() and _is_clean(value, request)
    return {ValueKind.OWN: _is_clean, ValueKind.TIME: _is_stamp}.get(kind, _is_said)


def _never(value: Any, request: str) -> bool:
    return False


def _is_said(value: Any, request: str) -> bool:
    if type(value) is str and not value.isdigit():
        return value != "" and find_whole(value, request) >= 0
    if type(value) in (str, int, float):
        at = find_whole(figure := str(value).removesuffix(".0"), request)
        return at >= 0 and request[at - 1 : at] not in (".", ",") and not _GOES_ON.match(request, at + len(figure))
    return _all(_is_said, value, request)


def _is_clean(value: Any, request: str) -> bool:
    if type(value) is not str:
        return type(value) in (int, float) or _all(_is_clean, value, request)
    if value.isalpha():
        return value not in NOTHINGS
    if is_code(value):
        return _is_said(value, request)
    if any(map(value.__contains__, "<&\\\0\b\f")) or value[1:2] == ":":
        return False
    if len(value) > LONGEST_VALUE:
        return True
    return value.isprintable() and '"' not in value and value not in NOTHINGS and not GAP.fullmatch(value.lower())


def _is_stamp(value: Any, request: str) -> bool:
    return value[:1].isdigit() and "<" not in value if type(value) is str else _is_clean(value, request)


def _all(test: Test, items: Any, request: str) -> bool:
    if type(items) is not list or not 0 < len(items) <= _SHORT_LIST:
        return items is None
    for item in items:  # noqa: SIM110
        if type(item) is list or not test(item, request):
            return False
    return True
