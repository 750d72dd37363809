"""An origin and a destination the wrong way round: "from Oslo to Bergen" with `from_city: "Bergen"`."""

from collections.abc import Iterator

from toolmend.checks.base import PendingCall, check
from toolmend.core.finding import Fact, Finding
from toolmend.core.patterns import LazyPattern
from toolmend.core.values import value_at
from toolmend.languages import patterns
from toolmend.schema.layouts import Edge
from toolmend.schema.parameters import Argument, Parameter, ValueKind, parameters_of
from toolmend.schema.toolset import Offer
from toolmend.seen import Seen
from toolmend.seen.mentions import LONGEST
from toolmend.seen.unused import Unused
from toolmend.text.direction import Direction, count_of, direction_of
from toolmend.text.pointers import ONE_REQUEST
from toolmend.text.quoting import as_json
from toolmend.text.search import find_whole
from toolmend.text.words import is_unspaced, lowered

_RETURNING = LazyPattern(patterns(lambda one: one.grammar.RETURNING))
_SWAPPED = (({"to"}, {"from"}), ({"to"}, set[str]()), (set[str](), {"from"}))
_SHORT_REQUEST = 60


def _pairs(offer: Offer) -> list[tuple[Parameter, Parameter]]:
    ends = [one for one in parameters_of(offer) if one.kind is not ValueKind.TIME and one.role is not Edge.POINT]
    alike = ((a, b) for a in ends for b in ends if a.parent is b.parent and a.node.types == b.node.types)
    pairs = [(a, b) for a, b in alike if (a.role, b.role) == (Edge.START, Edge.END)]
    return pairs if len(pairs) == 1 else [(a, b) for a, b in pairs if set(a.stems) & set(b.stems)]


@check(applies=lambda offer: offer.derived(_pairs))
def swapped_ends(call: PendingCall, seen: Seen) -> Iterator[Finding]:
    request = lowered(seen.request[:LONGEST])
    for first, second in call.offer.derived(_pairs):
        start, end = value_at(call.arguments, first.path), value_at(call.arguments, second.path)
        if not {type(start), type(end)} <= {str, int} or start == end:
            continue
        said = _directions(start, request), _directions(end, request)
        if returning := _RETURNING.search(request):
            # The way back is asked for without its ends, and the call repeats the way out.
            earlier = [past.arguments for past in seen.calls if past.offer is call.offer][-1:]
            was = [(value_at(one, first.path), value_at(one, second.path)) for one in earlier]
            is_swapped = len(request) <= _SHORT_REQUEST and not any(said) and was == [(start, end)]
        else:
            ways = tuple(one - {None} for one in said)
            # With only one end marked, the request may name a place as one end of several journeys, or of one leg.
            is_clear = all(ways) or (len(request) <= ONE_REQUEST and _is_one_leg(ways, request))
            is_swapped = is_clear and ways in _SWAPPED and all(len(one) < 2 for one in said)
        if is_swapped and not any(value_at(other, first.path) == end for other in seen.derived(Unused).sent):
            words = returning[0] if returning else f"{end} → {start}"
            fact = Fact(words, f"from {as_json(end)}, to {as_json(start)}")
            yield Argument(first.path, first, start).contradiction("ends_swapped", fact, end)


def _is_one_leg(ways: tuple[set[Direction | None], ...], request: str) -> bool:
    return all(count_of(way, request) < 2 for one in ways for way in one if way)


def _directions(value: object, request: str) -> set[Direction | None]:
    """How the request gives `value` each time. It may have only its start, as "Ann" for "Ann Lee"."""
    text = lowered(str(value)).strip()
    for name in (text, text.partition(",")[0], text[:-1] if is_unspaced(text) else text.partition(" ")[0]):
        found, offset = set(), 0
        while len(name) > 1 and (at := find_whole(name, request[offset:])) >= 0:
            found.add(direction_of(request, offset + at))
            offset += at + len(name)
        if found:
            return found
    return set()
