"""The references in a message, resolved before any tool is chosen. Only what is sure is given."""

import re
from typing import Any

from msgspec import Struct

from toolmend.core.conversation import Conversation
from toolmend.core.finding import Fact
from toolmend.meaning.identifiers import stems
from toolmend.meaning.references.cues import points_elsewhere
from toolmend.meaning.references.focus import Candidate, focus
from toolmend.meaning.references.history import Column, History
from toolmend.meaning.references.ordinals import listing_before
from toolmend.meaning.references.phrases import PHRASES, Phrase
from toolmend.meaning.references.slots import ANY_THING, is_destination, is_id, is_name
from toolmend.text.quoting import as_json

_MOST = 5
# A note has more authority than a result, so only what is too short and plain to be an instruction goes in.
_PLAIN_VALUE = re.compile(r"(?=.{1,40}\Z)[\w#@&'./:+-]+(?:,? [\w#&'.-]+){0,3}")
_PLAIN_KEY = re.compile(r"\w{1,30}")


def facts_of(words: str, key: str, value: Any) -> tuple[Fact, ...]:
    if not _PLAIN_VALUE.fullmatch(str(value)):
        return ()
    return (Fact(words, f"{key} {as_json(value)}" if _PLAIN_KEY.fullmatch(key) else as_json(value)),)


class Referent(Struct, frozen=True):
    phrase: Phrase
    key: str
    value: Any


def referents(conversation: Conversation) -> list[Referent]:
    """What the phrases of the latest user message stand for."""
    if not conversation.complete or len(conversation.messages) < 2:
        return []  # There is nothing in sight to point at.
    request, history = conversation.request, History(conversation)
    found = []
    for phrase in PHRASES[request][:_MOST]:
        if candidate := _candidate(phrase, request, history):
            column = candidate.column
            found.append(Referent(phrase, column.key or "".join(column.table.parents[-1:]), candidate.value))
    return found


def _candidate(phrase: Phrase, request: str, history: History) -> Candidate | None:
    if phrase.kind == "place" and not phrase.narrowed:
        columns = [*history.arguments(is_destination)]
    elif phrase.kind in ("vague", "place") or phrase.bare or points_elsewhere(request, phrase):
        return None
    elif phrase.kind == "ordinal":
        listing = listing_before(history, _holds_id) or listing_before(history, _holds_name)
        if not listing or not listing.sure or (row := listing.row(phrase.rank)) is None:
            return None
        column = listing.column
        return Candidate(column.table.rows[row][column.key], column) if _is_about(phrase, column) else None
    else:
        # "That one" could be any of the things in a row; only a noun or a row with one id tells which.
        columns = [*history.results(_holds_id)] or [*history.results(_holds_name)]
        columns = [one for one in columns if one.at == columns[0].at and _is_about(phrase, one)]
    latest = focus(history, columns)
    return latest.candidates[0] if latest.sure and len(latest.candidates) == 1 else None


def _is_about(phrase: Phrase, column: Column) -> bool:
    words = stems(" ".join((column.key, *column.table.parents, column.tool)))
    return not phrase.noun or phrase.noun in ANY_THING or stems(phrase.noun)[0] in words


def _holds_id(tool: str, parents: tuple[str, ...], key: str) -> bool:
    return is_id(key) and (bool(parents) or key != "code")


def _holds_name(tool: str, parents: tuple[str, ...], key: str) -> bool:
    return not key or is_name(key)
