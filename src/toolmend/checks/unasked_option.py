"""Under `careful`, a flag or an enum is moved off its default although nobody has spoken of it.

    "List my keys"    include_revoked: true

Any word of the option's name, description or members counts as speaking of it.
"""

from collections.abc import Iterator

from toolmend.checks.base import PendingCall, Stage, check
from toolmend.checks.overlap import can_compare, roots_of
from toolmend.core.finding import Finding, Kind
from toolmend.core.values import value_at
from toolmend.schema.parameters import Parameter, ValueKind
from toolmend.schema.toolset import Offer
from toolmend.seen import Seen
from toolmend.seen.choices import Choices, settable
from toolmend.seen.flags import Flag
from toolmend.text.negation import negates
from toolmend.text.numbers import figures_in
from toolmend.text.words import bare

_ROOM = 32_000
"""Characters read from each role. It is a system prompt that most often asks for an option, and they are long."""


def _options(offer: Offer) -> list[Parameter]:
    parameters = offer.derived(settable) if offer.settings.caution == "careful" else ()
    return [one for one in parameters if one.kind is ValueKind.CHOICE and not one.required]


@check(Stage.LAST, applies=lambda offer: offer.derived(_options))
def unasked_option(call: PendingCall, seen: Seen) -> Iterator[Finding]:
    for option in call.offer.derived(_options):
        sent = value_at(call.arguments, option.path)
        if _is_unusual(option, sent) and can_compare(call.offer, seen) and not _is_spoken_of(option, sent, seen):
            yield Finding("option_unasked", Kind.DOUBT, option.path, before=sent)


def _is_unusual(option: Parameter, sent: object) -> bool:
    if type(sent) is bool:
        return sent != option.derived(Flag).default
    return type(sent) is str and bool(option.usual) and bare(sent) not in bare(option.usual)


def _is_spoken_of(option: Parameter, sent: object, seen: Seen) -> bool:
    sources = seen.sources
    if sent is False and negates(seen.request):
        return True
    if type(sent) is str and (sources.hold(sent) or any(map(sources.have_number, figures_in(sent)))):
        return True
    said = roots_of(*sources.latest("user", "assistant", "system", "context", room=_ROOM))
    return not said.isdisjoint(option.derived(_words))


def _words(option: Parameter) -> set[str]:
    """Those of the tool's name are in the request whether or not it asks for the option."""
    about = roots_of(option.description) - roots_of(option.offer.name)
    return about | roots_of(option.key, *option.derived(Choices).meanings)
