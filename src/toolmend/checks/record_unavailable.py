"""A call that buys, books or switches to something that was last seen as unavailable or sold out."""

from collections.abc import Iterator
from typing import Any

from toolmend.checks.base import PendingCall, check
from toolmend.core.finding import Finding, Kind
from toolmend.languages import words
from toolmend.schema.parameters import Parameter
from toolmend.seen import Seen
from toolmend.seen.actions import buys, is_write
from toolmend.seen.sightings import Sightings, facts_about
from toolmend.text.identifiers import Vocabulary

_AVAILABLE_FIELDS = words(lambda one: one.records.AVAILABLE_FIELDS)
_STATE_FIELDS = words(lambda one: one.records.STATE_FIELDS) | _AVAILABLE_FIELDS
_UNAVAILABLE = words(lambda one: one.records.UNAVAILABLE)
_REPLACEMENTS = Vocabulary(lambda one: one.records.REPLACEMENTS)


@check(applies=is_write, after_calls=True)
def record_unavailable(call: PendingCall, seen: Seen) -> Iterator[Finding]:
    for (path, parameter, value), record, _ in seen.derived(Sightings).subjects(call.offer, call.arguments):
        fields = record.fields
        if not parameter.derived(_is_acquired):
            continue
        field = next((key for key in fields if _says_unavailable(key.lower(), fields[key])), "")
        if facts := field and facts_about(value, field, fields[field]):
            yield Finding("record_unavailable", Kind.CONTRADICTION, path, before=value, facts=facts)


def _is_acquired(parameter: Parameter) -> bool:
    return _REPLACEMENTS.meets(parameter.stems[:1]) or buys(parameter.offer)


def _says_unavailable(field: str, value: Any) -> bool:
    if type(value) is str:
        return field in _STATE_FIELDS and value.lower().replace("_", " ") in _UNAVAILABLE
    return field in _AVAILABLE_FIELDS and value == 0
