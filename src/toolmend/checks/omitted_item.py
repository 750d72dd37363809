"""The request lists several things, and the call's list has some of them but not all.

"Remind A-1, A-2 and A-3" with `ids: ["A-1", "A-3"]`. It passes if an item of the call is not in the request, since
it may be the missing one spelled otherwise. So it does if the request negates anything, picks among the things
that it lists, or names the item again.
"""

from collections.abc import Iterator
from itertools import pairwise

from toolmend.checks.base import PendingCall, check
from toolmend.core.finding import Finding, Kind
from toolmend.core.patterns import LazyPattern
from toolmend.core.policy import Effect
from toolmend.core.values import value_at
from toolmend.languages import patterns, words
from toolmend.schema.parameters import Parameter
from toolmend.schema.toolset import Offer
from toolmend.seen import Seen
from toolmend.seen.choices import settable, wish_fact
from toolmend.seen.mentions import are_alike
from toolmend.seen.references.fields import is_area
from toolmend.seen.unused import Unused
from toolmend.text.clauses import Span
from toolmend.text.identifiers import shape_of
from toolmend.text.negation import has_correction, negates
from toolmend.text.pointers import ONE_REQUEST
from toolmend.text.search import find_whole, stands_in
from toolmend.text.words import STOP_WORDS, UNSPACED, any_of, fold, lowered, terms_of

_ANDS = words(lambda one: one.grammar.LISTING)
_AND, _JOINTS = any_of(_ANDS), (*_ANDS, *",，、")
_ASCII_JOINTS = tuple(filter(str.isascii, _JOINTS))
_JOINT = rf"(?:,? ?{_AND} ?|[,，、] ?)(?:{patterns(lambda one: one.grammar.LEADING)} )?"
_JOINED = LazyPattern(_JOINT)
_BETWEEN = LazyPattern(rf"{_JOINT}([\w@.-]{{2,}}(?: [\w-]+)??){_JOINT}")
_LAST = LazyPattern(rf"(?:、|,? ?{_AND} ?)([{UNSPACED}]{{2,6}}|[a-z][\w@.-]*\w)(?:[,.，。!！]|\Z)")
_PLAIN_WORDS = LazyPattern(rf"[a-z {UNSPACED}]+")
_LOWER_WORDS = LazyPattern(r"[a-z -]+")
_CLOSES_REMARK = LazyPattern(rf", {_AND}")
_COMMA = LazyPattern(", |、")
_PICKING = LazyPattern(patterns(lambda one: one.grammar.PICKING))
_PREDICATE = LazyPattern(patterns(lambda one: one.grammar.PREDICATE))


def _lists(offer: Offer) -> list[Parameter]:
    return [one for one in offer.derived(settable) if "array" in one.node.types and not one.item.enum]


@check(applies=lambda offer: offer.derived(_lists))
def omitted_item(call: PendingCall, seen: Seen) -> list[Finding]:
    findings, request = [], seen.request if len(seen.request) <= ONE_REQUEST else ""
    # A list with one more item than the call's has as many joints as that has items.
    joints = sum(map(request.count, _ASCII_JOINTS if request.isascii() else _JOINTS))
    for parameter in call.offer.derived(_lists) if joints else ():
        sent = value_at(call.arguments, parameter.path)
        if type(sent) is list and 0 < len(sent) <= joints and (span := _omitted(sent, parameter, seen)):
            said = seen.request[slice(*span)]
            facts = (wish_fact(said, True, (), seen),)
            findings.append(Finding("item_omitted", Kind.CONTRADICTION, parameter.path, said, sent, facts=facts))
    return findings


def _omitted(sent: list[object], parameter: Parameter, seen: Seen) -> Span | None:
    request, places = lowered(seen.request), []
    for one in sent:
        if not (type(one) is str and one) or (at := find_whole(lowered(one), request)) < 0:
            return None
        places.append((at, at + len(one)))
    places.sort()
    for start, end in (*_among(places, seen.request, request), *_beside(places, seen)):
        item = request[start:end]
        if request.count(item) > 1 or negates(request) or has_correction(request) or _PICKING.search(request):
            continue
        # "Cancel stays" is two clauses, and "Austin, Texas and Denver" two places.
        if _PREDICATE.match(request, end) or (request.endswith(", ", 0, start) and is_area(parameter.key)):
            continue
        # What an earlier turn has shown need not be fetched again.
        if parameter.offer.effect is Effect.READ and stands_in(fold(item), seen.sources.text("tool")):
            continue
        # A result of this turn may have shown that one of them is done already, or does not exist.
        if not (seen.sources.have_new_results or stands_in(fold(item), seen.derived(Unused).carried)):
            return start, end
    return None


def _among(places: list[Span], written: str, request: str) -> Iterator[Span]:
    """Words that stand in the list like its items, whatever they are. `request` is `written` in lower case."""
    for before, after in pairwise(places):
        found = _BETWEEN.fullmatch(request, before[1], after[0])
        if found and _is_like(written[slice(*found.span(1))], written[slice(*after)]):
            # Several words between commas may be a remark: "numpy, latest version, and pandas".
            is_phrase = " " in request[before[1] : found.end(1)].lstrip(", ")
            if not (is_phrase and _CLOSES_REMARK.match(request, found.end(1))):
                yield found.span(1)
    # A list that has had only commas is still open.
    is_open = len(places) > 1 and _COMMA.fullmatch(request, places[-2][1], places[-1][0])
    if is_open and (found := _LAST.match(request, places[-1][1])):
        last, items = written[slice(*found.span(1))], [written[slice(*place)] for place in places]
        if _is_like(last, items[-1]) and (found[0][0] == "、" or _is_no_verb(last, items)):
            yield found.span(1)


def _is_like(said: str, item: str) -> bool:
    """Whether `said` is written as `item` is: as plain words, or else as a name, a code or a file."""
    if shape_of(said) == shape_of(item):
        return True
    names_a_thing = bool(terms_of(said)) and STOP_WORDS.isdisjoint(said.split())
    return names_a_thing and bool(_LOWER_WORDS.fullmatch(said)) == bool(_LOWER_WORDS.fullmatch(item))


def _is_no_verb(last: str, items: list[str]) -> bool:
    """After "and", the next thing to do may follow: "add milk, bread and checkout", 约张三、李四和我开会."""
    if not last.isascii():
        return len(last) <= max(map(len, items))
    return not _LOWER_WORDS.fullmatch(last) or last.endswith("s")


def _beside(places: list[Span], seen: Seen) -> Iterator[Span]:
    """A code, an address or a name that is joined to one like it at either end of the list."""
    if all(_PLAIN_WORDS.fullmatch(seen.request, *place) for place in places):
        return
    for first, second in pairwise(seen.mentions):
        is_alike = first.kind != "number" and are_alike(first, second)
        joint = _JOINED.fullmatch(seen.request, first.end, second.start) if is_alike else None
        # A comma alone makes no list of two, and a name after one may only say where: "Paris, Texas".
        if joint and not (joint[0].strip() in ",，" and (first.kind == "name" or len(places) == 1)):
            if (first.start, first.end) == places[-1]:
                yield second.start, second.end
            if (second.start, second.end) == places[0]:
                yield first.start, first.end
