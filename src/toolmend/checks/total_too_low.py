"""A purchase whose payments come to less than the prices that were seen for the things in it.

More may be right, since fees and taxes are not known. So may less, if the call names a discount.
"""

from collections.abc import Iterator
from typing import Any

from toolmend.checks.base import PendingCall, check
from toolmend.core.finding import Finding, Kind
from toolmend.core.values import Json
from toolmend.languages import words
from toolmend.rules.operands import is_number, number
from toolmend.schema.toolset import Offer
from toolmend.seen import Seen
from toolmend.seen.actions import buys, is_write
from toolmend.seen.sightings import Sightings, Subject
from toolmend.text.identifiers import Vocabulary
from toolmend.text.words import stems_of

_AMOUNTS = words(lambda one: one.records.AMOUNT_FIELDS)
_TOTALS = words(lambda one: one.records.TOTAL_FIELDS)
_PRICES = words(lambda one: one.records.PRICE_FIELDS)
_QUANTITIES = words(lambda one: one.records.QUANTITY_FIELDS)
_PAYMENTS = Vocabulary(lambda one: one.records.PAYMENTS)
_DISCOUNTS = Vocabulary(lambda one: one.records.DISCOUNTS)
_PER_HEAD = Vocabulary(lambda one: one.records.PER_HEAD)
_LARGEST = 10**15


def _applies(offer: Offer) -> bool:
    return buys(offer) and is_write(offer)


@check(applies=_applies, after_calls=True)
def total_too_low(call: PendingCall, seen: Seen) -> Iterator[Finding]:
    sent = call.arguments
    paid = {key: total for key in sent if (total := _paid(key, sent[key])) is not None}
    if len(paid) != 1 or any(sent[key] and _DISCOUNTS.meets(stems_of(key)) for key in sent):
        return
    ((key, total),) = paid.items()
    subjects = seen.derived(Sightings).subjects(call.offer, sent)
    heads = next((len(sent[key]) for key in sent if type(sent[key]) is list and _PER_HEAD.meets(stems_of(key))), 1)
    due = heads * sum(_cost(one, sent) for one in subjects if one.argument.path[0] != key)
    if 0 <= total < due < _LARGEST:
        yield Finding("total_too_low", Kind.DOUBT, (key,), f"{float(total):.15g} < {float(due):.15g}", sent[key])


def _paid(key: str, value: Any) -> Any:
    """The sum that an argument pays, if it is a total or a list of payments."""
    if type(value) is list and value and _PAYMENTS.meets(stems_of(key)):
        amounts = [_field(one, _AMOUNTS) if type(one) is dict else None for one in value]
    else:
        amounts = [value if key in _TOTALS else None]
    return sum(map(number, amounts)) if all(is_number(number(one)) for one in amounts) else None


def _cost(subject: Subject, sent: Json) -> Any:
    """Nothing if it is not known."""
    record = subject.record
    # A line of an earlier order in another class or currency says nothing of this one.
    if record.parent and any(record.parent.fields.get(key, own) != own for key, own in sent.items()):
        return 0
    price = _field(record.fields, _PRICES)
    if type(price) is dict:  # One for each class or size, of which the call chooses one.
        price = next((price[one] for one in sent.values() if type(one) is str and one in price), None)
    price, quantity = number(price), _field(subject.siblings, _QUANTITIES) or 1
    return price * quantity if is_number(price) and type(quantity) is int else 0


def _field(fields: Json, names: frozenset[str]) -> Any:
    return next((value for key, value in fields.items() if key in names), None)
