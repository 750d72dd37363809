"""The quick look that clears most values under `standard`."""

from collections.abc import Callable
from typing import Any

from toolmend.meaning.doubts.placeholders import GAP, LONGEST, NOTHINGS
from toolmend.meaning.doubts.slots import Role, Slot
from toolmend.text.search import find_whole

Glance = Callable[[Any, str], bool]
"""Whether a value is plainly sound, given the user's latest message."""

_SHORT_LIST, _SHORT_REQUEST = 16, 2000


def glance_for(slot: Slot) -> Glance | None:
    """None where every valid value is sound."""
    if slot.role is Role.CHOICE:
        return None
    if slot.parts:
        return lambda value, said: type(value) is str and "," in value and _is_said(value, said)
    if slot.is_fraction or slot.is_percentage:
        return lambda value, said: "%" not in said and "percent" not in said and _is_said(value, said)
    by_role = {Role.OWN: _is_clean, Role.TIME: _is_numeric, Role.KNOWLEDGE: _is_known, Role.FACT: _is_named}
    return by_role.get(slot.role, _is_said)


def _is_said(value: Any, said: str) -> bool:
    kind = type(value)
    if kind is str:
        return bool(value) and find_whole(value, said) >= 0
    if kind is int or kind is float:
        return find_whole(str(value).removesuffix(".0"), said) >= 0
    return _each(_is_said, value, said)


def _is_named(value: Any, said: str) -> bool:
    """Said in any case, and perhaps followed by which one is meant: "Oslo, Norway" for "oslo"."""
    if type(value) is not str or len(value) > LONGEST or len(said) > _SHORT_REQUEST:
        return _is_said(value, said)
    name, _, which = value.partition(",")
    return _is_said(name.lower(), said.lower()) and (not which or which.replace(" ", "").isalpha())


def _is_clean(value: Any, said: str) -> bool:
    kind = type(value)
    if kind is str:
        if "<" in value or "&" in value or "\b" in value or "\f" in value or value[1:2] == ":":
            return False
        if len(value) > LONGEST:
            return True
        is_odd = not value.isprintable() or "\\" in value or '"' in value or value in NOTHINGS
        return not is_odd and not GAP.fullmatch(value.strip().lower())
    return kind is int or kind is float or _each(_is_clean, value, said)


def _is_numeric(value: Any, said: str) -> bool:
    if type(value) is not str:
        return _is_clean(value, said)
    # Most are a bare date, in which there is nothing to look for.
    return value[:1].isdigit() and (value.replace("-", "").isdigit() or _is_clean(value, said))


def _is_known(value: Any, said: str) -> bool:
    is_code = type(value) is str and len(value) <= 3 and value.isupper() and value != "XXX"
    return is_code or type(value) in (int, float) or _is_said(value, said)


def _each(glance: Glance, items: Any, said: str) -> bool:
    if type(items) is not list or not 0 < len(items) <= _SHORT_LIST:
        return items is None
    for item in items:  # noqa: SIM110 - a generator would take as long as the work
        if type(item) is list or not glance(item, said):
            return False
    return True
