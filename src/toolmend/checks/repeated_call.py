"""A loop: the same call, or the same few in turn, have given the same results three times, and it is to go on.

Polling is no loop, and neither is scrolling.
"""

from collections.abc import Iterator
from itertools import groupby, islice, takewhile

from toolmend.checks.base import PendingCall, check
from toolmend.core.finding import Finding, Kind
from toolmend.core.patterns import LazyPattern
from toolmend.languages import patterns
from toolmend.seen import Seen
from toolmend.seen.actions import STEPPING
from toolmend.seen.calls import PastCall
from toolmend.text.identifiers import Vocabulary
from toolmend.text.words import stems_of

_REPEATS, _LONGEST_LOOP = 3, 3
_POLLING = Vocabulary(lambda one: one.records.POLLING)
_UNFINISHED = LazyPattern(patterns(lambda one: one.records.UNFINISHED))
_FINAL = LazyPattern(patterns(lambda one: one.records.FINAL))
_UNTIL = LazyPattern(patterns(lambda one: one.records.UNTIL))
_SLEEPS = LazyPattern(r"\bsleep ")
"""The shell's command."""
_SAMPLE, _INSTRUCTIONS = 400, 2000

Round = list[PastCall]


@check(after_calls=True)
def repeated_call(call: PendingCall, seen: Seen) -> Iterator[Finding]:
    if len(seen.conversation.turn) < 2 * _REPEATS:
        return
    current = takewhile(lambda one: one.is_current, reversed(seen.calls))
    replies = groupby(current, key=lambda one: one.at)
    rounds = [list(calls) for _, calls in islice(replies, _REPEATS * _LONGEST_LOOP)]
    for length in range(1, len(rounds) // _REPEATS + 1):
        due = rounds[length - 1]
        is_due = any(one.offer is call.offer and one.arguments == call.arguments for one in due)
        is_loop = is_due and all(_is_same(rounds[at], rounds[at % length]) for at in range(length, length * _REPEATS))
        if is_loop and len(due) >= len(seen.proposals):
            if not any(_may_change(one, seen) for calls in rounds[:length] for one in calls):
                yield Finding("call_repeated" if length == 1 else "calls_alternating", Kind.DOUBT)
            return


def _is_same(one: Round, other: Round) -> bool:
    return len(one) == len(other) and all(
        a.name == b.name and a.result == b.result and a.arguments == b.arguments
        for a, b in zip(one, other, strict=True)
    )


def _may_change(call: PastCall, seen: Seen) -> bool:
    """Whether the same result is to be expected for a while."""
    name, result = stems_of(call.name), call.result[:_SAMPLE].lower()
    if STEPPING.meets(name) or _SLEEPS.search(str(call.arguments)[:_SAMPLE]) or _UNFINISHED.search(result):
        return True
    is_waiting = _POLLING.meets(name) or _UNTIL.search(seen.request[:_INSTRUCTIONS].lower())
    return bool(is_waiting) and not _FINAL.search(result)
