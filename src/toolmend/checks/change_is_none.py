"""A change that changes nothing: each new value is the one that the record already has, or the one that it replaces.

The model has usually copied the old value instead of the new one. Lists that replace each other item by item, and
differ in length, are doubted here too.
"""

from collections.abc import Iterator

from toolmend.checks.base import PendingCall, check
from toolmend.core.finding import Finding, Kind
from toolmend.core.patterns import LazyPattern
from toolmend.core.values import ABSENT, Json
from toolmend.languages import patterns
from toolmend.schema.parameters import Parameter, root_of
from toolmend.schema.toolset import Offer
from toolmend.seen import Seen
from toolmend.seen.actions import SETTING, does, is_write
from toolmend.seen.sightings import Sightings, is_supplied
from toolmend.text.identifiers import Vocabulary

_NEW = Vocabulary(lambda one: one.records.REPLACEMENTS)
_OLD = Vocabulary(lambda one: one.records.ORIGINALS)
_PAIRED = LazyPattern(patterns(lambda one: one.records.PAIRED))


def _pairs(offer: Offer) -> list[tuple[Parameter, Parameter]]:
    """Such as `seat` and `new_seat`, or `old_text` and `new_text`."""
    listed = [*map(root_of(offer).child, offer.schema.root.properties)] if is_write(offer) else []
    olds = {one.stems[1:] if _OLD.meets(one.stems[:1]) else one.stems: one for one in listed}
    return [(olds[new.stems[1:]], new) for new in listed if _NEW.meets(new.stems[:1]) and new.stems[1:] in olds]


@check(applies=lambda offer: offer.derived(_pairs))
def same_replacement(call: PendingCall, seen: Seen) -> Iterator[Finding]:
    sent = call.arguments
    pairs = [(old, new) for old, new in call.offer.derived(_pairs) if sent.get(old.key) and new.key in sent]
    # One part may stay as it is while another changes.
    others = [key for key in sent if _NEW.meets(root_of(call.offer).child(key).stems[:1])]
    if len(pairs) == len(others) > 0 and all(sent[old.key] == sent[new.key] for old, new in pairs):
        yield Finding("change_is_none", Kind.DOUBT, (others[0],), before=sent[others[0]])
    for old, new in pairs:
        before, after = sent[old.key], sent[new.key]
        if type(before) is list is type(after) and before != after and _PAIRED.search(new.description):
            if len(before) != len(after):
                yield Finding("lists_unpaired", Kind.DOUBT, (new.key,), old.key, after)
            elif same := [at for at, item in enumerate(after) if item == before[at]]:
                yield Finding("change_is_none", Kind.DOUBT, (new.key, same[0]), before=after[same[0]])


@check(applies=lambda offer: does(offer, SETTING) and is_write(offer), after_calls=True)
def same_as_record(call: PendingCall, seen: Seen) -> Iterator[Finding]:
    subjects = seen.derived(Sightings).subjects(call.offer, call.arguments)
    if not subjects or len((subject := subjects[0]).argument.path) > 1:
        return
    others = [key for key in call.arguments if (key,) != subject.argument.path]
    changes = {key: call.arguments[key] for key in others if not is_supplied((key,), call.offer, seen)}
    fields = subject.record.fields
    # The fields of an address, say, stand together in an object of their own.
    places = [fields, *(inner for inner in fields.values() if type(inner) is dict)]
    if changes and any(_holds(place, changes) for place in places):
        key = next(iter(changes))
        yield Finding("change_is_none", Kind.DOUBT, (key,), before=changes[key])


def _holds(fields: Json, changes: Json) -> bool:
    return all(fields.get(key, ABSENT) == value for key, value in changes.items())
