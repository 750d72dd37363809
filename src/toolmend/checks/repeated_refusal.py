"""A write that its tool has refused, sent again with nothing changed: not the call, and nothing by another write.

A failure that may pass, such as a timeout, is no refusal. Nor is one that gives no reason.
"""

from collections.abc import Iterator

from toolmend.checks.base import PendingCall, check
from toolmend.core.finding import Finding, Kind
from toolmend.core.patterns import LazyPattern
from toolmend.languages import patterns
from toolmend.seen import Seen
from toolmend.seen.actions import is_write
from toolmend.text.words import words_in

_AGAIN = LazyPattern(patterns(lambda one: one.records.AGAIN))
_SAMPLE = 400
_FEWEST_WORDS = 3


@check(applies=is_write, after_calls=True)
def repeated_refusal(call: PendingCall, seen: Seen) -> Iterator[Finding]:
    if any(one.name != call.name for one in seen.decided):
        return
    for past in reversed(seen.calls):
        if past.offer is None or not is_write(past.offer):
            continue
        if past.may_have_acted:
            return
        if past.offer is call.offer and past.arguments == call.arguments:
            is_wanted = not past.is_current and _AGAIN.search(seen.request[:_SAMPLE].lower())
            if len(words_in(past.refusal)) >= _FEWEST_WORDS and not is_wanted:
                yield Finding("refusal_repeated", Kind.DOUBT)
            return
