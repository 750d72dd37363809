"""The request lists several things, and the call's list has some of them but not all.

"Remind A-1, A-2 and A-3" with `ids: ["A-1", "A-3"]`. It passes if an item of the call is not in the request, since
it may be the missing one spelled otherwise. So it does if the request negates anything, or names the item again.
"""

from collections.abc import Iterator
from itertools import pairwise

from toolmend.checks.base import PendingCall, check
from toolmend.core.finding import Finding, Kind
from toolmend.core.patterns import LazyPattern
from toolmend.core.values import value_at
from toolmend.languages import patterns, words
from toolmend.schema.parameters import Parameter
from toolmend.schema.toolset import Offer
from toolmend.seen import Seen
from toolmend.seen.choices import settable, wish_fact
from toolmend.seen.unused import Unused
from toolmend.text.clauses import Span
from toolmend.text.identifiers import shape_of
from toolmend.text.negation import has_correction, negates
from toolmend.text.pointers import ONE_REQUEST
from toolmend.text.search import find_whole, stands_in
from toolmend.text.words import UNSPACED, any_of, fold, lowered, terms_of

_ANDS = words(lambda one: one.grammar.LISTING)
_AND, _JOINTS = any_of(_ANDS), (*_ANDS, *",，、")
_ASCII_JOINTS = tuple(filter(str.isascii, _JOINTS))
_JOINT = rf"(?:,? ?{_AND} ?|[,，、] ?)(?:{patterns(lambda one: one.grammar.LEADING)} )?"
_JOINED = LazyPattern(_JOINT)
_BETWEEN = LazyPattern(rf"{_JOINT}([\w@.-]{{2,}}(?: [\w-]+)??){_JOINT}")
_LAST = LazyPattern(rf"(?:、|,? ?{_AND} ?)([{UNSPACED}]{{2,6}}|[a-z][\w@.-]*\w)(?:[,.，。!！]|\Z)")
_PLAIN_WORDS = LazyPattern(rf"[a-z {UNSPACED}]+")
_COMMA = LazyPattern(", |、")


def _lists(offer: Offer) -> list[Parameter]:
    return [one for one in offer.derived(settable) if "array" in one.node.types and not one.item.enum]


@check(applies=lambda offer: offer.derived(_lists))
def omitted_item(call: PendingCall, seen: Seen) -> list[Finding]:
    findings, request = [], seen.request if len(seen.request) <= ONE_REQUEST else ""
    # A list with one more item than the call's has as many joints as that has items.
    joints = sum(map(request.count, _ASCII_JOINTS if request.isascii() else _JOINTS))
    for parameter in call.offer.derived(_lists) if joints else ():
        sent = value_at(call.arguments, parameter.path)
        if type(sent) is list and 0 < len(sent) <= joints and (span := _omitted(sent, seen)):
            said = seen.request[slice(*span)]
            facts = (wish_fact(said, True, (), seen),)
            findings.append(Finding("item_omitted", Kind.CONTRADICTION, parameter.path, said, sent, facts=facts))
    return findings


def _omitted(sent: list[object], seen: Seen) -> Span | None:
    request, places = lowered(seen.request), []
    for one in sent:
        if not (type(one) is str and one) or (at := find_whole(lowered(one), request)) < 0:
            return None
        places.append((at, at + len(one)))
    places.sort()
    for start, end in (*_among(places, request), *_beside(places, seen)):
        item = request[start:end]
        if request.count(item) > 1 or negates(request) or has_correction(request):
            continue
        # A result of this turn may have shown that one of them is done already, or does not exist.
        if not (seen.sources.have_new_results or stands_in(fold(item), seen.derived(Unused).carried)):
            return start, end
    return None


def _among(places: list[Span], request: str) -> Iterator[Span]:
    """Words that stand in the list like its items, whatever they are."""
    for (_, start), (end, _) in pairwise(places):
        if (found := _BETWEEN.fullmatch(request, start, end)) and terms_of(found[1]):
            yield found.span(1)
    # A list that has had only commas is still open.
    is_open = len(places) > 1 and _COMMA.fullmatch(request, places[-2][1], places[-1][0])
    if is_open and (found := _LAST.match(request, places[-1][1])) and terms_of(found[1]):
        yield found.span(1)


def _beside(places: list[Span], seen: Seen) -> Iterator[Span]:
    """A code, an address or a name that is joined to one like it at either end of the list."""
    if all(_PLAIN_WORDS.fullmatch(seen.request, *place) for place in places):
        return
    for first, second in pairwise(seen.mentions):
        is_alike = first.kind == second.kind != "number" and (
            first.kind != "code" or shape_of(first.text) == shape_of(second.text)
        )
        joint = _JOINED.fullmatch(seen.request, first.end, second.start) if is_alike else None
        # After a comma alone, a name may only say where the one before it is: "Paris, Texas".
        if joint and (first.kind != "name" or joint[0] != ", "):
            if (first.start, first.end) == places[-1]:
                yield second.start, second.end
            if (second.start, second.end) == places[0]:
                yield first.start, first.end
