"""An identifier that belongs to another record than the one that the call names beside it.

`return_items(order_id=A, item_ids=[X])` where X was seen only among the items of order B, or
`cancel_order(order_id=A, customer_id=C)` where A was seen with another customer. A tool that adds, moves or sets
something is left alone, since it may be what brings the two together.
"""

from collections.abc import Iterator

from toolmend.checks.base import PendingCall, check
from toolmend.core.finding import Finding, Kind
from toolmend.core.values import leaves
from toolmend.schema.toolset import Offer
from toolmend.seen import Seen
from toolmend.seen.actions import ADDING, CREATING, SETTING, does, is_write
from toolmend.seen.sightings import Sightings, Subject, facts_about, is_plain, is_supplied, thing_of
from toolmend.text.identifiers import Vocabulary, is_identifier
from toolmend.text.words import stems_of

_OWNERS = Vocabulary(lambda one: one.records.OWNERS)


def _applies(offer: Offer) -> bool:
    return is_write(offer) and not does(offer, ADDING, CREATING)


@check(applies=_applies, after_calls=True)
def record_foreign(call: PendingCall, seen: Seen) -> Iterator[Finding]:
    subjects = seen.derived(Sightings).subjects(call.offer, call.arguments)
    for whole in (one for one in subjects if len(one.argument.path) == 1):
        for part in subjects:
            if (other := part.record.parent) and other.key == whole.record.key and _is_missing(part, whole):
                yield from _foreign(part, other.key, other.id, whole.argument.value)
        if not does(call.offer, SETTING):
            yield from _of_another_owner(whole, call, seen)


def _is_missing(part: Subject, whole: Subject) -> bool:
    """Whether `whole` has a list of such parts, and the call picks from it one that is not there."""
    parameter, listed_as = part.argument.parameter, part.record.listed_as
    # `new_item_ids` is not picked from the list, and `update_order(items)` replaces it.
    is_picked = parameter.stems[:-1] == stems_of(listed_as)[-1:] and parameter.path[0] != listed_as
    if not is_picked or not whole.record.fields.get(listed_as):
        return False
    return all(str(value) != str(part.argument.value) for _, value in leaves(whole.record.fields))


def _of_another_owner(subject: Subject, call: PendingCall, seen: Seen) -> Iterator[Finding]:
    fields = subject.record.fields
    for key, sent in call.arguments.items():
        is_owner = _OWNERS.meets(thing_of(key) or stems_of(key)) and is_identifier(key)
        if not is_owner or is_supplied((key,), call.offer, seen):
            continue
        if fields.get(key) and is_plain(sent) and str(fields[key]).lower() != str(sent).lower():
            yield from _foreign(subject, key, fields[key], sent)


def _foreign(subject: Subject, field: str, owner: object, named: object) -> Iterator[Finding]:
    path, _, value = subject.argument
    if facts := facts_about(value, field, owner):
        yield Finding("record_foreign", Kind.CONTRADICTION, path, str(named), value, options=(owner,), facts=facts)
