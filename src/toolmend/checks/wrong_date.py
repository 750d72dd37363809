"""Runs `meaning.dates`."""

from collections.abc import Sequence

from toolmend.checks.base import PendingCall, Stage, check
from toolmend.core.finding import Finding
from toolmend.meaning import dates
from toolmend.meaning.scene import Check, Scene
from toolmend.schema.toolset import Offer
from toolmend.seen import Seen


def _plan(offer: Offer) -> Check | None:
    return dates.plan(offer, offer.settings)


@check(Stage.RESOLVE, applies=lambda offer: offer.derived(_plan))
def wrong_date(call: PendingCall, seen: Seen) -> Sequence[Finding]:
    scene = Scene(call.offer, seen.toolset, seen.conversation, seen.policy, seen.now, seen.context, seen.proposals)
    return run(scene, call.arguments) if (run := call.offer.derived(_plan)) else ()
