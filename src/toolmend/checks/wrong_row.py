"""The request singles out one row of a result, and the call carries another row's value.

After a list of orders, the user says "cancel the second one", "cancel SO-17" or "cancel the red backpack", and the call
has the id of a different order, or the position "2". The value is never replaced, since the user may mean more than
their words show.
"""

from collections.abc import Iterator
from typing import NamedTuple

from toolmend.checks.base import PendingCall, Stage, check
from toolmend.core.finding import Finding, Kind
from toolmend.core.policy import Effect
from toolmend.core.values import leaves, value_at
from toolmend.schema.toolset import Offer
from toolmend.seen import Seen
from toolmend.seen.references.fields import ReferenceParameter, reference_parameters
from toolmend.seen.references.lists import listing_of, rows_at
from toolmend.seen.references.resolve import Referent, agrees, is_direct, is_landmark, named_rows, statements
from toolmend.seen.tables import Column, marks_in, result_columns, whole_cells
from toolmend.text.pointers import LONGEST_REQUEST, Pointer, pointers_in
from toolmend.text.search import find_whole
from toolmend.text.wishes import is_wanted
from toolmend.text.words import Word, lowered, terms_of, words_of


class Pick(NamedTuple):
    """A row, and where the words for it are in the request."""

    row: int
    start: int
    end: int


_LONGEST_DESCRIPTION = 48
"""Words that are further apart than this do not describe one row."""


def _identifying(offer: Offer) -> list[ReferenceParameter]:
    return [one for one in offer.derived(reference_parameters) if one.identifies]


@check(Stage.RESOLVE, applies=lambda offer: offer.derived(_identifying), after_calls=True)
def wrong_row(call: PendingCall, seen: Seen) -> Iterator[Finding]:
    if not seen.conversation.complete or len(seen.request) > LONGEST_REQUEST:
        return
    for parameter in call.offer.derived(_identifying):
        path, sent = parameter.path, value_at(call.arguments, parameter.path)
        if type(sent) is list and len(sent) == 1:
            path, sent = (*path, 0), sent[0]
        if type(sent) not in (str, int) or path[0] in seen.context:
            continue
        column = next((one for one in result_columns(seen.conversation, parameter.takes) if one.is_list), None)
        if column and (pick := _other_pick(str(sent), parameter, column, call, seen)):
            right, said = parameter.typed(column.value(pick.row)), seen.request[pick.start : pick.end]
            if parameter.node.accepts(right) and not _is_dealt_with(str(sent), str(right), column, call, seen):
                facts = Referent(column, pick.row).facts(said)
                yield Finding(
                    "reference_other_row", Kind.CONTRADICTION, path, said, sent, options=(right,), facts=facts
                )


def _other_pick(sent: str, parameter: ReferenceParameter, column: Column, call: PendingCall, seen: Seen) -> Pick | None:
    """The row that the user picked, if nothing in the request speaks for the one that was sent."""
    request, taken = seen.request, column.rows.get(sent)
    ordinals = [one for one in pointers_in(request) if one.rank and parameter.could_mean(one)]
    if len(ordinals) > 1 or (ordinals and ordinals[0].bare and _has_short_ids(column)):
        return None
    if taken is None:
        is_position = ordinals and sent in (str(ordinals[0].rank), str(ordinals[0].rank - 1))
        return _counted(ordinals[0], None, column, seen) if is_position else None
    at = find_whole(sent.lower(), lowered(request))
    if (
        at >= 0
        and not any(one.start <= at < one.end for one in ordinals)
        and is_wanted(request, at, at + len(sent)) is not False
    ):
        return None
    named = named_rows(column, seen.conversation, ignored := _own_words(call, sent))
    wishes = _wishes(set().union(*named.values()), request)
    own = [mark for mark in named.pop(taken, ()) if wishes[mark] is not False]
    if ordinals:
        pick = _counted(ordinals[0], taken, column, seen) if not own and is_direct(ordinals[0], request) else None
    else:
        wanted = {row: [mark for mark in marks if wishes[mark]] for row, marks in named.items()}
        pick = _typed(wanted, own, column) or _described(wanted, own, column, request, ignored)
    if pick is None or is_landmark(request, pick.start, pick.end):
        return None
    is_beside_the_point = _is_an_aside(pick, call, seen) or _answers(taken, pick, column, seen)
    return None if is_beside_the_point and seen.policy.caution != "careful" else pick


def _wishes(marks: set[Word], request: str) -> dict[Word, bool | None]:
    """Whether each is wanted. "Not the red backpack" rules out both of its words."""
    wishes, ruled_out_until = {}, -2
    for mark in sorted(marks, key=lambda mark: mark.start):
        wishes[mark] = mark.start > ruled_out_until + 1 and is_wanted(request, mark.start, mark.end)
        ruled_out_until = mark.end if wishes[mark] is False else ruled_out_until
    return wishes


def _counted(ordinal: Pointer, taken: int | None, column: Column, seen: Seen) -> Pick | None:
    rows = rows_at(ordinal.rank, column, seen.conversation)
    return Pick(rows[0], ordinal.start, ordinal.end) if rows and taken not in rows else None


def _typed(wanted: dict[int, list[Word]], own: list[Word], column: Column) -> Pick | None:
    """The one row whose id is in the request. It outweighs a figure of another row, but not a name."""
    ids = {
        row: one
        for row, marks in wanted.items()
        for one in marks
        if one.text == str(column.value(row)).lower().lstrip("#")
    }
    picks = [Pick(row, mark.start, mark.end) for row, mark in ids.items()]
    return picks[0] if len(picks) == 1 and not any(mark.text.isalpha() for mark in own) else None


def _described(
    wanted: dict[int, list[Word]], own: list[Word], column: Column, request: str, ignored: set[str]
) -> Pick | None:
    """The one row that has every word of the request that any row has."""
    said = set(own).union(*wanted.values())
    rows = [row for row, marks in wanted.items() if len(marks) == len(said) > len(own)]
    if len(rows) != 1:
        return None
    marks = wanted[rows[0]]
    pick = Pick(rows[0], marks[0].start, marks[-1].end)
    # A mere part of a value may belong to another name, as "card" does in "my gift card".
    is_part = not whole_cells(column.table.rows[pick.row], marks)
    is_joined = any(
        one.end + 1 == pick.start and request[one.end] == " " and one.text.isascii() and one.text not in ignored
        for one in marks_in(request)
    )
    return (
        None if (is_part and (is_joined or agrees(request))) or pick.end - pick.start > _LONGEST_DESCRIPTION else pick
    )


def _own_words(call: PendingCall, sent: str) -> set[str]:
    """Those that the tool and the other arguments account for: the 399 of "refund 399" does not pick a row."""
    others = (str(value) for _, value in leaves(call.arguments) if str(value) != sent)
    text = " ".join([*words_of(call.name), call.offer.description[:200], *others])
    return {mark.text for mark in marks_in(text)}


def _is_an_aside(pick: Pick, call: PendingCall, seen: Seen) -> bool:
    """Whether the row is the subject of a remark before the real request: "the lamp is fine, return the chair"."""
    request, said, (_, start, end) = seen.request, statements(seen.request), pick
    if not any(opens <= start < closes and not terms_of(request[opens:start]) for opens, closes in said[:-1]):
        return False
    opens, closes = said[-1]
    known = terms_of(f"{call.name} {call.offer.description} {call.arguments}")
    points_back = any(one.start >= end and one.kind == "one" for one in pointers_in(request))
    return not points_back and set(terms_of(request[opens:closes])).isdisjoint(known)


def _answers(taken: int, pick: Pick, column: Column, seen: Seen) -> bool:
    """Whether the assistant has just proposed the row that was sent, and the user agrees or speaks of "it"."""
    reply = seen.conversation.messages[max(0, seen.conversation.turn_start - 1)].text
    proposed = column.table.rows_in(reply)
    if agrees(seen.request) and (proposed or "?" in reply or "？" in reply):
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


def _has_short_ids(column: Column) -> bool:
    """Then "number 2" may be an id."""
    return any(len(value) <= 3 and value.lstrip("#").isdigit() for value in column.rows)
