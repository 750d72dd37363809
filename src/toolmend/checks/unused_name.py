"""A search leaves out a name that the request gives, although it has an optional parameter for text.

"Who works in Finance at the Ghent office?" with `department` and no `location`. It is only a doubt, since the name
may be the user's own, or that of the whole firm.
"""

from collections.abc import Iterator

from toolmend.checks.base import PendingCall, Stage, check
from toolmend.core.finding import Finding, Kind
from toolmend.core.patterns import LazyPattern
from toolmend.core.policy import Effect
from toolmend.languages import patterns
from toolmend.schema.parameters import Parameter, ValueKind
from toolmend.schema.toolset import Offer
from toolmend.seen import Seen
from toolmend.seen.actions import name_of
from toolmend.seen.choices import settable
from toolmend.seen.mentions import ValueMention
from toolmend.seen.references.fields import is_name
from toolmend.seen.times.named import is_in_a_time
from toolmend.seen.unused import Unused
from toolmend.text.clauses import clauses
from toolmend.text.identifiers import is_identifier
from toolmend.text.negation import negates
from toolmend.text.words import fold, lowered, terms_of

_SHORT_REQUEST = 100
_NOT_SOUGHT = LazyPattern(patterns(lambda one: one.grammar.NOT_SOUGHT))
_NAMING = (ValueKind.FACT, ValueKind.KNOWLEDGE, ValueKind.IDENTIFIER)


def _text_filters(offer: Offer) -> list[Parameter]:
    optional = (one for one in offer.derived(settable) if not one.required and len(one.path) == 1)
    texts = (one for one in optional if one.kind is ValueKind.FACT and "string" in one.node.types and not one.usual)
    return list(texts) if offer.effect is Effect.READ else []


@check(Stage.LAST, applies=lambda offer: offer.derived(_text_filters))
def unused_name(call: PendingCall, seen: Seen) -> Iterator[Finding]:
    left_out = [one for one in call.offer.derived(_text_filters) if call.arguments.get(one.key) is None]
    if not left_out or len(seen.request) > _SHORT_REQUEST or seen.request[1:].islower() or negates(seen.request):
        return
    # Looking someone up by name is as a rule a first step, and the other name is for the next.
    if any(is_name(key) and not is_identifier(key) for key in call.arguments):
        return
    sources = seen.sources
    if sources.have_new_results or not sources.are_whole or len(names := seen.derived(Unused).of("name")) != 1:
        return
    # A name that was known before may be carried as its id, and one of the call's words may be its code.
    name = fold(names[0].text)
    is_known = any(name in sources.text(origin) for origin in ("tool", "system", "assistant", "descriptions"))
    texts = (one for one in call.values if type(one.value) is str and one.parameter.kind in _NAMING)
    is_sought = not is_known and _may_be_sought(names[0], call.offer, seen.request)
    if is_sought and all(sources.hold(one.value) for one in texts):
        yield Finding("request_uncarried", Kind.DOUBT, left_out[0].path if len(left_out) == 1 else (), names[0].text)


def _may_be_sought(name: ValueMention, offer: Offer, request: str) -> bool:
    """Not a greeting, a time, the tool's own subject in capitals, or what is to be done with the answer."""
    opens, closes = max(clauses(request), key=lambda span: span[1] - span[0])
    is_in_main_clause = opens <= name.start < closes
    is_aside = _NOT_SOUGHT.search(lowered(f"{request[: name.start]}@")) or is_in_a_time(request, name.start)
    return not is_aside and is_in_main_clause and set(terms_of(name.text)).isdisjoint(name_of(offer))
