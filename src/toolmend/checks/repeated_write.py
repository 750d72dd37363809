"""A write that would take effect twice: it has succeeded since the user last spoke, or stands twice in one reply.

It passes if that many were asked for, or if each run gives something new, as a roll of dice does.
"""

from collections.abc import Iterator

from toolmend.checks.base import PendingCall, check
from toolmend.core.finding import Finding, Kind
from toolmend.core.policy import Effect
from toolmend.schema.toolset import Offer
from toolmend.seen import Seen
from toolmend.seen.actions import BUYING, REFUNDING, SPENDING, STEPPING, does, is_write
from toolmend.text.identifiers import Vocabulary
from toolmend.text.numbers import readings_in
from toolmend.text.words import stems_of, terms_of

_ONE_OFF = Vocabulary(lambda one: one.records.ONE_OFF)
_SAMPLE, _INSTRUCTIONS, _SIBLINGS = 400, 2000, 64
_MOST_ASKED = 10
"""A larger number in the request is hardly how often to make one call."""


def _applies(offer: Offer) -> bool:
    about = [*stems_of(offer.tool.name), *terms_of(offer.description[:_SAMPLE])]
    return offer.effect is not Effect.READ and not STEPPING.meets(about)


def _adds_up(offer: Offer) -> bool:
    """Running a test or setting a value again does no harm."""
    return offer.effect is Effect.IRREVERSIBLE or does(offer, _ONE_OFF, BUYING, SPENDING, REFUNDING)


@check(applies=_applies, after_calls=True)
def repeated_write(call: PendingCall, seen: Seen) -> Iterator[Finding]:
    tools, offer = seen.toolset.by_name, call.offer
    twins = sum(one.arguments == call.arguments and tools.get(one.name) is offer for one in seen.proposals[:_SIBLINGS])
    if twins > 1 and call.arguments and twins not in _counts_asked(call, seen):
        yield Finding("call_duplicated", Kind.DOUBT)
        return
    done = offer.derived(_adds_up) and _times_done(call, seen)
    if done and not any(done < count <= _MOST_ASKED for count in _counts_asked(call, seen, instructions=False)):
        yield Finding("write_repeated", Kind.DOUBT)


def _times_done(call: PendingCall, seen: Seen) -> int:
    """Since the last write of a kind that might have undone it. Behind MCP nobody can tell when the user spoke."""
    done = 0
    for past in reversed(seen.calls if seen.conversation.turn_start >= 0 else []):
        if not past.is_current or (past.offer and is_write(past.offer) and not past.offer.derived(_adds_up)):
            break
        done += past.offer is call.offer and past.arguments == call.arguments and past.may_have_acted
    return done


def _counts_asked(call: PendingCall, seen: Seen, *, instructions: bool = True) -> frozenset[float]:
    texts = [one.text for one in seen.conversation.messages[: int(instructions)]] + [seen.request]
    return readings_in(" ".join(text[:_INSTRUCTIONS] for text in texts)) - readings_in(str(call.arguments)[:_SAMPLE])
