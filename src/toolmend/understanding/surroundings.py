"""What the words around a value say about it: what it is of, which end of a range, or that it is taken back."""

import re
from collections.abc import Sequence

from msgspec import Struct

from toolmend.text.negation import REJECTING
from toolmend.text.words import terms_of
from toolmend.understanding.records import Entity
from toolmend.understanding.units import CUES

_BREAK = re.compile(r"[,;!?，。；！？\n]|\.\s|\band\b|[和及]")
_NOUN_END = re.compile(
    r"[,.;!?，。；！？\n(]|\b(?:and|with|in|at|for|to|from|on|by|if|is|or|when|that|using|over|the|an?)\b|的"
)
_COMMA = re.compile(r"\s*(?:[,，、]\s*(?:and|or)?|and|or|&|[和与與及跟或])\s*")
_RANGE = re.compile(r"\s*(?:to|and|[-–~～到至])\s*")
_REJECTED = re.compile(
    rf"(?:{REJECTING}|\b(?:all|any|every)\w* (?:\w+ )?but)(?: on| for| between(?: \S+ and)?)?\s*$", re.IGNORECASE
)
_REJECTED_AFTER = re.compile("[以之除]外")
_CORRECTION = (
    r"(?:no\b[,.]|(?:no )?wait\b[,.]|sorry|oops|typo|i mean|actually|or rather|scratch that|make (?:it|that)"
    r"|[哦啊噢]不|不[对對]|[说說打写寫][错錯]|改[成为為])"
)
_TAKEN_BACK = re.compile(rf"的?\W*{_CORRECTION}", re.IGNORECASE)
_CORRECTED = re.compile(rf"[,.;(，。；（—-]\s*{_CORRECTION}", re.IGNORECASE)
_LOWER = re.compile(
    r"(?:\b(?:from|above|over|least|(?<!no )(?<!not )(?:more|greater|higher) than|no less than|between)"
    r"|(?<!不)(?:超[过過]|[大高多][于於])|不[低少小][于於]|至少|[从從]|>=?)\W*$",
    re.IGNORECASE,
)
_UPPER = re.compile(
    r"(?:\b(?:to|into|under|below|within|most|(?<!no )(?<!not )(?:less|fewer|lower|cheaper) than"
    r"|not? more than|not exceed\w*)"
    r"|(?<!不)[小低少][于於]|不超[过過]|不[高大多][于於]|最多|[到至去]|<=?)\W*$",
    re.IGNORECASE,
)
_BOUND_AFTER = re.compile(
    r"\s*(?:(or (?:more|above|higher)|and (?:up|above)|以上|\+)|or (?:less|below|lower|fewer)|以[下内內])",
    re.IGNORECASE,
)
_NAME = re.compile(r"(?<=[a-z] )[A-Z][a-z]+")


class Value(Struct, frozen=True):
    """One entity, or a run of them like "3, 4 and 5"."""

    entities: Sequence[Entity]
    before: str
    after: str
    side: int
    cues: dict[str, float]
    has_rival: bool
    """For quoted text, whether the message also has a name that is not in quotes."""


def side_of(before: str, after: str = "") -> int:
    """-1 if the words make a value a lower bound or an origin, 1 if an upper bound or a destination."""
    if bound := _BOUND_AFTER.match(after):
        return -1 if bound[1] else 1
    return 1 if _UPPER.search(before[-24:]) else -1 if _LOWER.search(before[-24:]) else 0


def withdrawn(entities: Sequence[Entity], text: str) -> set[int]:
    """The starts of the values that are ruled out or corrected. In "$3 on A-1, no, $4" that is the $3."""
    # `Dates` looks at times itself.
    starts = {one.start for one in entities if one.kind != "time" and is_rejected(one.start, one.end, text)}
    for at, entity in enumerate(entities):
        if is_taken_back(entity.end, text):
            kinds = [one.kind for one in entities[at + 1 : at + 2]]
            starts.add(next((one for one in entities[at::-1] if one.kind in kinds), entity).start)
    return starts


def is_corrected(start: int, end: int, text: str) -> bool:
    """Whether a correction opens a clause in this part of the text."""
    return bool(_CORRECTED.search(text, start, end))


def is_taken_back(end: int, text: str) -> bool:
    """Whether the words just after a value correct it."""
    return bool(_TAKEN_BACK.match(text, end))


def is_rejected(start: int, end: int, text: str) -> bool:
    """Whether the words next to a value rule it out."""
    return bool(_REJECTED.search(text, max(0, start - 32), start) or _REJECTED_AFTER.match(text, end))


def runs_of(entities: Sequence[Entity], text: str) -> list[list[Entity]]:
    runs: list[list[Entity]] = []
    for entity in entities:
        last = runs[-1][-1] if runs else None
        is_alike = last and last.kind == entity.kind != "list" and last.unit in ("", entity.unit)
        if last and is_alike and _COMMA.fullmatch(text, last.end, entity.start):
            runs[-1].append(entity)
        else:
            runs.append([entity])
    return runs


def in_context(entities: Sequence[Entity], everything: Sequence[Entity], text: str) -> Value:
    first, last = entities[0], entities[-1]
    previous = max((one for one in everything if one.end <= first.start), key=lambda one: one.end, default=None)
    following = next((one for one in everything if one.start >= last.end), None)
    lead, trail = (
        text[previous.end if previous else 0 : first.start],
        text[last.end : following.start if following else None],
    )
    before = _BREAK.split(lead[-80:])[-1]
    cues: dict[str, float] = {}
    for distance, term in reversed(list(enumerate(terms_of(before)[:-5:-1]))):
        cues[term] = 0.7**distance
    for distance, term in enumerate(terms_of(_NOUN_END.split(trail[:40])[0])[:2]):
        cues[term] = max(cues.get(term, 0), 0.8**distance * (1 if first.kind == "number" else 0.7))
    if last.unit:
        cues |= {term: max(cues.get(term, 0), 0.7) for term in terms_of(CUES[last.unit])}
        cues |= dict.fromkeys(terms_of(last.text), 1.0)
    side = side_of(lead, trail)
    if first.kind == "number" and len(entities) == 1:
        if (
            previous
            and previous.kind == "number"
            and _RANGE.fullmatch(lead)
            and ("and" not in lead or side_of(text[: previous.start]) < 0)
        ):
            side = 1
        elif following and following.kind == "number" and _RANGE.fullmatch(trail) and "and" not in trail:
            side = -1
    names = (found.start() for found in _NAME.finditer(text)) if first.kind == "quoted" else ()
    has_rival = any(not any(one.start <= at < one.end for one in everything) for at in names)
    return Value(entities, before, trail, side, cues, has_rival)
