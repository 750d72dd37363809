"""The request takes one row out of a list, as in "all except the lamp", and the call's list still has it.

It passes if the call has only rows that were named: "keep all except the lamp" is rightly a return of the lamp.
"""

from collections.abc import Iterator

from toolmend.checks.base import PendingCall, check
from toolmend.core.finding import Finding, Kind
from toolmend.core.values import Json, value_at
from toolmend.schema.toolset import Offer
from toolmend.seen import Seen
from toolmend.seen.choices import EXCLUDING, wish_fact
from toolmend.seen.references.fields import ReferenceParameter, is_name, reference_parameters
from toolmend.seen.references.resolve import named_rows
from toolmend.seen.tables import is_cell, is_telling, latest_list
from toolmend.text.negation import is_ruled_out, is_wanted
from toolmend.text.pointers import ONE_REQUEST
from toolmend.text.search import find_whole
from toolmend.text.words import lowered, words_of


def _lists(offer: Offer) -> list[ReferenceParameter]:
    identifying = (one for one in offer.derived(reference_parameters) if one.identifies)
    lists = (one for one in identifying if "array" in offer.schema.at(one.path).types)
    return [one for one in lists if EXCLUDING.isdisjoint(words_of(str(one.path[-1])))]


@check(applies=lambda offer: offer.derived(_lists), after_calls=True)
def excepted_row(call: PendingCall, seen: Seen) -> Iterator[Finding]:
    if seen.is_straightforward or len(seen.request) > ONE_REQUEST:
        return
    for parameter in call.offer.derived(_lists):
        sent = value_at(call.arguments, parameter.path)
        if type(sent) is not list or not (column := latest_list(seen, parameter.takes)):
            continue
        rows = {column.rows[str(value)]: value for value in sent if str(value) in column.rows}
        if len(rows) < 2 or rows.keys() <= named_rows(column, seen.conversation).keys():
            continue
        for row, value in rows.items():
            if said := _excepted(column.table.rows[row], seen.request):
                facts = (wish_fact(said, False, (), seen),)
                path, kind = parameter.path, Kind.CONTRADICTION
                yield Finding("reference_excepted", kind, path, said, sent, options=(value,), facts=facts)
                break


def _excepted(row: Json, request: str) -> str:
    """The row's id or name, as the user wrote it, if it is ruled out."""
    for name in (lowered(str(cell)) for key, cell in row.items() if is_cell(cell) and is_name(key)):
        start = find_whole(name, lowered(request)) if is_telling(name) else -1
        end = start + len(name)
        if start >= 0 and is_ruled_out(request, start, end) and not is_wanted(request, start, end):
            return request[start:end]
    return ""
