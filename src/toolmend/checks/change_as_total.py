"""The user gave by how much something is to change, and a tool that sets it gets that figure as the new value.

"Raise my limit by 500" with `set_limit(limit: 500)`. A tool that says that it takes a change is left alone.
"""

from collections.abc import Iterator

from toolmend.checks.base import PendingCall, check
from toolmend.core.finding import Fact, Finding
from toolmend.core.patterns import LazyPattern
from toolmend.languages import patterns
from toolmend.schema.parameters import Parameter, parameters_of
from toolmend.schema.toolset import Offer
from toolmend.seen import Seen
from toolmend.seen.actions import SETTING, does, is_write
from toolmend.seen.mentions import ValueMention
from toolmend.text.words import surroundings, words_of

_CHANGE = LazyPattern(patterns(lambda one: one.numbers.CHANGE))
_TAKES_CHANGE = LazyPattern(patterns(lambda one: one.parameters.TAKES_CHANGE))
_NEAR = 48


def _totals(offer: Offer) -> set[Parameter]:
    if not (does(offer, SETTING) and is_write(offer)):
        return set()
    if _TAKES_CHANGE.search(" ".join([*words_of(offer.tool.name), offer.description.lower()])):
        return set()
    numbers = (one for one in parameters_of(offer) if one.is_number and len(one.path) == 1)
    return {one for one in numbers if not _TAKES_CHANGE.search(" ".join([*one.words, one.description]))}


@check(applies=lambda offer: offer.derived(_totals))
def change_as_total(call: PendingCall, seen: Seen) -> Iterator[Finding]:
    for argument in (one for one in call.values if one.parameter in call.offer.derived(_totals)):
        said = [one for one in seen.mentions if one.kind == "number" and one.value == argument.value]
        # Another argument may say which way it goes, as `operation: "add"` does.
        if said and all(_is_a_change(one, seen.request) for one in said) and not _says_which_way(call):
            meaning = seen.language.wording.choices.CHANGE.format(value=said[0].value)
            yield argument.contradiction("change_as_total", Fact(said[0].text, meaning), meaning)


def _is_a_change(number: ValueMention, request: str) -> bool:
    return bool(_CHANGE.search(surroundings(request, number.start, number.end, _NEAR)))


def _says_which_way(call: PendingCall) -> bool:
    return any(one.parameter.item.enum and _TAKES_CHANGE.search(str(one.value).lower()) for one in call.values)
