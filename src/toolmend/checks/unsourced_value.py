"""Runs `meaning.doubts`."""

from collections.abc import Sequence

from toolmend.checks.base import PendingCall, Stage, check
from toolmend.core.finding import Finding
from toolmend.meaning import doubts
from toolmend.meaning.scene import Check, Scene
from toolmend.schema.toolset import Offer
from toolmend.seen import Seen


def _plan(offer: Offer) -> Check | None:
    return doubts.plan(offer, offer.settings)


@check(Stage.VALID, applies=lambda offer: offer.derived(_plan))
def unsourced_value(call: PendingCall, seen: Seen) -> Sequence[Finding]:
    scene = Scene(call.offer, seen.toolset, seen.conversation, seen.policy, seen.now, seen.context, seen.proposals)
    return run(scene, call.arguments) if (run := call.offer.derived(_plan)) else ()
