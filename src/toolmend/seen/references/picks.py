"""The one row that a request singles out: by an ordinal, by its id, or by words that no other row has."""

from collections.abc import Collection
from typing import NamedTuple

from toolmend.core.conversation import Conversation
from toolmend.core.patterns import LazyPattern
from toolmend.languages import patterns
from toolmend.seen.references.lists import rows_at
from toolmend.seen.references.resolve import agrees, is_direct, is_landmark, named_rows
from toolmend.seen.tables import Column, placed_marks, whole_cells
from toolmend.text.clauses import clause_at
from toolmend.text.negation import is_negated, is_wanted
from toolmend.text.pointers import Pointer
from toolmend.text.words import Word, lowered

_GIVING_UP = LazyPattern(patterns(lambda one: one.references.GIVING_UP))
_LONGEST_DESCRIPTION = 48
"""Words that are further apart than this do not describe one row."""


class Pick(NamedTuple):
    """A row, and where the words for it are in the request."""

    row: int
    start: int
    end: int


def counted(ordinal: Pointer, taken: int | None, column: Column, conversation: Conversation) -> Pick | None:
    """The row that an ordinal means, unless it may mean `taken`."""
    rows = rows_at(ordinal.rank, column, conversation)
    return Pick(rows[0], ordinal.start, ordinal.end) if rows and taken not in rows else None


def other_pick(
    taken: int, ordinal: Pointer | None, column: Column, conversation: Conversation, ignored: Collection[str]
) -> Pick | None:
    """The row that the user picked, if it is not `taken` and nothing in the request speaks for that."""
    request, named = conversation.request, named_rows(column, conversation, ignored)
    if not ordinal and named.keys() <= {taken}:
        return None
    marks = {mark for said in named.values() for mark in said if not _is_given_up(mark, request)}
    ruled_out = _ruled_out(marks, request)
    own = [mark for mark in named.pop(taken, ()) if mark not in ruled_out]
    if ordinal:
        pick = None if own else counted(ordinal, taken, column, conversation)
        return pick if pick and is_direct(ordinal, request) else None
    ruled_out |= {mark for mark in marks if is_negated(request, mark.start, mark.end)}
    wanted = {row: [mark for mark in said if mark not in ruled_out] for row, said in named.items()}
    pick = _typed(wanted, own, column) or _described(wanted, own, column, request, ignored)
    return None if pick is None or is_landmark(request, pick.start, pick.end) else pick


def _is_given_up(mark: Word, request: str) -> bool:
    return bool(_GIVING_UP.search(lowered(request[slice(*clause_at(request, mark.start, mark.end))])))


def _ruled_out(marks: set[Word], request: str) -> set[Word]:
    """Both words of "not the red backpack" are, although only one is beside the negation."""
    found: list[Word] = []
    for mark in sorted(marks, key=lambda mark: mark.start):
        if (found and mark.start <= found[-1].end + 1) or is_wanted(request, mark.start, mark.end) is False:
            found.append(mark)
    return set(found)


def _typed(wanted: dict[int, list[Word]], own: list[Word], column: Column) -> Pick | None:
    """The one row whose id is in the request. It outweighs a figure of another row, but not a name."""
    ids = {row: str(column.value(row)).lower().lstrip("#") for row in wanted}
    picks = {row: Pick(row, mark.start, mark.end) for row in wanted for mark in wanted[row] if mark.text == ids[row]}
    return picks.popitem()[1] if len(picks) == 1 and not any(mark.text.isalpha() for mark in own) else None


def _described(
    wanted: dict[int, list[Word]], own: list[Word], column: Column, request: str, ignored: Collection[str]
) -> Pick | None:
    """The one row that has every word of the request that any row has."""
    said = set(own).union(*wanted.values())
    rows = [row for row, marks in wanted.items() if len(marks) == len(said) > len(own)]
    if len(rows) != 1:
        return None
    marks = wanted[rows[0]]
    pick = Pick(rows[0], marks[0].start, marks[-1].end)
    if pick.end - pick.start > _LONGEST_DESCRIPTION:
        return None
    # A mere part of a value may belong to another name, as "card" does in "my gift card", or repeat what was offered.
    before = (one.text for one in placed_marks(request) if request[one.end : pick.start] == " ")
    is_weak = any(word.isascii() and word not in ignored for word in before) or agrees(request)
    is_proper = request[pick.start].isupper()
    return None if is_weak and not is_proper and not whole_cells(column.table.rows[pick.row], marks) else pick
