"""An amount above what the record beside it holds, such as a gift card's balance or what was paid for an order."""

from collections.abc import Iterator

from toolmend.checks.base import PendingCall, check
from toolmend.core.finding import Finding, Kind
from toolmend.core.values import Json
from toolmend.languages import LANGUAGES, words
from toolmend.rules.operands import is_number, number
from toolmend.schema.layouts import Edge
from toolmend.schema.toolset import Offer
from toolmend.seen import Seen
from toolmend.seen.actions import BUYING, REFUNDING, SPENDING, does, is_write, name_of
from toolmend.seen.sightings import Sightings, Subject, facts_about
from toolmend.text.identifiers import Vocabulary
from toolmend.text.words import stems_of

_AMOUNTS = words(lambda one: one.records.AMOUNT_FIELDS)
_BALANCES = [field for one in LANGUAGES.values() for field in one.records.BALANCE_FIELDS]
_PAYMENTS = [field for one in LANGUAGES.values() for field in one.records.PAID_FIELDS]
_CURRENCIES = words(lambda one: one.records.CURRENCY_FIELDS)
_CREDIT = Vocabulary(lambda one: one.records.CREDIT)


def _applies(offer: Offer) -> bool:
    return (does(offer, BUYING, SPENDING) or REFUNDING.meets(name_of(offer))) and is_write(offer)


@check(applies=_applies, after_calls=True)
def amount_over_balance(call: PendingCall, seen: Seen) -> Iterator[Finding]:
    ceilings = _PAYMENTS if REFUNDING.meets(name_of(call.offer)) else _BALANCES
    for subject in seen.derived(Sightings).subjects(call.offer, call.arguments):
        (path, parameter, value), fields = subject.argument, subject.record.fields
        key = next((key for key in subject.siblings if key in _AMOUNTS), "")
        field = next((field for field in ceilings if is_number(number(fields.get(field)))), "")
        if not key or not field or type(path[-1]) is int or parameter.role is Edge.END or _has_credit(fields):
            continue
        amount, held = subject.siblings[key], fields[field]
        if is_number(number(amount)) and number(amount) > number(held) >= 0 and _is_in_its_currency(subject):
            facts = facts_about(value, field, held)
            place = (*path[:-1], key)
            yield Finding(
                "amount_over_balance", Kind.CONTRADICTION, place, str(value), amount, options=(held,), facts=facts
            )


def _has_credit(fields: Json) -> bool:
    texts = [*fields, *(value for value in fields.values() if type(value) is str)]
    return any(_CREDIT.meets(stems_of(text)) for text in texts)


def _is_in_its_currency(subject: Subject) -> bool:
    fields = subject.record.fields
    return all(fields.get(name, own) == own for name, own in subject.siblings.items() if name in _CURRENCIES)
