"""The request singles out one row of a result, and the call carries another row's value.

After a list of orders, the user says "cancel the second one", "cancel SO-17" or "cancel the red backpack", and the call
has the id of a different order, or the position "2". The value is never replaced, since the user may mean more than
their words show.
"""

from collections.abc import Iterator
from itertools import islice

from toolmend.checks.base import PendingCall, Stage, check
from toolmend.core.finding import Finding
from toolmend.core.patterns import LazyPattern
from toolmend.core.policy import Effect
from toolmend.core.values import leaves, value_at
from toolmend.languages import patterns
from toolmend.schema.toolset import Offer
from toolmend.seen import Seen
from toolmend.seen.references.fields import ReferenceParameter, reference_parameters
from toolmend.seen.references.lists import asks, listing_of
from toolmend.seen.references.picks import Pick, counted, other_pick
from toolmend.seen.references.resolve import Referent, agrees, statements
from toolmend.seen.tables import Column, latest_list, marks_in
from toolmend.text.negation import is_wanted
from toolmend.text.pointers import LONGEST_REQUEST, ONE_REQUEST, pointers_in
from toolmend.text.search import find_whole
from toolmend.text.words import lowered, terms_of, words_of

_DETERMINER = LazyPattern(patterns(lambda one: one.references.DETERMINER))
_OPENING, _MOST_VALUES = 200, 50


def _identifying(offer: Offer) -> list[ReferenceParameter]:
    return [one for one in offer.derived(reference_parameters) if one.identifies]


@check(Stage.RESOLVE, applies=lambda offer: offer.derived(_identifying), after_calls=True)
def wrong_row(call: PendingCall, seen: Seen) -> Iterator[Finding]:
    longest = LONGEST_REQUEST if seen.policy.caution == "careful" else ONE_REQUEST
    if not seen.conversation.complete or len(seen.request) > longest:
        return
    for parameter in call.offer.derived(_identifying):
        path, sent = parameter.path, value_at(call.arguments, parameter.path)
        if type(sent) is list and len(sent) == 1:
            path, sent = (*path, 0), sent[0]
        if type(sent) not in (str, int) or path[0] in seen.context:
            continue
        column = latest_list(seen, parameter.takes) or _list_with(str(sent), seen)
        if column and (pick := _pick_against(str(sent), parameter, column, call, seen)):
            right, said = parameter.typed(column.value(pick.row)), seen.request[pick.start : pick.end]
            if parameter.node.accepts(right) and not _is_dealt_with(str(sent), str(right), column, call, seen):
                yield Referent(column, pick.row).contradiction(path, said, sent, right)


def _list_with(sent: str, seen: Seen) -> Column | None:
    """The latest list of ids, whatever they are called, if it has this code: an `attendee_id` is a person's `id`."""
    column = None if sent.isdigit() else latest_list(seen, lambda tool, parents, key: key == "id")
    return column if column and sent in column.rows else None


def _pick_against(
    sent: str, parameter: ReferenceParameter, column: Column, call: PendingCall, seen: Seen
) -> Pick | None:
    request, taken = seen.request, column.rows.get(sent)
    if taken is None and not sent.lstrip("-").isdigit():
        return None  # It is neither a row nor a position.
    ordinal, *more = [one for one in pointers_in(request) if one.rank and parameter.could_mean(one)] or (None,)
    # Where ids are small numbers, "number 2" may be one.
    if more or (ordinal and ordinal.bare and any(len(one) <= 3 and one.lstrip("#").isdigit() for one in column.rows)):
        return None
    if taken is None:
        is_position = ordinal and sent in (str(ordinal.rank), str(ordinal.rank - 1))
        return counted(ordinal, None, column, seen.conversation) if ordinal and is_position else None
    at = find_whole(sent.lower(), lowered(request))
    is_typed = at >= 0 and not (ordinal and ordinal.start <= at < ordinal.end)
    if is_typed and is_wanted(request, at, at + len(sent)) is not False:
        return None
    pick = other_pick(taken, ordinal, column, seen.conversation, _own_words(call, sent))
    if pick is None or seen.policy.caution == "careful":
        return pick
    return None if _is_an_aside(pick, request) or _answers(taken, pick, column, seen) else pick


def _own_words(call: PendingCall, sent: str) -> set[str]:
    """Those that the tool and the other arguments account for: the 399 of "refund 399" does not pick a row."""
    others = (str(value) for _, value in leaves(call.arguments) if str(value) != sent)
    return call.offer.derived(_tool_words).union(*(marks_in(text[:_OPENING]) for text in islice(others, _MOST_VALUES)))


def _tool_words(offer: Offer) -> set[str]:
    return {*marks_in(" ".join(words_of(offer.name))[:_OPENING]), *marks_in(offer.description[:_OPENING])}


def _is_an_aside(pick: Pick, request: str) -> bool:
    """Whether the row is the subject of a remark before the real request: "the lamp is fine, return the chair"."""
    said, (_, start, end) = statements(request), pick
    if not any(opens <= start < closes and not terms_of(request[opens:start]) for opens, closes in said[:-1]):
        return False
    opens, closes = said[-1]
    points_back = any(one.start >= end and one.kind == "one" for one in pointers_in(request))
    return not points_back and bool(_DETERMINER.search(lowered(request), opens, closes))


def _answers(taken: int, pick: Pick, column: Column, seen: Seen) -> bool:
    """Whether the assistant has just proposed the row that was sent, and the user agrees or speaks of "it"."""
    reply = seen.conversation.messages[max(0, seen.conversation.turn_start - 1)].text
    proposed = column.table.rows_in(reply)
    if agrees(seen.request) and (proposed or asks(reply)):
        is_plain_list = listing_of(column, seen.conversation).orders and len(set(proposed)) == len(column.rows)
        return pick.row not in proposed or (taken in proposed and not is_plain_list)
    apart = (one for one in pointers_in(seen.request) if one.end < pick.start or one.start > pick.end + 1)
    return set(proposed) == {taken} and any(one.kind == "one" for one in apart)


def _is_dealt_with(sent: str, right: str, column: Column, call: PendingCall, seen: Seen) -> bool:
    """Whether this turn has a call for the user's row too, or a later result has led the model to the other."""
    # Looking the right row up does not excuse writing to another.
    is_read = call.effect is Effect.READ
    current = [one for one in seen.calls if one.is_current]
    peers = [one.arguments for one in current if is_read or one.offer is call.offer]
    peers += [one.arguments for one in seen.proposals if is_read or seen.toolset.by_name.get(one.name) is call.offer]
    is_led = sent in column.rows and any(one.answered_at > column.at and sent in one.result for one in current)
    return is_led or any(str(value) == right for arguments in peers for _, value in leaves(arguments))
