"""A value of the wrong type or spelling as the one that it stands for. Nothing is rounded, clamped or stripped."""

from collections.abc import Callable
from decimal import Decimal
from typing import Any

from toolmend.core.finding import Finding, Kind
from toolmend.core.patterns import LazyPattern
from toolmend.core.values import ABSENT, Path
from toolmend.reading import decoded
from toolmend.reading.strict import strict_value
from toolmend.repair.spelling import fold, is_typo, narrow, only_doubling_differs, within_two_edits
from toolmend.repair.symbols import differ_as_symbols
from toolmend.schema.node import Node

# No leading zero or plus: 02134 and +4420 are codes, and would lose a character.
_NUMBER = LazyPattern(r"-?(?:0|[1-9][0-9]{0,999})(?P<rest>(?:\.[0-9]{1,999})?(?:[eE][-+]?[0-9]{1,3})?)")
_CHINESE_NUMBER = LazyPattern(r"负?[零〇一二两三四五六七八九十百千万亿]{1,24}(?:点[零〇一二三四五六七八九]{1,9})?")
# Two digits side by side are an estimate (三四十) or a code; a leading zero is a code too.
_ESTIMATE = LazyPattern(r"[^点]*[一二两三四五六七八九]{2}|\s*[零〇][^点]")
_UNSAID = LazyPattern(r"[零〇](?=.)|一(?=[十百千万亿])")
# Anywhere else 两 is a weight: 十两 is not twelve.
_TWO = LazyPattern(r"两(?=[百千万亿点])|^两$")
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
            if _CHINESE_NUMBER.fullmatch(text):
                return _chinese_number(value, types, path)
            after = _number(narrow(text), types)
    elif type(value) is int and "string" in types:
        after = str(value)
    if after is ABSENT:
        return None
    return Finding("value_type", Kind.FORM, path, " or ".join(sorted(types)), value, after)


def respell(value: Any, node: Node, path: Path, was_said: Callable[[str], bool]) -> Finding | None:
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
    near = within_two_edits(text, members)
    if len(near) != 1 or not is_typo(text, near[0]):
        return None
    # A word that the user wrote is no slip of the model's: a county is not a country.
    if not only_doubling_differs(text, near[0]) and was_said(text):
        return None
    return Finding("enum_typo", Kind.INFERRED, path, before=value, after=near[0])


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


def _chinese_number(value: str, types: frozenset[str], path: Path) -> Finding | None:
    import cn2an

    if _ESTIMATE.match(value):
        return None
    try:
        number = cn2an.cn2an(value.strip(), "normal")
        spelled = cn2an.an2cn(number)
    except (ValueError, KeyError):  # cn2an has no unit for the 二 of 一亿二.
        return None
    if isinstance(number, float) and "number" not in types:
        return None
    # cn2an adds up whatever it is given, so the number must spell the text again, but for a last unit left unsaid.
    if not _UNSAID.sub("", spelled).startswith(_UNSAID.sub("", _TWO.sub("二", value.strip()))):
        return None
    return Finding("value_numeral", Kind.INFERRED, path, before=value, after=number)
