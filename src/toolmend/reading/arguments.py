"""The arguments of a native call: strictly if possible, else as the values that the text holds."""

from itertools import pairwise
from typing import Any

from toolmend.core.limits import MAX_CALLS
from toolmend.core.patterns import LazyPattern
from toolmend.core.values import ABSENT
from toolmend.reading.strict import check_value, strict_value
from toolmend.reading.tolerant import Scanner
from toolmend.reading.unreadable import CUT, Unreadable, matched

_TOKEN = r"<[|｜][^<>]{1,40}>|</[^<>\s]{1,40}>|<tool_call\|?>"
_BEFORE = LazyPattern(rf"(?:[\s\ufeff]++|```\w*+|`|{_TOKEN}|(?:json\s*+|null|\"\")(?=\{{))*+")
_AFTER = LazyPattern(rf"(?:[\s`}}\]);,]++|\\n|{_TOKEN}|\"\"\Z)*+")
_OVER_ESCAPED = LazyPattern(r'\s*+\{(?:\s|\\n)*+\\"')
# A fence, quotes, or the doubled braces that models copy from prompt templates.
_WRAPPER = LazyPattern(r"""(```)\w*+|([{"'])(?=\{)""")
_MOST_ENCODINGS = 3

Repairs = dict[str, None]


def read_arguments(raw: Any, encodings: int = 0) -> tuple[list[Any], Repairs]:
    """The values in `raw`, of which blank text has none and joined objects several, and the repairs' codes."""
    if type(raw) is not str:
        if raw is not ABSENT:
            check_value(raw)
        return [raw], {}
    strict = strict_value(raw)
    if strict is ABSENT and '\\"' in raw and _OVER_ESCAPED.match(raw):
        strict = strict_value(f'"{raw}"')
    if strict is ABSENT:
        wrapper = _WRAPPER.match(raw)
        closer = (wrapper[1] or wrapper[2]).replace("{", "}") if wrapper else ""
        if wrapper and raw.endswith(closer) and type(inner := strict_value(raw[wrapper.end() : -len(closer)])) is dict:
            return [inner], {"json_debris": None}
        return ([None], {}) if raw in ("None", "undefined") else _tolerated(raw)
    if type(strict) is str and encodings < _MOST_ENCODINGS and strict.lstrip()[:1] in ("{", '"', ""):
        values, repairs = read_arguments(strict, encodings + 1)
        return values, {"json_encoded": None} | repairs
    return [strict], {}


def _tolerated(raw: str) -> tuple[list[Any], Repairs]:
    if not raw.isascii():
        check_value(raw)
    scanner = Scanner(raw)
    values: list[Any] = []
    repairs, end = scanner.repairs, len(raw)
    at = 0 if raw[:1] == "{" else _skip(_BEFORE, scanner)
    while at < end:
        if raw[at] != "{" and (values or raw[at] not in "[("):
            raise Unreadable("json_broken")
        if len(values) == MAX_CALLS:
            raise Unreadable("too_many_calls", evidence=str(MAX_CALLS))
        values.append(scanner.container())
        at = scanner.at if scanner.at == end else _skip(_AFTER, scanner)
        if at == end and raw[-1] != "}" and raw.rstrip().endswith(","):
            raise Unreadable(CUT)
    if len(values) > 1:
        # Some servers open a stream with empty arguments, or send the whole again at its end.
        distinct = list({repr(value): value for value in values if value != {}}.values()) or [{}]
        if len(distinct) == 1:
            values, repairs["json_repeated"] = distinct, None
        elif {} in values:
            values, repairs["json_repeated"] = [value for value in values if value != {}], None
        if not all(_are_two_calls(*pair) for pair in pairwise(values)):
            raise Unreadable("json_broken")
    elif values and not repairs:
        repairs["json_debris"] = None
    return values, repairs


def _are_two_calls(one: Any, other: Any) -> bool:
    """Not the halves of one, as `{"id": 7}{"dry_run": true}` are, nor one that a stream sent again as it grew."""
    return type(one) is dict and not one.keys().isdisjoint(other) and not grows_into(one, other)


def grows_into(early: Any, late: Any) -> bool:
    """Whether `early` is what a parser of partial JSON could have made of the beginning of `late`."""
    if type(early) is dict and type(late) is dict:
        return all(key in late and grows_into(item, late[key]) for key, item in early.items())
    if type(early) is list and type(late) is list:
        return len(early) <= len(late) and all(map(grows_into, early, late))
    return early is None or str(late).startswith(str(early))


def _skip(pattern: LazyPattern, scanner: Scanner) -> int:
    skipped = matched(pattern.match(scanner.text, scanner.at))
    if skipped[0].strip(" \t\r\n,") and (skipped.end() < len(scanner.text) or scanner.at):
        scanner.repairs["json_debris"] = None
    elif skipped[0].strip() and not scanner.at:
        raise Unreadable("json_broken")
    scanner.at = skipped.end()
    return scanner.at
