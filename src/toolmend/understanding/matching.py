"""Numbers and strings, each given to the parameter that the words around it announce.

A value is placed only if that parameter is clearly its best, and it is clearly that parameter's best.
"""

import re
from collections.abc import Sequence

from msgspec import structs

from toolmend.core.values import ABSENT, value_at
from toolmend.text.identifiers import THINGS
from toolmend.text.words import terms_of
from toolmend.understanding.converting import converted, is_its_kind, is_year
from toolmend.understanding.draft import Draft
from toolmend.understanding.entities import entities_in
from toolmend.understanding.fields import Field
from toolmend.understanding.records import Entity
from toolmend.understanding.surroundings import Value, in_context, runs_of
from toolmend.understanding.units import CUES

_HINT, _ENOUGH, _MARGIN, _LABELLED = 0.3, 1.3, 1.0, 4.0
_PREDICATE = re.compile(r"\w(?: is|'s| ?=)\s*$")
_PART_OF_NAME = re.compile(r"(?<=\w) (?:\w*[a-z&][A-Z]\w*|[A-Z][\w&]+) $")
_BARE_PERIOD = re.compile(r"(?:\s|the|year|in|for|last|past|next|coming|最近|[过過]去|未[来來]|近)*", re.IGNORECASE)
_PART_OF = re.compile(r"\b(?:(?:half|third|quarter)s? of|twice|double)(?: the| my)? $", re.IGNORECASE)
_PART_AFTER = re.compile(r"的(?:一半|\w{1,2}[成倍]|\w{1,2}分之)")
_CHANGE = re.compile(r"\bby $|(?:增加|[减減]少|提高|降低)$", re.IGNORECASE)
_CHANGES = frozenset("amount delta change step increment factor percent percentage rate offset divisor by".split())
_SPENT = re.compile(r"\b(?:paid|spent|was charged) $|[付花]了$", re.IGNORECASE)
_PRICES = frozenset("paid spent price cost total payment expense".split())
_BESIDE = re.compile(r"\b(?:before|after|than|last|latest|first|next|top) $", re.IGNORECASE)
_OWNER = re.compile(rf"\b(?:for|of|from|by) (?:(?:the|my|our) )?([a-z]+) $|({'|'.join(THINGS)})号?\s*$")
_PLURAL = re.compile(r" [a-z]+s\b")
_PLACEABLE = ("number", "quoted", "code", "email", "url", "place", "list")


def fill_values(draft: Draft, fields: Sequence[Field]) -> None:
    everything = draft.in_order
    _fill_from_times(draft, fields)
    found = [one for one in draft.unused if one.kind in _PLACEABLE and one.start not in draft.withdrawn]
    vacant = draft.vacant
    fields = [field for field in fields if field in vacant and (not field.item.enum or field.is_number)]
    runs = runs_of(found, draft.text)
    for run in runs:
        if len(run) > 1:
            _fill_in_order(draft, run, fields)
    for takes_list, groups in ((True, runs), (False, [[one] for one in found])):
        unused = [group for group in groups if not any(draft.entities[one.start].parameters for one in group)]
        values = [in_context(group, everything, draft.text) for group in unused if len(group) > 1 or not takes_list]
        if values:
            vacant = draft.vacant
            _place(draft, values, [field for field in fields if field in vacant], runs)
    _reopen_crossed_bounds(draft, fields)


def _reopen_crossed_bounds(draft: Draft, fields: Sequence[Field]) -> None:
    """No one range is "under 20 or over 50"."""
    bounds = {tuple(one.words): one for one in fields if one.is_number and one.side and not one.takes_list}
    for words, low in bounds.items():
        high = bounds.get(tuple(word.replace("min", "max") for word in words), low)
        least, most = (value_at(draft.arguments, one.path) for one in (low, high))
        if low.side < high.side and least is not ABSENT and most is not ABSENT and least > most:
            draft.reopen(low)
            draft.reopen(high)


def _fill_from_times(draft: Draft, fields: Sequence[Field]) -> None:
    """A tool with no dates may take "in 2021" as a year, and "the past 5 days" as a count of days."""
    times = [one for one in draft.unused if one.kind == "time"]
    numbers = [one for one in entities_in(times[0].text, ()) if one.kind == "number"] if len(times) == 1 else []
    if len(numbers) != 1 or not _BARE_PERIOD.fullmatch(times[0].text.replace(numbers[0].text, "")):
        return
    (number,) = numbers
    if is_year(number) or (number.unit == "year" and number.value > 1500):
        number = structs.replace(number, text=str(number.value), unit="")
        takers = [one for one in fields if "year" in one.words or one.words == ["年份"]]
    else:
        takers = [one for one in fields if one.is_number and number.unit in one.units]
    if len(takers) == 1 and not takers[0].takes_list and (value := converted(number, takers[0])) is not ABSENT:
        draft.fill(takers[0], value, times[0])
        # The days may as well be an age, as when older records are deleted.
        draft.has_guess |= bool(number.unit)


def _fill_in_order(draft: Draft, run: Sequence[Entity], fields: Sequence[Field]) -> None:
    """Gives "3, 4 and 5" to `side1`, `side2` and `side3`."""
    families: dict[str, list[Field]] = {}
    for field in fields:
        stem, count = re.subn(r"(?:^|_)(?:[a-dx-z]|first|second|third)(?:_|$)|\d$|(?<=[a-z])[A-D]$", "", field.name)
        if count and field in draft.vacant and not field.takes_list:
            families.setdefault(stem, []).append(field)
    fitting = [
        family
        for family in families.values()
        if len(family) == len(run) and all(converted(*pair) is not ABSENT for pair in zip(run, family, strict=True))
    ]
    if len(fitting) == 1:
        for entity, field in zip(run, fitting[0], strict=True):
            draft.fill(field, converted(entity, field), entity)


def _place(draft: Draft, values: Sequence[Value], fields: Sequence[Field], runs: Sequence[Sequence[Entity]]) -> None:
    scores = {
        (at, field): _score(value, field)
        for at, value in enumerate(values)
        for field in fields
        if _fits(value.entities, field) and not _is_an_operand(value, field) and not _is_of_another(value, field)
    }
    # What is left over once other values are placed is no likelier for that.
    contested = {at for at, _ in scores if sum(other == at and field.required for other, field in scores) > 1}
    in_runs = {one.start for run in runs if len(run) > 1 for one in run}
    while scores:
        ranked = sorted(scores, key=scores.__getitem__, reverse=True)
        best = next((pair for pair in ranked if _is_clear(pair, scores, values[pair[0]], pair[0] in contested)), None)
        if best is None:
            return
        value, field = values[best[0]], best[1]
        items = [converted(one, field) for one in value.entities]
        first = value.entities[0]
        # One of "A and B" is only part of what the user asked for.
        if len(items) > 1 or first.start not in in_runs or value.side:
            draft.fill(field, items if field.takes_list and first.kind != "list" else items[0], *value.entities)
            draft.has_guess |= first.kind == "number" and _is_a_guess(value, field, scores[best])
        scores = {(at, other): score for (at, other), score in scores.items() if at != best[0] and other is not field}


def _is_a_guess(value: Value, field: Field, score: float) -> bool:
    return _has_stray_unit(value.entities[-1], field) or (score < _HINT and not value.side)


def _has_stray_unit(entity: Entity, field: Field) -> bool:
    """Whether nothing says that the parameter is measured in what the number is."""
    if not entity.unit or entity.unit in field.units:
        return False
    return field.cues.keys().isdisjoint(terms_of(f"{CUES[entity.unit]} {entity.text}"))


def _is_of_another(value: Value, field: Field) -> bool:
    """An invoice's identifier is not in "the invoice for order 7", "the invoice before 7" or "the last 7 invoices"."""
    if not field.is_id or field.label.search(value.before):
        return False
    if _BESIDE.search(value.before, len(value.before) - 7):
        return True
    if owner := _OWNER.search(value.before):
        return bool(terms := terms_of(owner[1] or owner[2])) and field.cues.keys().isdisjoint(terms)
    counted = terms_of(found[0]) if value.entities[0].kind == "number" and (found := _PLURAL.match(value.after)) else []
    return not field.cues.keys().isdisjoint(counted)


def _fits(entities: Sequence[Entity], field: Field) -> bool:
    if len(entities) > 1 and not field.takes_list:
        return False
    # One number is seldom all of a list of them.
    is_part = field.takes_list and len(entities) == 1 and entities[0].kind == "number" and not field.is_id
    return not is_part and all(converted(one, field) is not ABSENT for one in entities)


def _is_an_operand(value: Value, field: Field) -> bool:
    """Whether the value is only worked out from this number, as in "half of $80", "up by 2" or "I paid $80"."""
    if value.entities[0].kind != "number":
        return False
    if _CHANGE.search(value.before):
        return _CHANGES.isdisjoint(field.words)
    if _SPENT.search(value.before):
        return _PRICES.isdisjoint(field.words)
    return bool(_PART_OF.search(value.before) or _PART_AFTER.match(value.after))


def _is_clear(
    pair: tuple[int, Field], scores: dict[tuple[int, Field], float], value: Value, was_contested: bool
) -> bool:
    at, field = pair
    rivals = {
        other: score for other, score in scores.items() if other != pair and (other[0] == at or other[1] is field)
    }
    if scores[pair] >= _ENOUGH:
        return all(scores[pair] - score >= _MARGIN for score in rivals.values())
    # With nothing to announce it, a value goes only where nothing else could and something must.
    is_alone = all(
        other[0] == at and not other[1].required and score <= min(scores[pair], _HINT)
        for other, score in rivals.items()
    )
    kind = value.entities[0].kind
    is_likely = kind in ("number", "list") or (kind == "quoted" and not was_contested and not value.has_rival)
    # "The job is 'clerk'" says what the value is for, and a bare number is no answer to "in seconds".
    is_for_another = _PREDICATE.search(value.before) or (
        kind == "number" and field.units and not value.entities[0].unit
    )
    if is_for_another and scores[pair] < _HINT:
        return False
    return field.required and is_alone and is_likely and scores[pair] >= 0


def _score(value: Value, field: Field) -> float:
    entity = value.entities[-1]
    score = sum(weight * field.cues.get(term, 0) for term, weight in value.cues.items())
    if field.label.search(value.before):
        score += _LABELLED
    elif entity.kind == "number" and not entity.unit and _PART_OF_NAME.search(value.before) and not is_year(entity):
        score -= 1
    # "Under 5 hours" is an upper bound, but not on the price.
    score += 1.5 * value.side * field.side * (value.side != field.side or not _has_stray_unit(entity, field))
    score += entity.unit in field.units
    score += (1.5 + (field.required and entity.kind == "code")) * is_its_kind(entity, field)
    return score
