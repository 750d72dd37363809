"""Numbers, codes, names and references, each given to the parameter that its form or the words beside it point to.

A value is placed only if that parameter is clearly its best, and it is clearly that parameter's best.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise, product

from toolmend.core.patterns import LazyPattern
from toolmend.routing.slots import Slot, takers_of
from toolmend.routing.values import Value
from toolmend.schema.layouts import Edge
from toolmend.schema.parameters import parameter_at
from toolmend.schema.toolset import Toolset
from toolmend.seen import Seen
from toolmend.seen.references.fields import reference_parameters
from toolmend.seen.references.resolve import resolve
from toolmend.text.clauses import Span, clause_at
from toolmend.text.direction import direction_of
from toolmend.text.identifiers import THINGS
from toolmend.text.negation import has_negation
from toolmend.text.pointers import pointers_in
from toolmend.text.words import NOT_IN_WORD, any_of, stems_of, terms_of
from toolmend.understanding.draft import AND, Draft, said

_ENOUGH, _MARGIN, _LABELLED = 0.85, 0.6, 4.0
_PLACEABLE = ("number", "quoted", "code", "email", "url", "name", "place", "list")


_BOUNDS = {
    Edge.END: (LazyPattern(rf"{said('UPPER')} ?\Z"), LazyPattern(rf" ?{said('UPPER_AFTER')}")),
    Edge.START: (LazyPattern(rf"{said('LOWER')} ?\Z"), LazyPattern(rf" ?{said('LOWER_AFTER')}")),
}
_RANGE = LazyPattern(rf" ?{said('RANGE')} ?")
_IS = LazyPattern(rf"""['"`)]?\s*({said("IS")})?\s*\Z""")
_OPERAND_BEFORE, _OPERAND_AFTER = (
    LazyPattern(rf"{NOT_IN_WORD}{said('OPERAND_BEFORE')}\Z"),
    LazyPattern(said("OPERAND_AFTER")),
)
_OWNER = LazyPattern(rf"{NOT_IN_WORD}(?:{said('OWNER')}|({any_of(THINGS)}) ?)\Z")
_COUNTED = LazyPattern(said("COUNTED"))
_PREDICATE = LazyPattern(rf"{said('PREDICATE')}\Z")
DESCRIBING_BEFORE = LazyPattern(rf"{said('DESCRIBING_BEFORE')}\Z")
_NAME_AFTER = LazyPattern(rf"{said('INSIDE_NAME')}[A-Z](?![\w-]*\d)\w")
_NAME_BEFORE = LazyPattern(rf"(?<=[^.!?] )[A-Z][A-Za-z]*{said('INSIDE_NAME')}\Z|[a-z]\Z")
_DIRECTIONS = {"from": Edge.START, "to": Edge.END}


def bound_of(draft: Draft, value: Value) -> tuple[Edge, Span]:
    """Whether the words make a value a lower or an upper bound, and where they are."""
    if value.kind not in ("number", "word"):
        return Edge.POINT, (0, 0)
    for edge, (before, after) in _BOUNDS.items():
        if span := draft.before(before, value) or ((found := after.match(draft.lower, value.end)) and found.span()):
            return edge, span
    for low, high in pairwise(one for one in draft.values if one.kind == "number"):
        is_closing = value is high and AND.fullmatch(draft.lower, low.end, high.start)
        is_range = _RANGE.fullmatch(draft.lower, low.end, high.start)
        if value in (low, high) and (is_range or (is_closing and draft.before(_BOUNDS[Edge.START][0], low))):
            return Edge.START if value is low else Edge.END, (low.end, high.start)
    return Edge.POINT, (0, 0)


def side_of(draft: Draft, value: Value, edge: Edge = Edge.POINT) -> Edge:
    """`START` for an origin and `END` for a destination, unless the value is a bound with that `edge`."""
    return _DIRECTIONS.get(direction_of(draft.text, value.start) or "", edge) if edge is Edge.POINT else edge


def is_labelled(draft: Draft, value: Value, slot: Slot) -> bool:
    """Whether the parameter's own name stands just before the value."""
    if slot.parameter.words[-1] not in draft.lower:
        return False
    link = draft.before(_IS, value) or (0, 0)
    name, before = "".join(slot.parameter.words), re.findall(r"[^\W_]+", draft.lower[max(0, link[0] - 64) : link[0]])
    is_named = any("".join(before[-count:]) == name for count in (1, len(slot.parameter.words)))
    return is_named and (len(name) > 2 or bool(draft.lower[slice(*link)].strip()))


def place_values(draft: Draft) -> None:
    runs: list[list[Value]] = []
    for value in draft.unused(*_PLACEABLE):
        last = runs[-1][-1] if runs else None
        is_alike = last and last.kind == value.kind and last.unit in (None, value.unit)
        if last and is_alike and AND.fullmatch(draft.lower, last.end, value.start) and not bound_of(draft, value)[1][1]:
            runs[-1].append(value)
        else:
            runs.append([value])
    scores = {(at, slot): score for at, run in enumerate(runs) for slot, score in _scores(draft, run)}
    while best := _clearest(scores, runs):
        run, slot = runs[best[0]], best[1]
        items = [*map(slot.converted, run)]
        draft.fill(slot, items if slot.takes_list and run[0].kind != "list" else items[0], *run)
        draft.accounted.append(bound_of(draft, run[0])[1])
        scores = {(at, other): score for (at, other), score in scores.items() if at != best[0] and other is not slot}
    for run in (one for one in runs if len(one) > 1):
        _fill_in_order(draft, run)
    _reopen_crossed_bounds(draft)


def _scores(draft: Draft, run: Sequence[Value]) -> Iterator[tuple[Slot, float]]:
    """For each parameter that could take a value, or a run of them like "3, 4 and 5"."""
    slots = [one for one in draft.vacant if one.takes_list or len(run) == 1]
    for value in run:
        slots = takers_of(value, slots)
    if not slots:
        return
    value = run[0]
    bound = bound_of(draft, value)
    is_operand = value.kind in ("number", "code") and bound[0] is Edge.POINT and _is_operand(draft, value)
    for slot, cue in zip(slots, draft.cues(value, slots), strict=True):
        if (
            is_labelled(draft, value, slot)
            and bound[0] is Edge.POINT
            and (value.kind != "name" or is_whole_name(draft, value))
        ):
            yield slot, cue + _LABELLED
        elif is_operand:
            continue
        elif _suits_name(draft, value, slot, cue) if value.kind == "name" else _suits(draft, value, slot, *bound):
            points = slot.is_for(value) + (value.kind == "name") + (not value.things.isdisjoint(slot.parameter.stems))
            if slot.parameter.role is not Edge.POINT and (side := side_of(draft, value, bound[0])) is not Edge.POINT:
                points += 1 if slot.parameter.role is side else -1
            # "The job is 'clerk'" says what the value is for.
            yield slot, cue + points or -bool(draft.before(_PREDICATE, value))


def _is_operand(draft: Draft, value: Value) -> bool:
    """As in "half of 80" and "the one after A-7"."""
    return bool(draft.before(_OPERAND_BEFORE, value) or _OPERAND_AFTER.match(draft.lower, value.end))


def _suits(draft: Draft, value: Value, slot: Slot, edge: Edge, bound: Span) -> bool:
    parameter = slot.parameter
    if edge is not Edge.POINT:
        is_its_bound = edge is parameter.role or (slot.is_id and _RANGE.fullmatch(draft.lower, *bound))
        return bool(is_its_bound) and not has_negation(draft.text[clause_at(draft.text, *bound)[0] : bound[0]])
    if value.kind not in ("number", "code"):
        return True
    if parameter.is_number and parameter.role is not Edge.POINT and not parameter.required:
        return False  # "With 32 GB" sets no minimum.
    if value.kind == "number" and not value.unit and (counted := _COUNTED.match(draft.lower, value.end)):
        # "7 invoices" is no invoice's number, and "2 rooms" no number of guests.
        return not slot.is_id and (not terms_of(counted[1]) or not slot.terms.isdisjoint(terms_of(counted[1])))
    if slot.is_id and not value.things and (owner := draft.before(_OWNER, value)):
        # "The invoice for order 7" does not give the invoice's.
        return not (terms := terms_of(draft.lower[slice(*owner)])) or not slot.terms.isdisjoint(terms)
    return True


def _suits_name(draft: Draft, name: Value, slot: Slot, cue: float) -> bool:
    """Capitals alone do not say what something is the name of, so the words beside it must."""
    direction, following = direction_of(draft.text, name.start), terms_of(draft.lower[name.end :][:24])[:1]
    is_its_noun = cue > 0 and following == list(slot.parameter.stems[-1:])
    is_placed = direction == "at" or (direction and slot.parameter.role is not Edge.POINT)
    is_personal = direction in (None, "to") and not draft.before(DESCRIBING_BEFORE, name)
    return bool(is_its_noun or (slot.is_place and is_placed) or (slot.is_person and is_personal)) and is_whole_name(
        draft, name
    )


def is_whole_name(draft: Draft, name: Value) -> bool:
    """Not "Art" in "Museum of Art", nor the tool's own words in capitals."""
    goes_on = _NAME_AFTER.match(draft.text, name.end) or _NAME_BEFORE.search(
        draft.text[max(1, name.start - 32) : name.start]
    )
    own = (*stems_of(draft.offer.tool.name), *(stem for one in draft.slots for stem in one.parameter.stems))
    return not goes_on and set(terms_of(name.text)).isdisjoint(own)


def _clearest(scores: dict[tuple[int, Slot], float], runs: Sequence[Sequence[Value]]) -> tuple[int, Slot] | None:
    """The best pair of a run, by its place, and a parameter about which there is no doubt."""
    ordered = sorted(scores, key=scores.__getitem__, reverse=True)
    return next((pair for pair in ordered if _is_clear(pair, scores, runs)), None)


def _is_clear(pair: tuple[int, Slot], scores: dict[tuple[int, Slot], float], runs: Sequence[Sequence[Value]]) -> bool:
    at, slot = pair
    rivals = {other: score for other, score in scores.items() if other != pair and (other[0] == at or other[1] is slot)}
    if scores[pair] >= _ENOUGH:
        return all(scores[pair] - score >= _MARGIN for score in rivals.values())
    # With nothing to announce it, a value goes only where nothing else could and something must.
    is_alone = all(
        one == at and not other.parameter.required and score <= scores[pair] for (one, other), score in rivals.items()
    )
    value, parameter = runs[at][0], slot.parameter
    is_likely = value.kind in ("number", "list", "quoted")
    return parameter.required and is_alone and is_likely and scores[pair] >= 0 and not value.is_article


def _fill_in_order(draft: Draft, run: Sequence[Value]) -> None:
    """Gives "3, 4 and 5" to `side1`, `side2` and `side3`, or to `x`, `y` and `z`."""
    series = [one for one in draft.vacant if len(one.parameter.words[-1]) == 1 and one.parameter.is_number]
    if len(series) == len(run) and not any(one in draft.uses or one.kind != "number" or one.unit for one in run):
        for value, slot in zip(run, series, strict=True):
            draft.fill(slot, value.value, value)


def _reopen_crossed_bounds(draft: Draft) -> None:
    """No one range is "under 20 or over 50"."""
    numbers = [one for one in draft.filled if one.parameter.is_number and not one.takes_list]
    for low, high in product(numbers, numbers):
        is_pair = low is not high and low.name.replace("min", "max") == high.name
        if is_pair and draft.filled.get(low, 0) > draft.filled.get(high, 0):
            draft.leave_open(low, ())
            draft.leave_open(high, ())


def fill_references(draft: Draft) -> None:
    if len(draft.conversation.messages) < 2 or not draft.conversation.complete:
        return
    pointers, slots = pointers_in(draft.text), {one.parameter: one for one in draft.slots}
    for pointer, target in product(pointers, draft.offer.derived(reference_parameters)):
        slot = slots.get(parameter_at(draft.offer, target.path))
        fits = target.is_place if pointer.kind == "place" else target.identifies and target.could_mean(pointer)
        if (
            not (slot and fits)
            or slot not in draft.vacant
            or (pointer.bare and not (slot.parameter.required or target.is_place))
        ):
            continue
        found = resolve(pointer, target, Seen(draft.conversation, Toolset([draft.offer]), draft.offer.settings))
        values = [target.typed(one.value) for one in found.referents if one.value not in draft.filled.values()]
        source = next(
            (one for one in draft.values if one.value == pointer),
            Value("reference", pointer.words, pointer.start, pointer),
        )
        is_alone = sum(one.kind == pointer.kind for one in pointers) == 1
        if found.sure and len(values) == 1 and is_alone and pointer.kind != "vague":
            draft.fill(slot, values if slot.takes_list else values[0], source)
        elif values:
            draft.leave_open(slot, values, source)
