"""Signs that a number was not given, does not follow from those that were, or is on the wrong scale."""

import re

from toolmend.meaning.doubts.slots import Role, Slot
from toolmend.meaning.doubts.sources import Sources
from toolmend.meaning.numbers import MOST_TERMS, follows_from, is_among, numbers_in
from toolmend.text.search import stands_in

_PERCENTAGE = re.compile(r"percent|百分|%")
_IN_PERCENT = re.compile(r"[0-9.]{1,24} ?(?:%|percent)")


def number_sign(number: float, slot: Slot, sources: Sources) -> str | None:
    """The name of the sign, if any. `number` is not negative."""
    written = f"{number:.15g}"
    if slot.role is Role.TIME or (slot.role is Role.OWN and not slot.required):
        return None
    if number and (scale := _scale(number, written, slot, sources)):
        return scale
    if not sources.binding or (sources.working and slot.role is not Role.AMOUNT):
        return None
    if sources.hold(written) if written.isdigit() else sources.contain(written):
        return None
    grouped = f"{number:,.15g}"
    if (
        is_among(number, sources.numbers)
        or number in numbers_in(slot.stated)
        or ("," in grouped and sources.contain(grouped))
    ):
        return None
    if sources.language is None and number <= 1000:
        return None
    # Among many figures, some sum or product would fit if all were tried.
    if sources.working and len(sources.numbers) > MOST_TERMS:
        return None
    if number in (0, 1):
        return "number_unsourced/zero_or_one"
    if follows_from(number, sources.numbers, sources.recent):
        return "number_derived"
    if slot.role is Role.AMOUNT:
        return "number_derived" if _follows_from_a_total(number, sources) else "number_unsourced/amount"
    if slot.role is not Role.FACT:
        return "number_unsourced/own"
    return "number_unsourced" if slot.required else "number_unsourced/optional"


def _follows_from_a_total(number: float, sources: Sources) -> bool:
    """As it is, in cents, or with the tax, discount or share that the user has just named."""
    terms = numbers_in(sources.request)
    return any(
        follows_from(amount, terms | {total}, sources.request)
        for total in sorted(sources.totals)[-MOST_TERMS:]
        for amount in (number, number / 100)
    )


def _scale(number: float, written: str, slot: Slot, sources: Sources) -> str | None:
    """A percentage that the user gave, sent a hundred times too large or too small."""
    request = sources.request
    if "%" not in request and "percent" not in request:
        return None
    if number < 1:
        in_percent = not slot.is_fraction and slot.is_percentage
        hundredfold = in_percent and not stands_in(written, request) and _is_percentage(f"{number * 100:.10g}", request)
        return "percentage_as_fraction" if hundredfold else None
    if not _is_percentage(written, request):
        return None
    if slot.is_fraction:
        return "fraction_as_percentage"
    is_rate = not {"rate", "yield", "return", "probability", "ratio"}.isdisjoint(slot.words)
    if not is_rate and ("integer" in slot.node.types or stands_in(written, _IN_PERCENT.sub("", request))):
        return None
    return "scale_unstated" if not _PERCENTAGE.search(f"{slot.key} {slot.description}") else None


def _is_percentage(written: str, text: str) -> bool:
    return any(stands_in(written + sign, text) for sign in ("%", " %", " percent"))
