"""A value of the wrong type or spelling as the one that it stands for. Nothing is rounded, clamped or stripped."""

from decimal import Decimal
from typing import Any

from toolmend.core.finding import Finding, Kind
from toolmend.core.patterns import LazyPattern
from toolmend.core.values import ABSENT, Path
from toolmend.reading import decoded
from toolmend.reading.strict import strict_value
from toolmend.repair.spelling import fold, is_same_word, narrow
from toolmend.repair.symbols import differ_as_symbols
from toolmend.schema.node import Node
from toolmend.text.numbers import number_of

# No leading zero or plus: 02134 and +4420 are codes, and would lose a character.
_NUMBER = LazyPattern(r"-?(?:0|[1-9][0-9]{0,999})(?P<rest>(?:\.[0-9]{1,999})?(?:[eE][-+]?[0-9]{1,3})?)")
_BOOLEANS = {"true": True, "false": False}
_NULLS = ("null", "None")
_LONGEST_MEMBER = 256


def retype(value: Any, node: Node, path: Path) -> Finding | None:
    """The repair for a value whose type `node` does not allow, if it has one reading."""
    types = node.types
    after = ABSENT
    if type(value) is str:
        text = value.strip()
        if text[:2] in ('"[', '"{') and type(inner := strict_value(text)) is str:
            text = inner
        if text[:1] in ("[", "{") or (text[:1] == "(" and "," in text):
            after = _container(text, types)
        elif "boolean" in types and text.lower() in _BOOLEANS:
            after = _BOOLEANS[text.lower()]
        elif "null" in types and text in _NULLS:
            return Finding("value_type", Kind.FORM, path, "null", value, None)
        elif "integer" in types or "number" in types:
            if not any(map(str.isdecimal, text)):
                return _number_in_words(value, types, path)
            after = _number(narrow(text), types)
    elif type(value) is int and "string" in types:
        after = str(value)
    if after is ABSENT:
        return None
    return Finding("value_type", Kind.FORM, path, " or ".join(sorted(types)), value, after)


def respell(value: Any, node: Node, path: Path) -> Finding | None:
    """The repair for a value that is not in the enum, if one member is meant."""
    text = str(value).lower() if type(value) is bool else value
    if type(text) is not str or len(text) > _LONGEST_MEMBER:
        return None
    members = [member for member in node.enum if type(member) is str]
    folded = fold(text)
    if same := [member for member in members if fold(member) == folded]:
        if len(same) > 1 or differ_as_symbols(narrow(text.strip()), same[0], members):
            return None
        return Finding("enum_form", Kind.FORM, path, before=value, after=same[0])
    if text in _NULLS and node.accepts(None):
        return Finding("value_type", Kind.FORM, path, "null", value, None)
    # One slip often makes another word, `casual` of `causal`, so only another spelling of the same word will do.
    near = [member for member in members if is_same_word(text, member)]
    return Finding("enum_typo", Kind.INFERRED, path, before=value, after=near[0]) if len(near) == 1 else None


def _container(text: str, types: frozenset[str]) -> Any:
    wanted = ("object", dict) if text[0] == "{" else ("array", list)
    value = decoded(text) if wanted[0] in types or "array" in types else ABSENT
    return value if isinstance(value, wanted[1]) else ABSENT


def _number(text: str, types: frozenset[str]) -> Any:
    found = _NUMBER.fullmatch(text)
    if not found:
        return ABSENT
    if not found["rest"]:
        return int(text)
    if "number" in types:
        return float(text) if Decimal(repr(float(text))) == Decimal(text) else ABSENT
    # Not ".000": in much of the world, 1.000 is a thousand.
    return int(text.partition(".")[0]) if found["rest"] in (".0", ".00") else ABSENT


def _number_in_words(value: str, types: frozenset[str], path: Path) -> Finding | None:
    number = number_of(value)
    if number is None or number.unit or number.is_ordinal:
        return None
    is_allowed = type(number.value) is int or "number" in types
    return Finding("value_numeral", Kind.INFERRED, path, before=value, after=number.value) if is_allowed else None
