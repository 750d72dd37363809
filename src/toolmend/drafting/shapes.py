"""The rules that might hold for a tool, by their shape. The earlier of two that explain the same refusals wins."""

import keyword
from collections.abc import Collection, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from toolmend.drafting.outline import Outline
from toolmend.drafting.records import STATES, RecordKind, is_python_name, policy_name
from toolmend.drafting.survey import ArgumentPlace, Survey, noun_of
from toolmend.languages import words
from toolmend.schema.toolset import Offer
from toolmend.text.identifiers import Vocabulary, is_identifier
from toolmend.text.words import stems_of

_CLASSES = Vocabulary(lambda one: [*one.records.STATE_FIELDS, *one.records.CLASS_FIELDS])
_PRICES = Vocabulary(lambda one: one.records.PRICE_FIELDS)
_BALANCES = Vocabulary(lambda one: one.records.BALANCE_FIELDS)
_FUNDS = words(lambda one: one.records.BALANCE_FIELDS)
_CEILINGS = Vocabulary(lambda one: one.records.BALANCE_FIELDS + one.records.PAID_FIELDS)
_AMOUNTS = Vocabulary(lambda one: one.records.AMOUNT_FIELDS + one.records.TOTAL_FIELDS)
_VERIFYING = Vocabulary(lambda one: one.records.VERIFYING)


class DraftRule(NamedTuple):
    must: str
    cues: Collection[str] = ()
    """The field or state that a refusal for this reason is likely to name."""
    is_likely: bool = False
    """Whether it is worth a comment even if no call broke it."""
    is_sweeping: bool = False
    """Whether it also forbids what the logs never showed, so that it must have held more often."""
    unseen: str = "pass"


class Operand(NamedTuple):
    """A value in a rule, such as `amount`, `order(order_id).paid` or, for each line, `one.sku`."""

    text: str
    name: str
    outline: Outline
    each_of: str = ""
    """The list that `one` runs over."""
    is_optional: bool = False

    def field(self, name: str) -> "Operand":
        outline = self.outline.fields[name]
        text = f"{self.text}[{name!r}]" if keyword.iskeyword(name) or name[0] == "_" else f"{self.text}.{name}"
        return Operand(text, name, outline, self.each_of, self.is_optional or outline.count < self.outline.count)

    @property
    def fields(self) -> list["Operand"]:
        return [*map(self.field, self.outline.fields)]

    @property
    def is_figure(self) -> bool:
        return self.outline.holds(float) and not is_identifier(self.name)

    def is_named(self, vocabulary: Vocabulary) -> bool:
        """By its last word: `total_bags` is no total."""
        return vocabulary.meets(stems_of(self.name)[-1:])

    @property
    def summed(self) -> str:
        return f"sum({self.text} for one in {self.each_of})" if self.each_of else self.text


def candidates(offer: Offer, survey: Survey, kinds: dict[ArgumentPlace, list[RecordKind]]) -> Iterator[DraftRule]:
    usage = survey.usages[offer.name]
    given = {slot: term for slot, term in _arguments(usage.arguments) if survey.takes(offer, slot.parameter)}
    arguments = [*given.values()]
    records = [(kind, term) for slot in kinds for kind in kinds[slot] if (term := _record(slot, kind, given))]
    fields = [record.field(name) for kind, record in records for name in kind.fields]
    yield from _states(fields, str(offer.tool.parameters))
    yield from _limits(arguments, fields)
    yield from _members([term for slot, term in given.items() if slot in kinds or is_identifier(slot.key)], fields)
    yield from _agreements(arguments, fields)
    yield from _lengths(arguments, fields)
    yield from _payments(arguments, fields)
    for slot in kinds:
        if slot in given and not (slot.is_list or slot.field) and is_python_name(slot.key):
            yield DraftRule(f"not calls({policy_name(offer)!r}, {slot.key}={slot.key})", is_sweeping=True)
    for other in sorted(usage.came_first or ()):
        if survey.is_offered_with(offer.name, other):
            name, is_check = policy_name(survey.toolset.by_name[other]), _VERIFYING.meets(stems_of(other))
            yield DraftRule(f"succeeded({name!r})", is_likely=is_check, is_sweeping=not is_check)
    for _, record in records:
        yield DraftRule(_rule(f"{record.text} is not None", record), is_sweeping=True, unseen="retry")


def _arguments(outline: Outline) -> Iterator[tuple[ArgumentPlace, Operand]]:
    for name, one in outline.fields.items():
        term = Operand(name if is_python_name(name) else f"arguments[{name!r}]", name, one)
        yield ArgumentPlace(name), term
        if one.item:
            term = Operand("one", name, one.item, term.text)
            yield ArgumentPlace(name, True), term
        # An argument that is left out skips the rule, but a missing key of an item would break it.
        kept = [field for field in term.fields if not field.is_optional]
        yield from ((ArgumentPlace(name, bool(one.item), field.name), field) for field in kept)


def _record(slot: ArgumentPlace, kind: RecordKind, given: dict[ArgumentPlace, Operand]) -> Operand | None:
    keys = [slot, slot._replace(field=kind.day) if slot.field else ArgumentPlace(kind.day)] if kind.day else [slot]
    if any(key not in given for key in keys):
        return None
    text = f"{kind.name}({', '.join(given[key].text for key in keys)})"
    return Operand(text, kind.name, kind.outline, given[slot].each_of)


def _rule(test: str, *terms: Operand) -> str:
    """`test` for each item of a list, and only where the record has the field. Nothing if it spans two lists."""
    lists = {term.each_of for term in terms if term.each_of}
    test = " or ".join([*(f"{term.text} is None" for term in terms if term.is_optional), test])
    return test if not lists else f"all({test} for one in {lists.pop()})" if len(lists) == 1 else ""


def _cues(figure: Operand) -> Collection[str]:
    """A refusal says "balance" whatever the field is called."""
    return [figure.name, *(_FUNDS if figure.is_named(_BALANCES) else ())]


def _states(fields: Sequence[Operand], declared: str) -> Iterator[DraftRule]:
    """Only fields that sort records into classes: a name or a city may have few values too, but they are private."""
    for field in fields:
        is_class, found = field.is_named(_CLASSES), field.outline.words or ()
        shown = sorted((one for one in found if is_class or type(one) is bool or repr(one) in declared), key=str)
        for word in shown:
            if type(word) is bool:
                yield DraftRule(_rule(f"{field.text} == {not word}", field), [field.name])
            else:
                yield DraftRule(_rule(f"{field.text} != {word!r}", field), [word])
        for word in shown:
            if type(word) is str:
                is_state = field.is_named(STATES) and len(shown) > 1
                yield DraftRule(_rule(f"{field.text} == {word!r}", field), [word], is_state, is_sweeping=True)


def _limits(arguments: Sequence[Operand], fields: Sequence[Operand]) -> Iterator[DraftRule]:
    for argument in (one for one in arguments if one.is_figure):
        for field in (one for one in fields if one.is_figure):
            is_likely = argument.is_named(_AMOUNTS) and field.is_named(_CEILINGS) and not field.is_optional
            for sign in ("<=", ">=", "=="):
                rule = _rule(f"{argument.text} {sign} {field.text}", argument, field)
                is_usual = is_likely and sign == "<="
                yield DraftRule(rule, _cues(field), is_usual, is_sweeping=not is_usual)


def _members(ids: Sequence[Operand], fields: Sequence[Operand]) -> Iterator[DraftRule]:
    """An id is one that another record holds, alone or in a list."""
    for argument in ids:
        for field in fields:
            item = field.outline.item
            if field.is_optional or argument.outline.holds(list) or f"({argument.text}" in field.text:
                continue
            if item and item.fields:
                columns = [one for one in Operand("row", field.name, item).fields if not one.is_optional]
                tests = [f"in [{one.text} for row in {field.text}]" for one in columns if is_identifier(one.name)]
            elif item or field.outline.holds(dict):
                tests = [f"in {field.text}"]
            else:
                tests = [f"== {field.text}"] if is_identifier(field.name) else []
            for test in tests:
                rule = _rule(f"{argument.text} {test}", argument, field)
                yield DraftRule(rule, [noun_of(argument.name, "")], is_likely=True)


def _agreements(arguments: Sequence[Operand], fields: Sequence[Operand]) -> Iterator[DraftRule]:
    """Two records, or a record and the call, have the same currency, owner or the like."""
    terms = [one for one in arguments if one.is_named(_CLASSES)]
    terms += [one for one in fields if one.is_named(_CLASSES) or is_identifier(one.name)]
    for first, second in combinations(terms, 2):
        if first.name == second.name:
            yield DraftRule(_rule(f"{first.text} == {second.text}", first, second), [first.name], is_sweeping=True)


def _lengths(arguments: Sequence[Operand], fields: Sequence[Operand]) -> Iterator[DraftRule]:
    lists = [one for one in arguments if one.outline.holds(list) and not one.each_of]
    for first, second in combinations(lists, 2):
        is_pair = stems_of(first.name)[-2:] == stems_of(second.name)[-2:]
        yield DraftRule(f"len({first.text}) == len({second.text})", is_likely=is_pair, is_sweeping=not is_pair)
    for argument in lists:
        for field in fields:
            if field.name == argument.name and field.outline.holds(list) and not field.each_of:
                yield DraftRule(_rule(f"len({argument.text}) == len({field.text})", field), is_sweeping=True)


def _payments(arguments: Sequence[Operand], fields: Sequence[Operand]) -> Iterator[DraftRule]:
    """What is paid covers the cost, to which fees may be added. Or a balance does, less what is being replaced."""
    figures = [one for one in arguments if one.is_figure]
    lists = [one.text for one in arguments if one.outline.holds(list) and not one.each_of]
    prices = list(_prices(arguments, fields))
    for price in prices:
        counts = [one for one in figures if one.each_of == price.each_of and not one.is_named(_AMOUNTS)]
        costs = [price.summed, *(price._replace(text=f"{one.text} * {price.text}").summed for one in counts)]
        if paid := [one for one in figures if one.is_named(_AMOUNTS)]:
            costs += [f"len({one}) * {price.summed}" for one in lists if one not in (price.each_of, paid[0].each_of)]
            yield from (DraftRule(f"{paid[0].summed} >= {cost}", [price.name]) for cost in costs)
            continue
        replaced = [one.summed for one in prices if one.name == price.name and one != price]
        for field in fields:
            if field.name == price.each_of and field.outline.item:
                columns = Operand("one", field.name, field.outline.item, field.text).fields
                replaced += [one.summed for one in columns if one.is_figure and one.is_named(_PRICES)]
        for balance in (one for one in fields if one.is_figure and one.is_named(_BALANCES)):
            for cost in costs + [f"{price.summed} - {old}" for old in replaced]:
                yield DraftRule(_rule(f"{cost} <= {balance.text}", balance), _cues(balance))


def _prices(arguments: Sequence[Operand], fields: Sequence[Operand]) -> Iterator[Operand]:
    """A record's price, or the one in its table of prices that an argument picks."""
    for price in (one for one in fields if one.is_named(_PRICES) and not one.is_optional):
        if price.is_figure:
            yield price
        for choice in arguments:
            if choice.outline.words and choice.outline.words <= price.outline.fields.keys() and not choice.each_of:
                yield price._replace(text=f"{price.text}[{choice.text}]")
