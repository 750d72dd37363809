"""A record in a state that the tool's name or description rules out.

`cancel_pending_order` on an order that was last seen as delivered, or `close_ticket` on one that is closed already.
States are compared by the stage of a record's life that they stand for, so that "open" does not contradict "pending".
"""

import re
from collections.abc import Iterator

from toolmend.checks.base import PendingCall, check
from toolmend.core.finding import Finding, Kind
from toolmend.core.patterns import LazyPattern
from toolmend.languages import LANGUAGES, patterns, words
from toolmend.schema.parameters import Parameter
from toolmend.seen import Seen
from toolmend.seen.actions import is_write, name_of
from toolmend.seen.sightings import Sightings, facts_about, thing_of
from toolmend.text.clauses import sentences
from toolmend.text.negation import has_negation
from toolmend.text.words import any_of, stems_of, words_of

_STAGES: dict[str, set[str]] = {}
for _language in LANGUAGES.values():
    for _stage, _states in _language.records.STAGES.items():
        for _state in _states:
            _STAGES.setdefault(_state, set()).add(_stage)

_FIELDS = words(lambda one: one.records.STATE_FIELDS)
_STATE = LazyPattern(any_of(_STAGES))
_ONLY = LazyPattern(patterns(lambda one: one.records.ONLY))
_CANNOT = LazyPattern(patterns(lambda one: one.records.CANNOT))
_IN_A_ROW = f"{any_of(_STAGES)}(?:{patterns(lambda one: one.records.OR)}{any_of(_STAGES)})*"
_LONGEST_DESCRIPTION = 1000


class _Wanted:
    """What a tool says of the state of the record that one of its parameters names."""

    def __init__(self, parameter: Parameter) -> None:
        offer = parameter.offer
        name, stems = words_of(offer.tool.name), stems_of(offer.tool.name)
        self._thing = (thing_of(parameter.key) or stems[-1:] or ("",))[0]
        self._verb = name_of(offer)[:1] if self._thing in stems[-1:] else ()
        self._required = {word for word, after in zip(name[1:], stems[2:], strict=False) if after == self._thing}
        self._required &= _STAGES.keys()
        self._excluded: set[str] = set()
        # A description speaks of the thing that the tool is named for.
        if self._thing in stems or not offer.tool.name.isascii():
            text = offer.description[:_LONGEST_DESCRIPTION].lower()
            for number, (start, end) in enumerate(sentences(text)):
                self._read(text[start:end], is_first=not number)

    def _read(self, sentence: str, *, is_first: bool) -> None:
        if not _STATE.search(sentence):
            return
        is_only = bool(_ONLY.search(sentence))
        if _CANNOT.search(sentence) and not is_only:
            # "Cannot be cancelled unless", and "cannot if not paid", name the state that is wanted.
            if not has_negation(_CANNOT.sub("", sentence)):
                self._excluded.update(_STATE.findall(sentence))
        elif is_first or is_only:
            self._excluded |= self._states(patterns(lambda one: one.records.EXCLUDED_STATE), sentence)
            self._required |= self._states(patterns(lambda one: one.records.REQUIRED_STATE), sentence)

    def _states(self, pattern: str, sentence: str) -> set[str]:
        found = re.finditer(pattern.format(states=f"({_IN_A_ROW})", thing=re.escape(self._thing)), sentence)
        return {state for one in found for row in one.groups("") for state in _STATE.findall(row)}

    def rules_out(self, state: str) -> bool:
        text = state.lower().replace("_", " ")
        if not (said := _STATE.findall(text)) or has_negation(_STATE.sub("", text)) or self._required & {*said}:
            return False
        if said == [text] and (text in self._excluded or self._is_done_already(text)):
            return True
        stages = {stage for one in said for stage in _STAGES[one]}
        return bool(self._required) and all(_STAGES[one].isdisjoint(stages) for one in self._required)

    def _is_done_already(self, state: str) -> bool:
        return stems_of(state) == self._verb and _STAGES[state] <= {"done", "void"}


@check(applies=is_write, after_calls=True)
def record_state(call: PendingCall, seen: Seen) -> Iterator[Finding]:
    for (path, parameter, value), record, _ in seen.derived(Sightings).subjects(call.offer, call.arguments):
        field = next((key for key in record.fields if key.lower() in _FIELDS), "")
        state = record.fields.get(field)
        if type(state) is not str or not (facts := facts_about(value, field, state)):
            continue
        if parameter.derived(_Wanted).rules_out(state):
            yield Finding("record_state", Kind.CONTRADICTION, path, before=value, options=(state,), facts=facts)
