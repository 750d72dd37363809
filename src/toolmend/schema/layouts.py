"""What a parameter's format, name and description prescribe for the dates and times that it takes."""

import re
from enum import Enum, auto
from functools import lru_cache
from itertools import pairwise
from typing import Any

from msgspec import Struct, structs

from toolmend.core.patterns import LazyPattern
from toolmend.languages import patterns, words
from toolmend.schema.node import Node
from toolmend.schema.stamps import ISO, LONGEST, Stamp, epoch_scale, read_epoch, read_stamp
from toolmend.text.words import words_of

_DATES = words(lambda one: one.times_parameters.DATES)
_ENDINGS = words(lambda one: one.times_parameters.ENDINGS)
_SUFFIXES = words(lambda one: one.times_parameters.SUFFIXES)
_VAGUE = words(lambda one: one.times_parameters.VAGUE)
_NOT_DATES = words(lambda one: one.times_parameters.NOT_DATES)
_TIMESTAMPS = words(lambda one: one.times_parameters.TIMESTAMPS)
_STARTS = words(lambda one: one.times_parameters.STARTS)
_ENDS = words(lambda one: one.times_parameters.ENDS)
_TRIP_STARTS = words(lambda one: one.times_parameters.TRIP_STARTS)
_TRIP_ENDS = words(lambda one: one.times_parameters.TRIP_ENDS)
_MAYBE_EXCLUSIVE = words(lambda one: one.times_parameters.MAYBE_EXCLUSIVE)
_EDGES, _TRIP_EDGES = _STARTS | _ENDS, _TRIP_STARTS | _TRIP_ENDS
_NAME_WORD = LazyPattern("|".join(sorted(_DATES | _NOT_DATES | _EDGES | _TRIP_EDGES)))

_A_DATE = LazyPattern(patterns(lambda one: one.times_parameters.A_DATE))
_HOLDS_A_DATE = LazyPattern(patterns(lambda one: one.times_parameters.HOLDS_A_DATE))
_OTHER_FORMS = LazyPattern(patterns(lambda one: one.times_parameters.OTHER_FORMS))
_EXCLUSIVE = LazyPattern(patterns(lambda one: one.times_parameters.EXCLUSIVE))
_INCLUSIVE = LazyPattern(patterns(lambda one: one.times_parameters.INCLUSIVE))
_BOTH_ENDS = LazyPattern(patterns(lambda one: one.times_parameters.BOTH_ENDS))
_A_START = LazyPattern(patterns(lambda one: one.times_parameters.A_START))
_AN_END = LazyPattern(patterns(lambda one: one.times_parameters.AN_END))
_A_TRIP = LazyPattern(patterns(lambda one: one.times_parameters.A_TRIP))
_EPOCH = LazyPattern(patterns(lambda one: one.times_parameters.EPOCH))
_MILLISECONDS = LazyPattern(patterns(lambda one: one.times_parameters.MILLISECONDS))
_SECONDS = LazyPattern(patterns(lambda one: one.times_parameters.SECONDS))
_DEFAULT = LazyPattern(patterns(lambda one: one.times_parameters.DEFAULT))

_DAY = LazyPattern(r"\b(?:yyyy([-/.]?)mm\1dd|mm([-/.])dd\2yyyy|dd([-/.])mm\3yyyy)", re.ASCII)
_CLOCK = LazyPattern(r"(?<![a-su-z])hh:m[mi](:ss)?(?![ :\]]{0,2}(?:am|pm|a\b|tt))")
_UTC = LazyPattern(r"\b(?:utc|gmt)\b", re.ASCII)
_FORMATS = {"date": (ISO, ""), "date-time": (ISO, "HH:MM:SS"), "time": ("", "HH:MM:SS")}
_LONGEST_NAME, _LONGEST_DESCRIPTION, _OPENING = 100, 1000, 60


class Edge(Enum):
    """Which part of a period a parameter takes."""

    POINT = auto()
    START = auto()
    END = auto()


class Layout(Struct, frozen=True, eq=False):
    is_declared: bool
    """False if only a value's shape can show that it is a date."""
    edge: Edge = Edge.POINT
    stem: str = ""
    """The name without its edge, which a start shares with its end."""
    is_trip: bool = False
    """An end of a stay or journey, which lies anywhere in a period and not at its edge."""
    is_exclusive: bool | None = None
    """Whether the day itself is left out; None if nothing says."""
    day: str = ""
    """The day's spelling, as in `YYYY-MM-DD`, if one is prescribed."""
    clock: str = ""
    """Likewise `HH:MM` or `HH:MM:SS`."""
    needs_offset: bool = False
    is_utc: bool = False
    is_epoch: bool = False
    epoch_scale: int | None = None
    """1 for seconds and 1000 for milliseconds, if the parameter says which."""
    description: str = ""
    """With the default, in lower case."""
    takes_words: bool = False
    """Whether the description offers other forms than `day` and `clock`."""

    @property
    def is_window_edge(self) -> bool:
        """Whether a period that is named gives this parameter its first or its last day."""
        return self.edge is not Edge.POINT and not self.is_trip

    def read(self, value: Any) -> Stamp | None:
        if type(value) is str:
            return read_stamp(value, self.day) if len(value) <= LONGEST else None
        return read_epoch(value) if self.is_epoch and type(value) in (int, float) else None

    def fits(self, value: Any) -> bool:
        """Whether `value` is written as prescribed, or in a way that the description offers. Its type is not judged."""
        if type(value) is not str:
            return not self.epoch_scale or not self.read(value) or epoch_scale(value) == self.epoch_scale
        stamp, text = self.read(value), value.strip().lower()
        if stamp and stamp.spelling and not stamp.days:
            return False
        if not (self.day or self.clock) or self.takes_words or not text:
            return True
        if stamp:
            return not stamp.spelling or self.day in ("", stamp.spelling)
        return text in self.description and not _DAY.search(text)

    def in_tool(self, description: str) -> "Layout":
        """The tool's own description may say for all its dates that both ends are included."""
        text = description[:_LONGEST_DESCRIPTION].lower()
        is_included = self.is_exclusive is None and _BOTH_ENDS.search(text) and not _EXCLUSIVE.search(text)
        return structs.replace(self, is_exclusive=False) if is_included else self

    def is_default(self, value: Any) -> bool:
        before, found, _ = self.description.rpartition(str(value).lower() or "\0")
        return bool(found and _DEFAULT.search(before[-_OPENING:]))


def fits_layout(key: str, node: Node, value: Any) -> bool:
    """True too for a parameter that prescribes nothing."""
    layout = layout_of(key, node)
    return layout is None or not layout.is_declared or layout.fits(value)


def layout_of(key: str, node: Node, inherited: str = "") -> Layout | None:
    """None if nothing suggests a date. The items of a list have the list's key, and inherit its description."""
    if node.enum or (node.format and node.format not in _FORMATS and "string" in node.types):
        return None
    description = (node.description or inherited)[:_LONGEST_DESCRIPTION]
    if type(default := node.keywords.get("default")) is str:
        description += f" default {default:.40}"
    return _layout(key[:_LONGEST_NAME], node.types, node.format, description)


@lru_cache(maxsize=4096)
def _layout(key: str, types: frozenset[str], form: str, description: str) -> Layout | None:
    name, text = _words_of_name(key), description.lower()
    both = " ".join([*words_of(key), text])
    if types and "string" not in types:
        is_timestamp = "integer" in types and not _TIMESTAMPS.isdisjoint(name[-1:])
        if not is_timestamp and (types.isdisjoint(("integer", "number")) or not _EPOCH.search(both)):
            return None
        scales = [scale for scale, unit in ((1, _SECONDS), (1000, _MILLISECONDS)) if unit.search(both)]
        return _with_edge(Layout(True, is_epoch=True, epoch_scale=scales[0] if len(scales) == 1 else None), name, text)
    day, clock = _FORMATS.get(form) or [
        found[0].upper() if (found := one.search(text)) else "" for one in (_DAY, _CLOCK)
    ]
    # A query or a file name may have a date in it without being one.
    is_described = (day or clock or _A_DATE.search(text)) and not _HOLDS_A_DATE.search(text[:_OPENING])
    is_declared = bool(form in _FORMATS or _is_name_of_a_date(name) or is_described)
    if not is_declared and (_EDGES | _VAGUE).isdisjoint(name[-1:]):
        return None
    layout = Layout(
        is_declared,
        day=day,
        clock=clock.replace("MI", "MM"),
        needs_offset=form == "date-time",
        is_utc=bool(_UTC.search(both)),
        takes_words=form not in _FORMATS and bool(_OTHER_FORMS.search(text)),
    )
    return _with_edge(layout, name, text)


def _words_of_name(key: str) -> list[str]:
    """`check_in` is one word. A script without spaces is searched for the words that matter."""
    name = " ".join(word if word.isascii() else " ".join(_NAME_WORD.findall(word)) for word in words_of(key))
    for first, second in pairwise(name.split()):
        if first + second in _TRIP_EDGES:
            name = name.replace(f"{first} {second}", first + second)
    return name.split()


def _is_name_of_a_date(name: list[str]) -> bool:
    if not name or name[-1] in _NOT_DATES:
        return False
    return not _DATES.isdisjoint(name) or name[-1] in _ENDINGS or (len(name) > 1 and name[-1] in _SUFFIXES)


def _with_edge(layout: Layout, name: list[str], text: str) -> Layout:
    # In start_date_to, the last word decides.
    mark = next((word for marks in (_EDGES, _TRIP_EDGES) for word in reversed(name) if word in marks), "")
    if mark:
        edge = Edge.START if mark in _STARTS | _TRIP_STARTS else Edge.END
    else:
        edge = Edge.START if _A_START.search(text) else Edge.END if _AN_END.search(text) else Edge.POINT
    is_exclusive = None
    if _EXCLUSIVE.search(" ".join([*name, text])):
        # A description of a half-open range names both kinds of end.
        is_exclusive = edge is Edge.END or not _INCLUSIVE.search(text)
    elif _INCLUSIVE.search(text) or (edge is Edge.START and mark not in _MAYBE_EXCLUSIVE):
        is_exclusive = False
    return structs.replace(
        layout,
        edge=edge,
        stem=" ".join(word for word in name if word != mark),
        is_trip=mark in _TRIP_EDGES or bool(mark and _A_TRIP.search(text)),
        is_exclusive=is_exclusive,
        description=text,
    )
