"""Enums, vocabulary and booleans: values that the user gives by naming them."""

from collections.abc import Sequence

from toolmend.core.patterns import LazyPattern
from toolmend.languages import words
from toolmend.routing.slots import Slot
from toolmend.routing.values import Value
from toolmend.schema.layouts import Edge
from toolmend.seen.choices import Choices, Named, has_loose_negation
from toolmend.seen.flags import Flag
from toolmend.text.clauses import clause_at
from toolmend.text.direction import direction_of
from toolmend.text.negation import LACKING, negates
from toolmend.text.search import find_whole
from toolmend.text.words import any_of
from toolmend.understanding.draft import Draft, said
from toolmend.understanding.leftovers import QUESTION_MARK
from toolmend.understanding.placing import bound_of, is_labelled, side_of

_ON = words(lambda one: one.requests.ON)
_SETTING = any_of(_ON | words(lambda one: one.requests.OFF))
_LACKING = LazyPattern(LACKING)
_STATED = LazyPattern(rf"""['"]? ?{said("IS")} ?['"]?({_SETTING})(?! ?\w)""")


def fill_choices(draft: Draft) -> None:
    found = {slot: _named(draft, slot, slot.choices) for slot in draft.slots if slot.choices}
    denied = [word for named in found.values() for word in named.values() if not word.stands]
    draft.negated += [clause_at(draft.text, one.start, one.end) for one in denied]
    for slot, named in found.items():
        rivals = [(other, word) for other, theirs in found.items() if other is not slot for word in theirs.values()]
        if slot.choices and (own := {one: word for one, word in named.items() if _is_own(draft, word, slot, rivals)}):
            _fill(draft, slot, slot.choices, own)


def _named(draft: Draft, slot: Slot, choices: Choices) -> dict[Named, Value]:
    """Without those that are part of something else, and everyday words that nothing marks as the value."""
    found = {}
    for named in choices.named_in[draft.text]:
        text = draft.text[named.start : named.end]
        word = Value("word", text, named.start, list(named.values), stands=named.is_wanted is not False)
        around = next((one for one in draft.values if one.start <= named.start and named.end <= one.end), None)
        if around and around.kind != "word":
            if len(around.text) <= len(text) + 2 and around not in draft.uses:
                found[named] = around
        elif (
            choices.is_distinctive(named)
            or is_labelled(draft, word, slot)
            or (text == named.word and len(text) > 1 and text.isupper())
        ):
            found[named] = word
    return found


def _is_own(draft: Draft, word: Value, slot: Slot, rivals: Sequence[tuple[Slot, Value]]) -> bool:
    """Whether a word that other parameters also know, or know a longer form of, is for this one."""
    for other, theirs in rivals:
        if theirs.start < word.end and word.start < theirs.end:
            longer = len(word.text) - len(theirs.text)
            is_sided = slot.parameter.role is side_of(draft, word) is not other.parameter.role
            if longer < 0 or not (longer or is_sided or is_labelled(draft, word, slot)):
                return False
    return True


def _fill(draft: Draft, slot: Slot, choices: Choices, words: dict[Named, Value]) -> None:
    named = [*words]
    may_change = draft.purpose.is_write and not slot.takes_list
    if may_change and [direction_of(draft.text, one.start) for one in named] == ["from", "to"]:
        draft.accounted.append((named[0].start, named[0].end))
        words = {named[1]: words[named[1]]}
    unwanted = [value for one in words if (one.is_wanted is False) != choices.excludes for value in one.values]
    wanted = [value for one in words if (one.is_wanted is False) == choices.excludes for value in one.values]
    if choices.excludes and not wanted:
        return
    wanted = wanted or [one for one in slot.item.enum if one is not None]
    values = [value for at, value in enumerate(wanted) if value not in unwanted and value not in wanted[:at]]
    is_wide = bool(unwanted) or len(values) > 1
    # "Above warning" means other members than the one that it names.
    is_bound = any(bound_of(draft, one)[0] not in (Edge.POINT, slot.parameter.role) for one in words.values())
    if is_bound or any(_is_unclear(draft, one) for one in named) or (is_wide and has_loose_negation(named, draft.text)):
        draft.leave_open(slot, slot.item.enum, *words.values())
    elif not values or (len(values) > 1 and not slot.takes_list):
        draft.leave_open(slot, values, *words.values())
    else:
        draft.fill(slot, values if slot.takes_list else values[0], *words.values())


def _is_unclear(draft: Draft, named: Named) -> bool:
    """In "open tickets that are not urgent", the negation has something else to be about."""
    # 没发货 may mean "not yet", which leaves out the later states too.
    if _LACKING.search(draft.text, max(0, named.start - 2), named.start):
        return True
    if named.is_wanted is not None:
        return False
    opens, closes = clause_at(draft.text, named.start, named.end)
    return (opens, closes) not in draft.negated or negates(draft.text[opens : named.start])


def fill_flags(draft: Draft) -> None:
    for slot in draft.vacant:
        if not slot.parameter.node.is_boolean:
            continue
        name = " ".join(slot.parameter.words)
        start = find_whole(name, draft.lower.replace("_", " "))
        if start >= 0 and (stated := _STATED.match(draft.lower, start + len(name))):
            is_on = stated[1] in _ON
            draft.fill(slot, is_on, Value("switch", draft.text[start : stated.end()], start, is_on))
        elif wish := slot.parameter.derived(Flag).wish_in(draft.text):
            flag = Value("switch", draft.text[wish.start : wish.end], wish.start, wish.value, stands=wish.is_wanted)
            is_echoed = QUESTION_MARK.match(draft.lower, flag.end) and draft.lower[flag.end + 1 :].strip()
            if not is_echoed and not any(one.start < flag.end and flag.start < one.end for one in draft.values):
                draft.fill(slot, wish.value, flag)
