"""What a parameter's format, name and description say about the dates that it takes."""

import re
from enum import Enum, auto
from functools import lru_cache

from msgspec import Struct, structs

from toolmend.core.patterns import LazyPattern
from toolmend.meaning.dates.stamps import ISO
from toolmend.schema.node import Node
from toolmend.text.words import words_of


class Role(Enum):
    POINT = auto()
    START = auto()
    END = auto()


class Parameter(Struct, frozen=True, eq=False):
    is_declared: bool
    """False if only a value's shape can show that it is a date."""
    role: Role = Role.POINT
    stem: str = ""
    """The name without its role, which a start shares with its end."""
    is_trip: bool = False
    """An end of a stay or journey, which lies anywhere in a period and not at its edge."""
    is_exclusive: bool | None = None
    """Whether the day itself is left out; None if nothing says."""
    layout: str = ""
    """The day's spelling, as in `YYYY-MM-DD`, if one is prescribed."""
    clock: str = ""
    """Likewise `HH:MM` or `HH:MM:SS`."""
    needs_offset: bool = False
    is_utc: bool = False
    is_epoch: bool = False
    own_words: str = ""
    """The description and default, in lower case. A value that they mention is one that the tool takes."""
    takes_words: bool = False
    """Whether the description offers other forms than `layout`."""


_DATE_NAMES = frozenset(
    "date dates datetime timestamp deadline birthday birthdate dob checkin checkout startdate enddate".split()
)
_TIME_NAMES = frozenset("time at on day since until due expiry expires expiration".split())
_NOT_DATES = frozenset(
    "format zone timezone type field column unit id pattern style mode sort order key limit name".split()
)
_VAGUE_NAMES = frozenset("value when period range".split())
_STARTS = frozenset(
    "start starts starting begin from since after min earliest gte gt lower startdate 开始 起始 起".split()
)
_ENDS = frozenset(
    "end ends ending to until till through before max latest lte lt upper stop enddate 结束 截止 止".split()
)
_TRIP_STARTS = frozenset("checkin pickup departure depart outbound 入住 出发 去程".split())
_TRIP_ENDS = frozenset("checkout dropoff return inbound 退房 离店 返程".split())
_OPEN_EDGES = frozenset("after before gt lt".split())
_HAN_WORD = LazyPattern("日期|时间|時間|开始|起始|结束|截止|入住|出发|去程|退房|离店|返程")
_SPLIT_VERB = LazyPattern(r"\b(check|pick|drop) (in|out|up|off)\b")

_LAYOUT = LazyPattern(r"\b(?:yyyy([-/.]?)mm\1dd|mm([-/.])dd\2yyyy|dd([-/.])mm\3yyyy)", re.ASCII)
_CLOCK = LazyPattern(r"(?<![a-su-z])hh:m[mi](:ss)?(?![ :\]]{0,2}(?:am|pm|a\b|tt))")
_DESCRIBED = LazyPattern(
    r"^(?:the |an? )?(?:[\w-]+ ){0,2}(?:date|timestamp)\b(?! range| format)|iso.?8601|rfc.?3339|^.{0,8}日期"
)
_OTHER_FORMS = LazyPattern(
    r"\bor\b|natural|relative|keyword|also|phrase|such as ['\"]?[a-z]{3}|e\.g\.,? ['\"]?[a-z]{3}|或|也可"
)
_EXCLUSIVE = LazyPattern(
    r"exclusive|exclud(?:ed|ing)|not includ|non-?inclusive|strictly|half-open|不含|不包[含括]|开区间"
)
_INCLUSIVE = LazyPattern(r"inclusive|includ(?:ed|ing)|on or (?:before|after)|last day|first day|包[含括]|含")
_DESCRIBES_START = LazyPattern(r"^(?:the )?(?:start|first day|earliest|beginning)|^.{0,4}(?:开始|起始)")
_DESCRIBES_END = LazyPattern(r"^(?:the )?(?:end|last day|latest)|^.{0,4}(?:结束|截止)")
_DESCRIBES_TRIP = LazyPattern(
    r"pick.?up|drop.?off|check.?(?:in|out)\b|rental|\b(?:stay|trip|car)\b|入住|退房|取车|还车"
)
_LONGEST_DESCRIPTION = 1000
_FORMATS = {"date": (ISO, ""), "date-time": (ISO, "HH:MM:SS"), "time": ("", "HH:MM:SS")}

UNDECLARED = Parameter(False)


def is_temporal_parameter(key: str, node: Node) -> bool:
    found = describe(key, node)
    return found is not None and found.is_declared


def describe(key: str, node: Node, inherited: str = "") -> Parameter | None:
    """None if nothing suggests a date."""
    if node.enum or (node.format and node.format not in _FORMATS and "string" in node.types):
        return None
    default = node.keywords.get("default")
    text = (node.description or inherited)[:_LONGEST_DESCRIPTION]
    if type(default) is str:
        text += f" default {default:.40}"
    return _describe(key[:100], node.types, node.format, text)


@lru_cache(maxsize=4096)
def _describe(key: str, types: frozenset[str], form: str, description: str) -> Parameter | None:
    text = description.lower()
    name = _SPLIT_VERB.sub(r"\1\2", " ".join(words_of(key)))
    words = [word for word in name.split() if word.isascii()] + _HAN_WORD.findall(key)
    is_named = _is_named_as_time(words)
    if types and "string" not in types:
        is_epoch = not types.isdisjoint(("integer", "number")) and re.search("unix|epoch|时间戳", f"{name} {text}")
        if not is_epoch and not ("integer" in types and words[-1:] == ["timestamp"]):
            return None
        return _with_role(Parameter(True, is_epoch=True), words, text)
    spelled, timed = _LAYOUT.search(text), _CLOCK.search(text)
    layout, clock = _FORMATS.get(form) or (spelled[0].upper() if spelled else "", timed[0].upper() if timed else "")
    is_declared = bool(
        form in _FORMATS or is_named or ((layout or clock or _DESCRIBED.search(text)) and _is_whole(text))
    )
    if not is_declared and (_STARTS | _ENDS | _VAGUE_NAMES | _TIME_NAMES).isdisjoint(words[-1:]):
        return None
    found = Parameter(
        is_declared,
        layout=layout,
        clock=clock.replace("MI", "MM"),
        needs_offset=form == "date-time",
        is_utc=bool(re.search(r"\b(?:utc|gmt)\b", f"{name} {text}", re.ASCII)),
        own_words=text,
        takes_words=form not in _FORMATS and bool(_OTHER_FORMS.search(text) or re.search("range|list|comma", text)),
    )
    return _with_role(found, words, text)


def _is_named_as_time(words: list[str]) -> bool:
    if not words or words[-1] in _NOT_DATES:
        return False
    has_date = not _DATE_NAMES.isdisjoint(words) or not {"日期", "时间", "時間"}.isdisjoint(words)
    return has_date or words[-1] in ("time", "since", "until") or (len(words) > 1 and words[-1] == "at")


def _is_whole(text: str) -> bool:
    """A query or a file name may have a date in it without being one."""
    return not re.search(r"query|filter expression|\bsql\b|file|path|\burl\b|json|cron", text[:60])


def _with_role(found: Parameter, words: list[str], text: str) -> Parameter:
    # In start_date_to, the last word has the say.
    marks = [word for word in words if word in _STARTS | _ENDS] or [w for w in words if w in _TRIP_STARTS | _TRIP_ENDS]
    if marks:
        role = Role.START if marks[-1] in _STARTS | _TRIP_STARTS else Role.END
    else:
        role = Role.START if _DESCRIBES_START.search(text) else Role.END if _DESCRIBES_END.search(text) else Role.POINT
    is_exclusive = None
    if "exclusive" in words or _EXCLUSIVE.search(text):
        # A description of a half-open range names both kinds of end.
        is_exclusive = role is Role.END or not _INCLUSIVE.search(text)
    elif _INCLUSIVE.search(text):
        is_exclusive = False
    mark = marks[-1] if marks else ""
    return structs.replace(
        found,
        role=role,
        stem=" ".join(word for word in words if word != mark),
        is_trip=mark in _TRIP_STARTS | _TRIP_ENDS or bool(mark and _DESCRIBES_TRIP.search(text)),
        is_exclusive=False if is_exclusive is None and role is Role.START and mark not in _OPEN_EDGES else is_exclusive,
    )
