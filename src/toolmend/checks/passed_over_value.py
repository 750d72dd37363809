"""Under `careful`, the request has two values of a kind, and the call passes over the one more likely to be meant.

    "The fee was 120 last term, charge 150"    amount: 120    it is background, and the other is not
    "We hold 900 kg, send 250"                 kg: 900        people tend to give the background first

The order alone is a weak sign, so it counts only for a write.
"""

from collections.abc import Iterator, Sequence

from toolmend.checks.base import PendingCall, Stage, check
from toolmend.checks.values.wrong_number import could_fill
from toolmend.core.finding import Finding
from toolmend.core.patterns import LazyPattern
from toolmend.languages import patterns
from toolmend.schema.parameters import Argument, ValueKind
from toolmend.seen import Seen
from toolmend.seen.actions import is_write
from toolmend.seen.choices import Choices, Named
from toolmend.seen.mentions import ValueMention, are_alike
from toolmend.seen.times.named import is_in_a_time
from toolmend.seen.unused import Unused
from toolmend.text.clauses import clause_at
from toolmend.text.negation import negates
from toolmend.text.pointers import ONE_REQUEST
from toolmend.text.search import find_whole, stands_in
from toolmend.text.words import fold, lowered, terms_of

Places = Sequence[ValueMention | Named]

_PAST = LazyPattern(patterns(lambda one: one.asides.PAST))
_BRACKETS = LazyPattern(r"[(（][^()（）]*[)）]")
_MOST_VALUES = 32


@check(Stage.LAST, applies=lambda offer: offer.settings.caution == "careful")
def passed_over_value(call: PendingCall, seen: Seen) -> Iterator[Finding]:
    request = seen.request
    if len(request) > ONE_REQUEST or len(seen.proposals) > 1 or seen.sources.have_new_results:
        return
    for argument in call.values[:_MOST_VALUES]:
        _, parameter, value = argument
        if parameter.kind in (ValueKind.OWN, ValueKind.TIME) or not value or value is True:
            continue
        taken, unused = _members(argument, seen) if parameter.item.enum else _mentions(argument, seen)
        if not taken or not (rivals := [one for one in unused if not _is_aside(request, one)]):
            continue
        rival = rivals[-1]
        said = request[rival.start : rival.end]
        # A later name is most often that of something else.
        is_name = isinstance(rival, ValueMention) and rival.kind == "name"
        if all(_is_aside(request, one) for one in taken):
            yield argument.doubt("value_in_aside", evidence=said)
        elif not is_name and is_write(call.offer) and rival.start >= _clause(request, taken[-1]).stop:
            yield argument.doubt("value_not_last", evidence=said)


def _members(argument: Argument, seen: Seen) -> tuple[Places, Places]:
    """Where the request names this member of an enum, and where others that no call carries."""
    choices, carried = argument.parameter.derived(Choices), seen.derived(Unused).carried
    named = choices.named_in[seen.request]
    unused = (one for one in named if not any(stands_in(fold(str(value)), carried) for value in one.values))
    return [one for one in named if argument.value in one.values], list(filter(choices.is_distinctive, unused))


def _mentions(argument: Argument, seen: Seen) -> tuple[Places, Places]:
    """Where the request has this value, and where others like it that no call carries."""
    _, parameter, value = argument
    request, text = seen.request, value[:ONE_REQUEST] if type(value) is str else ""
    taken = [one for one in seen.mentions if one.value == value or stands_in(one.text, text)]
    # A name that opens a sentence or a bracket is not among the mentions.
    if not taken and text.istitle() and (at := find_whole(text, request)) >= 0:
        taken = [ValueMention("name", text, at, text)]
    alike = [one for one in seen.derived(Unused).mentions if taken and are_alike(one, taken[-1])]
    if parameter.is_number:
        alike = [one for one in alike if could_fill(one, parameter, request)]
    return taken, [one for one in alike if not _is_explained(one, taken[-1], seen)]


def _is_explained(rival: ValueMention, taken: ValueMention, seen: Seen) -> bool:
    """Whether it says which Paris or which record is meant, is taken back elsewhere, or is part of a time."""
    return (
        (rival.kind == "name" and seen.request[taken.end : rival.start] == ", ")
        or (rival.kind == "number" and seen.sources.have_number(rival.value, "tool"))
        or any(one.value == rival.value and not one.stands for one in seen.mentions)
        or is_in_a_time(seen.request, rival.start)
    )


def _is_aside(request: str, said: ValueMention | Named) -> bool:
    """Whether it stands in a remark in brackets, or in a clause that is negated or tells of the past."""
    clause = request[_clause(request, said)]
    is_bracketed = any(one.start() < said.start < one.end() and terms_of(one[0]) for one in _BRACKETS.finditer(request))
    return is_bracketed or negates(clause) or bool(_PAST.search(lowered(clause)))


def _clause(request: str, said: ValueMention | Named) -> slice:
    return slice(*clause_at(request, said.start, said.end))
