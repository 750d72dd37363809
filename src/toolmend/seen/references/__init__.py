"""What the words of a request point at in earlier results.

fields    the parameters that can hold a reference, and the fields of results that belong in each
lists     the order in which the user saw some rows
resolve   which row an ordinal, a name or "that one" means
"""

from collections.abc import Iterator

from toolmend.core.conversation import Conversation
from toolmend.core.finding import Fact
from toolmend.seen import Seen
from toolmend.seen.references.fields import is_name
from toolmend.seen.references.lists import rows_at
from toolmend.seen.references.resolve import Referent, areas, is_direct, latest, named_rows
from toolmend.seen.tables import Column, result_columns, whole_cells
from toolmend.text.clauses import Span
from toolmend.text.identifiers import is_identifier
from toolmend.text.pointers import LONGEST_REQUEST, Pointer, pointers_in
from toolmend.text.words import stems_of

_MOST = 5


def reference_facts(seen: Seen) -> dict[Span, Fact]:
    """What the references and names in the request stand for, by their place in it. Only what is sure is given."""
    request, found = seen.request, referents(seen)
    return {(start, end): fact for (start, end), one in found.items() for fact in one.facts(request[start:end])}


def referents(seen: Seen) -> dict[Span, Referent]:
    conversation, request = seen.conversation, seen.request
    if not conversation.complete or len(conversation.messages) < 2 or len(request) > LONGEST_REQUEST:
        return {}
    columns = [*result_columns(seen, _holds_id)] or [*result_columns(seen, _holds_name)]
    found = dict(_names(columns, conversation))
    for pointer in pointers_in(request)[:_MOST]:
        if is_direct(pointer, request) and len(meant := _meanings(pointer, columns, seen)) == 1:
            found[pointer.start, pointer.end] = meant[0]
    return {span: found[span] for span in sorted(found)[:_MOST]}


def _meanings(pointer: Pointer, columns: list[Column], seen: Seen) -> list[Referent]:
    conversation = seen.conversation
    if pointer.kind == "place":
        found = latest(conversation, areas(seen))
    elif pointer.bare or pointer.kind == "vague":
        return []
    elif pointer.rank:
        column = next((one for one in columns if one.is_list), None)
        is_about = column and _is_about(pointer, column)
        return (
            [Referent(column, row) for row in rows_at(pointer.rank, column, conversation)]
            if column and is_about
            else []
        )
    else:
        found = latest(conversation, [one for one in columns if one.at == columns[0].at and _is_about(pointer, one)])
    return list(found.referents) if found.sure else []


def _names(columns: list[Column], conversation: Conversation) -> Iterator[tuple[Span, Referent]]:
    """Where the request has the whole of a value that only one row of the latest list has."""
    if (column := next((one for one in columns if one.is_list), None)) is None:
        return
    for row, said in named_rows(column, conversation).items():
        for cell, marks in whole_cells(column.table.rows[row], said).items():
            is_own = any(column.table.marks.get(mark.text) == {row} for mark in marks)
            start, end = marks[0].start, marks[-1].end
            if is_own and cell != str(column.value(row)) and cell[0].isalpha() and 0 < end - start <= len(cell) + 1:
                yield (start, end), Referent(column, row)


def _is_about(pointer: Pointer, column: Column) -> bool:
    names = stems_of(" ".join((column.key, *column.table.parents, column.tool)))
    return not pointer.noun or pointer.noun in names


def _holds_id(tool: str, parents: tuple[str, ...], key: str) -> bool:
    """A `code` at the top of a result is its status."""
    return is_identifier(key) and (bool(parents) or key != "code")


def _holds_name(tool: str, parents: tuple[str, ...], key: str) -> bool:
    return not key or is_name(key)
