"""The values that a text spells out, whatever tool they are for."""

from collections.abc import Iterator
from typing import Any, Literal

from msgspec import Struct

from toolmend.core.finding import Fact
from toolmend.core.memo import TextMemo
from toolmend.core.patterns import LazyPattern
from toolmend.languages import patterns, words
from toolmend.text.identifiers import CODE, shape_of
from toolmend.text.negation import has_correction, is_ruled_out, is_straightforward, rejections_in, retracted
from toolmend.text.numbers import may_state_number, numbers_in
from toolmend.text.quoting import as_json
from toolmend.text.search import first_claims
from toolmend.text.units import Unit, convert
from toolmend.text.words import STOP_WORDS

MentionKind = Literal["quoted", "url", "email", "code", "number", "ordinal", "name"]

LONGEST = 4000
"""Of a longer text only the two ends are read, since a request stands before or after what was pasted with it."""

_QUOTED = LazyPattern(
    r"""(?<![0-9A-Za-z])(?:"([^"\n]+)"|'((?:[^'\n]|(?<=\w)'(?=[a-z]))+)'|`([^`\n]+)`)(?![0-9A-Za-z])"""
    r"|“([^“”\n]+)”|‘([^‘’\n]+)’|「([^「」\n]+)」|《([^《》\n]+)》"
)
_QUOTE = LazyPattern("[\"'`“‘「《]")
_URL = LazyPattern(r"(?a)\bhttps?://[!#-&(-~]*[\w/=]")
_EMAIL = LazyPattern(r"(?a)(?<![\w.+-])(?:\w{1,20}'(?=\w))?[\w.+-]+@[\w-]+(?:\.[\w-]+)+")
_CAPITAL, _REST = "[A-ZÀ-Þ]", r"[a-zß-ÿ]+(?:-[A-Za-z]+)?"
_NAME = LazyPattern(rf"{_CAPITAL}(?<=[^.!?\s] .){_REST}(?: {_CAPITAL}{_REST})*(?![A-Za-z0-9])")
_PLAIN_WORD = LazyPattern(rf" (?!{patterns(lambda one: one.grammar.LEADING)})[a-z]+(?: |[,.!?](?!\S))")
_NO_NAMES = STOP_WORDS | words(lambda one: one.grammar.CALENDAR)
_MOST_FACTS = 8


class ValueMention(Struct, gc=False):
    kind: MentionKind
    text: str
    start: int
    value: Any
    """A number, or the text without its quotes."""
    unit: Unit | None = None
    is_ruled_out: bool = False
    """As in "not 200"."""
    is_retracted: bool = False
    """As in "200. Sorry, I mean 300"."""

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def stands(self) -> bool:
        return not (self.is_ruled_out or self.is_retracted)


def mentions_in(text: str) -> tuple[ValueMention, ...]:
    """In order, and never overlapping. They are shared between requests, so nobody may change them.

    Digits alone are a number, even if they are an order's. A name is a run of capitalised words inside a sentence,
    so a script without capitals has none.
    """
    return _MENTIONS[text]


def may_take_back(text: str) -> bool:
    """A quick test: if it fails, every mention in `text` stands. Most negations are before a verb: "I don't have"."""
    return not is_straightforward(text) and _TAKES_BACK[text]


def are_alike(one: ValueMention, other: ValueMention) -> bool:
    """Whether one could stand in the place of the other."""
    if one.kind == other.kind == "code":
        return shape_of(one.text) == shape_of(other.text)
    if one.kind == other.kind == "number":
        if one.unit and other.unit:
            return one.unit.dimension == other.unit.dimension
        # An account's number is no rival of an amount.
        return abs(len(str(int(one.value))) - len(str(int(other.value)))) < 3
    return one.kind == other.kind


def amount_facts(request: str) -> list[Fact]:
    """What the amounts are that stand in `request` and are not in plain digits: `"三千八" = 3800`."""
    amounts = (one for one in mentions_in(request) if one.kind == "number" and one.stands)
    return [fact_of(one) for one in amounts if one.value != 1 and str(one.value) not in one.text][:_MOST_FACTS]


def fact_of(mention: ValueMention, into: Unit | None = None) -> Fact:
    """What a mention means as a value. A measure is also given in the unit `into`."""
    value, unit = mention.value, mention.unit
    if unit and into and unit.size != into.size and (converted := convert(value, unit, into)) is not None:
        return Fact(mention.text, f"{converted:.10g} ({into.name})")
    is_measure = unit and unit.dimension not in ("money", "people", "count")
    return Fact(mention.text, f"{value} ({unit.name})" if unit and is_measure else as_json(value))


def _read(text: str) -> tuple[ValueMention, ...]:
    if len(text) > LONGEST:
        half = LONGEST // 2
        head, tail = _read(text[:half]), _read(text[-half:])
        for mention in tail:
            mention.start += len(text) - half
        # A value at a cut may be only part of one.
        return tuple(one for one in head + tail if one.end < half - 2 or one.start > len(text) - half + 2)
    kept = first_claims(_candidates(text), text)
    if may_take_back(text):
        kinds: dict[str, list[ValueMention]] = {}
        for mention in kept:
            kinds.setdefault(shape_of(mention.text) if mention.kind == "code" else mention.kind, []).append(mention)
        for alike in kinds.values():
            _mark_unwanted(text, alike)
    return tuple(kept)


def _candidates(text: str) -> Iterator[ValueMention]:
    """Where two kinds could claim the same words, the more specific one comes first."""
    for found in _QUOTED.finditer(text) if _QUOTE.search(text) else ():
        # Quotes around the whole text mark no value.
        if found[0] != text.strip():
            yield ValueMention("quoted", found[0], found.start(), found[found.lastindex or 0])
    if "://" in text:
        yield from (ValueMention("url", found[0], found.start(), found[0]) for found in _URL.finditer(text))
    if "@" in text:
        yield from (ValueMention("email", found[0], found.start(), found[0]) for found in _EMAIL.finditer(text))
    for number in numbers_in(text) if may_state_number(text) else ():
        if number.is_sure:
            written = text[number.start : number.end]
            yield ValueMention(
                "ordinal" if number.is_ordinal else "number", written, number.start, number.value, number.unit
            )
    for found in CODE.finditer(text):
        if not found[0].isdigit():
            yield ValueMention("code", found[0], found.start(), found[0])
    for found in _NAME.finditer(text):
        if found[0].partition(" ")[0].lower() not in _NO_NAMES:
            yield ValueMention("name", found[0], found.start(), found[0])


def _takes_back(text: str) -> bool:
    following = (one["before"] and _PLAIN_WORD.match(text, one.end()) for one in rejections_in(text))
    return has_correction(text) or any(not word or may_state_number(word[0]) for word in following)


def _mark_unwanted(text: str, alike: list[ValueMention]) -> None:
    for mention in alike:
        mention.is_ruled_out = is_ruled_out(text, mention.start, mention.end)
    # A number corrects one of its own dimension, or one without a unit.
    for dimension in {one.unit and one.unit.dimension for one in alike} if len(alike) > 1 else ():
        rivals = [one for one in alike if not one.unit or one.unit.dimension == dimension]
        taken_back = retracted(text, [(one.start, one.end) for one in rivals])
        for mention in rivals:
            mention.is_retracted |= (mention.start, mention.end) in taken_back


_MENTIONS, _TAKES_BACK = TextMemo(_read), TextMemo(_takes_back, budget=2**18)
