"""An update that fills the optional parameters with "", [], 0 and false, which would wipe what is stored."""

from toolmend.checks.base import PendingCall, check
from toolmend.core.finding import Finding, Kind
from toolmend.core.policy import Effect
from toolmend.schema.parameters import Parameter, root_of
from toolmend.schema.toolset import Offer
from toolmend.seen import Seen
from toolmend.text.identifiers import Vocabulary
from toolmend.text.words import stems_of, terms_of

_UPDATING = Vocabulary(lambda one: one.parameters.UPDATING)
_FEWEST = 3
"""One or two may well be asked for in words that name no parameter, as in "hide it"."""


def _optionals(offer: Offer) -> list[Parameter]:
    root = root_of(offer)
    is_update = offer.effect is not Effect.READ and _UPDATING.meets(stems_of(offer.tool.name))
    return [root.child(key) for key in root.node.properties if is_update and key not in root.node.required]


@check(applies=lambda offer: len(offer.derived(_optionals)) >= _FEWEST)
def blank_optionals(call: PendingCall, seen: Seen) -> list[Finding] | None:
    sent = ((one, call.arguments.get(one.key)) for one in call.offer.derived(_optionals))
    blank = [one for one, value in sent if value in ("", [], {}, 0) and value != one.default]
    if len(blank) < _FEWEST or not (sources := seen.sources).are_whole:
        return None
    said = set(terms_of(sources.request))
    unasked = tuple(one.key for one in blank if said.isdisjoint([*one.stems, *terms_of(one.description[:40])]))
    return [Finding("optionals_blank", Kind.DOUBT, options=unasked)] if len(unasked) >= _FEWEST else None
