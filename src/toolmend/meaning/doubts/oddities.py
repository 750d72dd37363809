"""Signs that a value was put there only because the parameter had to be filled."""

import re
from collections.abc import Iterator

from toolmend.meaning.doubts.placeholders import LONGEST
from toolmend.meaning.doubts.signs import Sign
from toolmend.meaning.doubts.slots import Role, Value
from toolmend.meaning.doubts.sources import Sources
from toolmend.meaning.doubts.text import fold

_TOWN_AND_STATE = re.compile(r"\w, [a-z]{2}\b")
_STOPS = "?.!？。 "


def oddity_signs(values: list[Value], sources: Sources) -> Iterator[Sign]:
    seen = set()
    for path, slot, value in values:
        is_text = type(value) is str and 2 < len(value) <= LONGEST
        if len(path) > 1 or not (is_text or (type(value) in (int, float) and 1 < value < 1e15)):
            continue
        text = fold(value) if is_text else f"{value:.15g}"
        if slot.role is Role.OWN and " " in text and text.strip(_STOPS) == sources.request.strip(_STOPS):
            yield Sign("value_is_request/own", path, value)
        if slot.role not in (Role.FACT, Role.AMOUNT):
            continue
        if text in seen and sources.dialogue.count(text) == 1:
            yield Sign("value_reused", path, value)
        seen.add(text)
        if is_text and slot.words[-1:] == ["name"] and value.islower() and value.replace(" ", "").isalpha():
            yield Sign("value_not_a_name", path, value)
        if is_text and "," not in text and "city" in slot.description and _TOWN_AND_STATE.search(slot.examples):
            yield Sign("value_incomplete/example", path, value, "city, state")
