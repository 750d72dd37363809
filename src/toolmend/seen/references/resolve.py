"""Which row some words of a request mean: an ordinal, words that only one row has, or "that one"."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import islice
from typing import Any

from msgspec import Struct

from toolmend.core.conversation import Conversation
from toolmend.core.finding import Fact, Finding, Kind
from toolmend.core.patterns import LazyPattern
from toolmend.core.values import Path
from toolmend.languages import patterns, words
from toolmend.seen import Seen
from toolmend.seen.references.fields import ReferenceParameter, is_area
from toolmend.seen.references.lists import SORTING, listing_of, rows_at
from toolmend.seen.tables import (
    LONGEST_TEXT,
    Column,
    argument_columns,
    is_telling,
    marks_in,
    placed_marks,
    result_columns,
)
from toolmend.text.clauses import clauses
from toolmend.text.identifiers import CODE
from toolmend.text.negation import LEADING, is_wanted, negates
from toolmend.text.pointers import LONGEST_REQUEST, VERB_BEFORE, Pointer, pointers_in
from toolmend.text.quoting import as_json
from toolmend.text.search import stands_in
from toolmend.text.words import Word, lowered, terms_of

_RELATIVE = LazyPattern(patterns(lambda one: one.references.RELATIVE))
_RELATIVE_BEFORE = LazyPattern(patterns(lambda one: one.references.RELATIVE_BEFORE) + rf"{LEADING}\Z")
_RELATIVE_AFTER = LazyPattern(patterns(lambda one: one.references.RELATIVE_AFTER))
_ASSENT = words(lambda one: one.references.ASSENT)
_PROPER_NAME = LazyPattern(r"(?<=[a-z,] )[A-Z][a-z]+(?<!day)\b")
_PLAIN_VALUE = LazyPattern(r"(?=.{1,40}\Z)[\w#@&'./:+-]+(?:,? [\w#&'.-]+){0,3}")
_PLAIN_KEY = LazyPattern(r"\w{1,30}")
_MOST_COLUMNS, _MOST_CANDIDATES, _NEAR = 12, 50, 40


class Referent(Struct, frozen=True):
    """A value that was seen, as the meaning of some words."""

    column: Column
    row: int

    @property
    def value(self) -> Any:
        return self.column.value(self.row)

    def facts(self, said: str) -> tuple[Fact, ...]:
        """A note has more authority than a result, so only what is too short and plain to be an order goes in."""
        if not _PLAIN_VALUE.fullmatch(str(self.value)):
            return ()
        key, value = self.column.key or "".join(self.column.table.parents[-1:]), as_json(self.value)
        return (Fact(said, f"{key} {value}" if _PLAIN_KEY.fullmatch(key) else value),)

    def contradiction(self, path: Path, said: str, sent: Any, right: Any) -> Finding:
        """The finding for a call that has `sent` where the user's words mean this, which it would take as `right`."""
        facts = self.facts(said)
        return Finding("reference_other_row", Kind.CONTRADICTION, path, said, sent, options=(right,), facts=facts)


class Candidates(Struct, frozen=True):
    referents: Sequence[Referent] = ()
    sure: bool = False
    """False if the user may mean something that is not among them."""


def resolve(pointer: Pointer, parameter: ReferenceParameter, seen: Seen) -> Candidates:
    """What a pointer may stand for in a parameter."""
    conversation = seen.conversation
    results = list(islice(result_columns(seen, parameter.takes), _MOST_COLUMNS))
    if pointer.kind == "place" and parameter.is_place:
        found = latest(conversation, [*areas(seen), *results])
        is_alike = is_area(str(parameter.path[-1])) or all(one.column in results for one in found.referents)
        return Candidates(found.referents, found.sure and is_alike)
    fits = parameter.could_mean(pointer) and pointer.kind != "vague"
    said = [one for one in pointers_in(conversation.request) if one.rank and pointer.rank in (0, one.rank)]
    if len(said) == 1 and (column := next((one for one in results if one.is_list), None)):
        rows = rows_at(said[0].rank, column, conversation)
        is_sure = fits and len(rows) == 1 and is_direct(said[0], conversation.request)
        return Candidates([Referent(column, row) for row in rows or column.rows.values()], is_sure)
    found = latest(conversation, [*results, *argument_columns(seen, parameter.takes)])
    return Candidates(found.referents, found.sure and fits and not pointer.rank)


def areas(seen: Seen) -> Iterable[Column]:
    return argument_columns(seen, lambda tool, parents, key: is_area(key))


def latest(conversation: Conversation, columns: Iterable[Column]) -> Candidates:
    """What "that one" is: whichever of the columns' values were spoken of last."""
    columns = sorted(columns, key=lambda column: -column.at)[:_MOST_COLUMNS]
    messages, is_fresh = conversation.messages, True
    for at in reversed(range(columns[0].at, len(messages)) if columns else ()):
        message = messages[at]
        if at == columns[0].at:
            # The results of parallel calls are seen together.
            together = [one for one in columns if all(each.role == "tool" for each in messages[one.at : at])]
            found = [Referent(one, row) for one in together for row in islice(one.rows.values(), _MOST_CANDIDATES)]
        elif message.role in ("user", "assistant"):
            found = [Referent(one, row) for one in columns for row in _rows_spoken_of(one, message.text)]
            is_fresh &= message.role == "assistant" or not (message.opaque or _brings_more(message.text, columns))
        else:
            continue
        if found:
            return Candidates([*{str(one.value): one for one in found}.values()], is_fresh)
    return Candidates()


def named_rows(column: Column, conversation: Conversation, ignored: Collection[str] = ()) -> dict[int, list[Word]]:
    """The rows that the request has words of, each with those words. The assistant's line for a row counts too."""
    request, table = conversation.request, column.table
    listed = defaultdict(set)
    lines = listing_of(column, conversation).lines
    for row, line in lines:
        for word in marks_in(line):
            listed[word].add(row)
    found, text = defaultdict(list), lowered(request)
    for mark in placed_marks(request):
        if mark.text not in table.marks and mark.text not in listed:
            continue
        is_marked_id = mark.text in column.rows and text[mark.start - 1 : mark.start] == "#"
        is_idle = mark.text in ignored or mark.text in _ASSENT or VERB_BEFORE.match(text, mark.end)
        if (is_telling(mark.text) or is_marked_id) and not is_idle:
            shown = listed[mark.text] if len(listed[mark.text]) < len(lines) else ()
            for row in table.marks.get(mark.text) or shown:
                found[row].append(mark)
    return found


def is_direct(pointer: Pointer, request: str) -> bool:
    """Whether a pointer names its row outright, with no condition, and is not a landmark for another."""
    is_word = pointer.bare and pointer.words.isalpha() and bool(pointer.rank)
    if pointer.narrowed or (is_word and len(terms_of(request)) > 1):
        return False
    return not is_landmark(request, pointer.start, pointer.end) and bool(is_wanted(request, pointer.start, pointer.end))


def is_landmark(request: str, start: int, end: int) -> bool:
    """Whether the request may reach other rows from the one that `request[start:end]` names."""
    text = lowered(request)
    before, after = text[:start], text[end:]
    is_beside = _RELATIVE_BEFORE.search(before[-_NEAR:]) or _RELATIVE_AFTER.match(after)
    return bool(is_beside or _RELATIVE.search(f"{before} {after}") or SORTING.search(f"{before} {after}"))


def statements(text: str) -> list[tuple[int, int]]:
    """The clauses that do more than agree or thank."""
    parts = ((start, end, lowered(text[start:end])) for start, end in clauses(text))
    return [(start, end) for start, end, part in parts if part not in _ASSENT and terms_of(part)]


def agrees(request: str) -> bool:
    return any(lowered(request[start:end]).split()[0] in _ASSENT for start, end in clauses(request)[:1])


def _rows_spoken_of(column: Column, text: str) -> list[int]:
    text = lowered(text[:LONGEST_TEXT])
    values = islice(column.rows.items(), _MOST_CANDIDATES)
    said = [row for value, row in values if is_telling(value) and stands_in(value.lower(), text)]
    return said or [row for row in column.table.rows_in(text) if column.is_list]


def _brings_more(text: str, columns: Sequence[Column]) -> bool:
    """Whether a user's message does more than point at, or name, what is known."""
    if len(text) > LONGEST_REQUEST:
        return True
    if not (said := statements(text)):
        return negates(text)
    pointers = pointers_in(text)
    if len(said) > 1 or negates(text) or not all(is_direct(one, text) for one in pointers):
        return True
    new = (*CODE.findall(text), *_PROPER_NAME.findall(text))
    is_known = any(_rows_spoken_of(one, text) for one in columns)
    return not (pointers or is_known) or not all(any(_rows_spoken_of(one, name) for one in columns) for name in new)
