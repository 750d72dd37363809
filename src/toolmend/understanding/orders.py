"""Whether a message plainly orders a write, so that nobody need be asked whether to go ahead."""

from toolmend.core.patterns import LazyPattern
from toolmend.routing.actions import POLITE, Action
from toolmend.routing.values import Value
from toolmend.schema.layouts import Edge
from toolmend.text.direction import direction_of
from toolmend.text.words import stems, stems_of
from toolmend.understanding.draft import Draft, said
from toolmend.understanding.leftovers import COURTESY, QUESTION_MARK, Leftovers
from toolmend.understanding.placing import DESCRIBING_BEFORE

_BECOMES = LazyPattern(rf"{said('BECOMES')}\s*\Z")
_DESCRIBING_AFTER = LazyPattern(said("DESCRIBING_AFTER"))
_NEW_THING = LazyPattern(said("NEW_THING"))


def is_plain_order(draft: Draft, *, is_settled: bool) -> bool:
    """`is_settled` says that the user has chosen this tool, so neither its verb nor the words before that count."""
    if any(_may_describe(draft, value) for value in draft.uses):
        return False
    leftovers, text = Leftovers(draft), draft.lower
    if is_settled:
        verb = min((text.index(verb) for verb in draft.purpose.verbs if verb in text), default=0)
        return all(end <= min([verb, *(one.start for one in draft.values)]) for _, end in leftovers.spans)
    if leftovers.spans or (QUESTION_MARK.search(text) and not POLITE.search(text)):
        return False
    order = COURTESY.sub(" ", text).strip(" ,")
    # All the words of "send an email" are those of `send_invoice(email)`.
    if (thing := _NEW_THING.match(order)) and stems([thing[1]])[0] in _only_parameters(draft):
        return False
    return leftovers.has_short_verb or draft.purpose.is_ordered_in(order)


def _only_parameters(draft: Draft) -> set[str]:
    return {stem for one in draft.slots for stem in one.parameter.stems}.difference(stems_of(draft.offer.tool.name))


def _may_describe(draft: Draft, value: Value) -> bool:
    """In "refund the $80 order" and "move M-4 on Monday" the value says which one, and not how much or where to."""
    slots, direction = draft.uses[value], direction_of(draft.text, value.start)
    if not slots or value.kind == "switch":
        return False
    if direction == "from" and not any(one.parameter.role is Edge.START for one in draft.slots):
        return True
    if slots[0].is_id or value.kind == "code":
        return direction == "at" and not slots[0].is_id
    if not any(one.is_id for one in draft.filled):
        return False
    if draft.purpose.action is Action.CHANGE:
        return not draft.before(_BECOMES, value)
    is_attribute = draft.before(DESCRIBING_BEFORE, value) or _DESCRIBING_AFTER.match(draft.lower, value.end)
    return bool(is_attribute) and value.kind == "number"
