"""The request takes one row out of a list, as in "all except the lamp", and the call's list still has it.

It passes if the call has only rows that were named: "keep all except the lamp" is rightly a return of the lamp.
"""

from collections.abc import Iterator
from string import ascii_letters
from typing import Any

from toolmend.checks.base import PendingCall, check
from toolmend.core.finding import Finding, Kind
from toolmend.core.patterns import LazyPattern
from toolmend.core.values import value_at
from toolmend.languages import patterns, words
from toolmend.schema.toolset import Offer
from toolmend.seen import Seen
from toolmend.seen.choices import EXCLUDING, wish_fact
from toolmend.seen.references.fields import ReferenceParameter, reference_parameters
from toolmend.seen.references.resolve import named_rows
from toolmend.seen.tables import MOST_ROWS, Column, Table, latest_list, result_columns
from toolmend.text.negation import is_ruled_out, is_wanted, negates, rejections_in
from toolmend.text.pointers import ONE_REQUEST
from toolmend.text.words import Word, lowered, words_of

_IN_NAME = ascii_letters + "-_"
_LEFT_ALONE = EXCLUDING | words(lambda one: one.choices.SPARING)
_WHOLE = LazyPattern(patterns(lambda one: one.grammar.WHOLE))
_PLAIN_NAME = LazyPattern(r"\w[\w-]*(?: \w+)?")


def _lists(offer: Offer) -> list[ReferenceParameter]:
    lists = (one for one in offer.derived(reference_parameters) if "array" in offer.schema.at(one.path).types)
    return [one for one in lists if _LEFT_ALONE.isdisjoint(words_of(str(one.path[-1])))]


@check(applies=lambda offer: offer.derived(_lists))
def excepted_row(call: PendingCall, seen: Seen) -> Iterator[Finding]:
    if seen.is_straightforward or len(seen.request) > ONE_REQUEST:
        return
    # "Use pnpm instead of yarn" takes nothing out of a list, and is a reason to read `yarn.lock`.
    if not (rejections_in(seen.request) and _WHOLE.search(lowered(seen.request))):
        return
    for parameter in call.offer.derived(_lists):
        sent = value_at(call.arguments, parameter.path)
        if type(sent) is not list or not 1 < len(sent) <= MOST_ROWS:
            continue
        if not (column := latest_list(seen, parameter.takes) or _column_of(sent, seen)):
            continue
        rows = {column.rows[str(value)]: value for value in sent if str(value) in column.rows}
        if len(rows) < 2 or rows.keys() <= (named := named_rows(column, seen.conversation)).keys():
            continue
        for row, value in rows.items():
            if said := _excepted(row, named, seen.request):
                facts = (wish_fact(said, False, (), seen),)
                path, kind = parameter.path, Kind.CONTRADICTION
                yield Finding("reference_excepted", kind, path, said, sent, options=(value,), facts=facts)
                break


def _column_of(sent: list[Any], seen: Seen) -> Column | None:
    """The latest that has all these values, whatever it is called. Or else plain names are themselves the rows."""
    texts = set(map(str, sent))
    shown = (one for one in result_columns(seen, lambda *_: True) if one.is_list and one.rows.keys() >= texts)
    # In the words of a command, such as `--ignore docs` or `not slow`, a name may be there to be left out.
    if (column := next(shown, None)) or not all(_PLAIN_NAME.fullmatch(one) and not negates(one) for one in texts):
        return column
    return Column(len(seen.conversation.messages), "", Table((), [{"": one} for one in sent]), "")


def _excepted(row: int, named: dict[int, list[Word]], request: str) -> str:
    """Adjacent words that name only this row, if they are ruled out."""
    shared = {mark for other, marks in named.items() if other != row for mark in marks}
    names: list[list[Word]] = []
    for mark in named.get(row, ()):
        if not names or mark.start > names[-1][-1].end + 1:
            names.append([])
        names[-1].append(mark)
    for name in (name for name in names if not shared.issuperset(name)):
        # The "db" of "db-replica" is too short to be a mark.
        start, end = len(request[: name[0].start].rstrip(_IN_NAME)), name[-1].end
        if is_ruled_out(request, start, end) and not is_wanted(request, start, end):
            return request[start:end]
    return ""
