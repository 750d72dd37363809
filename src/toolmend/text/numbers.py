"""The numbers in a text: 1,500, 1.5k, "fifteen hundred", 一千五, each with its place and its unit."""

import re
from collections.abc import Iterator
from itertools import pairwise
from string import ascii_lowercase

from msgspec import Struct, structs

from toolmend.core.memo import TextMemo
from toolmend.core.patterns import LazyPattern
from toolmend.languages import patterns, table, words
from toolmend.text.units import AFTER, BEFORE, Unit, convert
from toolmend.text.words import NOT_IN_WORD, any_of, lowered

CARDINALS: dict[str, int] = table(lambda one: one.numbers.CARDINALS)
ORDINALS: dict[str, int] = table(lambda one: one.numbers.ORDINALS)
SCALES: dict[str, int] = table(lambda one: one.numbers.SCALES)
_SHORT_SCALES: dict[str, int] = table(lambda one: one.numbers.SHORT_SCALES)
_NEVER_LAST = words(lambda one: one.numbers.NEVER_LAST)
_IMPLIED: dict[str, float] = table(lambda one: one.numbers.IMPLIED)


class Number(Struct):
    start: int
    end: int
    """The span takes in the sign and the unit."""
    value: float
    """An `int` if it is whole."""
    unit: Unit | None = None
    is_ordinal: bool = False
    is_sure: bool = True
    """False for what may be no amount, or not this one: "one", the 三 of 三亚, "March 3", 十几个, 5µF."""


def _said(name: str) -> str:
    return patterns(lambda one: getattr(one.numbers, name))


_DIGIT = any_of(word for word, value in CARDINALS.items() if value < 10)
_SCALE, _UNIT = any_of(SCALES), any_of(AFTER)
_FIGURE = r"(?:[1-9]\d{0,2}(?:,\d{3}){1,6}(?!\d)|\d{1,24})(?:\.\d{1,24})?|\.\d{1,24}"
_PIECE = LazyPattern(
    rf"{NOT_IN_WORD}(?![ ,])(?:"
    rf"(?P<figure>{_FIGURE})(?:(?:e| ?[x×*] ?10(?:\^|\*\*)\(?)(?P<power>[-+]?\d\d?)\)?)?"
    rf"|(?P<half>{_said('HALF')})"
    rf"|(?P<dictated>{_DIGIT}(?:[ -]?{_DIGIT}){{2,23}})(?! ?{_SCALE})"
    rf"|(?P<word>{any_of(CARDINALS | ORDINALS)})(?:{_said('POINT')}(?P<decimals>(?: ?{_DIGIT}){{1,6}})(?!{_DIGIT}))?"
    rf"|(?!{any_of(BEFORE)})(?P<scale>{_SCALE})|{_said('ONE')}(?= (?:{_SCALE}|{_UNIT})))",
    re.ASCII,
)
_DIGITS = LazyPattern(_DIGIT)
_JOINER = LazyPattern(f"{_said('JOINER')}|")
_WITH_TENTHS = LazyPattern(_said("SCALES_WITH_TENTHS"))
_TENTHS_OF_UNIT = LazyPattern(rf"{_said('UNITS_WITH_TENTHS')}(?!{_UNIT})")
_SHORT_SCALE = LazyPattern(any_of(_SHORT_SCALES))
_UNIT_AFTER = LazyPattern(rf"(?! {any_of(BEFORE)}\d)[ -]?({_UNIT})(?![/^²³]| per | squared)")
"""The sign in "order 17 $45" is the second number's."""
_SCALE_AFTER = LazyPattern(f" ({_SCALE})")
_AND_A_HALF = LazyPattern(_said("AND_A_HALF"))
_BEFORE = LazyPattern(
    rf"{NOT_IN_WORD}(?:(?P<rank>{_said('ORDINAL_BEFORE')} ?)|(?P<minus>(?<![\w)%])[-−]|{_said('MINUS')})?"
    rf"(?:(?P<unit>{any_of(BEFORE)}) ?)?)\Z",
    re.ASCII,
)
_RANK_AFTER = LazyPattern(_said("ORDINAL_AFTER"), re.ASCII)
_UNSURE_BEFORE = LazyPattern(rf"(?:[a-z_^*#]|\w[-/:.,]|(?<![\w-])\d{{3,4}} |{_said('NO_AMOUNT_BEFORE')})\Z", re.ASCII)
_UNSURE_AFTER = LazyPattern(rf"[a-z_^*µμπ]|[-/:.,]?\d| \d{{3}}|{_DIGIT}|{_said('NO_AMOUNT_AFTER')}", re.ASCII)
_NEAR = 20
_OWN_DIGIT = LazyPattern(r"\d(?<!\w\d)(?<!\w-\d)")
_WORD = LazyPattern("[a-z]+")
_HINTS = words(lambda one: one.numbers.HINTS).union(CARDINALS, ORDINALS, SCALES, BEFORE)

_DATE = LazyPattern(r"(\d{4})-\d\d-\d\d(?:[Tt ]\d\d:\d\d(?::\d\d)?)?")
_FIGURES = LazyPattern(rf"(?:{_FIGURE})(?:e[-+]?\d\d?(?!\w))?", re.ASCII)
_SPACED = LazyPattern(r"(?<![\d.,])\d{1,3}(?: \d{3}){1,4}(?!\d)", re.ASCII)
_MARKED = LazyPattern(r"\d{1,24}(?:[.,]\d{1,24}){0,6}", re.ASCII)
_DOTTED = LazyPattern(r"[1-9]\d{0,2}\.\d{3}")
"""In much of the world, 1.500 is fifteen hundred."""
_TENTHS = LazyPattern(_said("TENTHS"))
_SHARE = LazyPattern(rf"((?:\d|{_DIGIT}){{1,2}}) ?{_TENTHS.pattern}")
_IMPLYING = LazyPattern(any_of(_IMPLIED))


def numbers_in(text: str) -> list[Number]:
    """In order, and never overlapping. "2 hours 30 minutes" is one number, in hours."""
    text = lowered(text)
    numbers: list[Number] = []
    for number in map(structs.replace, _NUMBERS[text]):
        last = numbers[-1] if numbers else None
        if last and (rest := _as_rest_of(last, number, text)):
            last.end, last.value = number.end, _tidy(last.value + rest)
        else:
            if last and _run_together(last, number, text):
                last.is_sure = number.is_sure = False
            numbers.append(number)
    return numbers


def may_state_number(text: str) -> bool:
    """A quick test: if it fails, no number in `text` is sure. Digits that end a code, as in SO-17, are not."""
    return not text.isascii() or bool(_OWN_DIGIT.search(text)) or not _HINTS.isdisjoint(_WORD.findall(text.lower()))


def number_of(text: str) -> Number | None:
    """The number that is the whole of `text`, such as a value or a cell."""
    found = numbers_in(text := text.strip()) if len(text) <= 64 else []
    return found[0] if found and (found[0].start, found[0].end) == (0, len(text)) else None


def readings_in(text: str) -> frozenset[float]:
    """Every number that a reader could take from `text`, without its sign: a bare `1,500` is also 1.5, 1 and 500."""
    return _READINGS[text]


def _readings(text: str) -> frozenset[float]:
    text = _DATE.sub(r"\1", lowered(text))
    numbers = _NUMBERS[text]
    found = {*stated_in(text), *(abs(number.value) for number in numbers)}
    found.update(float(grouped.replace(" ", "")) for grouped in _SPACED.findall(text))
    # "Two fifty" is 250 or 2.50.
    for first, second in pairwise(numbers):
        if _run_together(first, second, text) and 0 <= second.value < 100:
            found |= {abs(first.value) * 100 + second.value, abs(first.value) + second.value / 100}
    plain = {
        at
        for one in numbers
        if one.is_sure and (one.unit or "," not in text[one.start : one.end])
        for at in range(one.start, one.end)
    }
    for figure in _MARKED.finditer(text):
        if figure.start() not in plain or _DOTTED.fullmatch(figure[0]):
            found.update(map(float, re.split("[.,]", figure[0])))
            found.add(float(re.sub("[.,]", "", figure[0])))
            if figure[0].count(",") == 1:
                found.add(float(figure[0].replace(".", "").replace(",", ".")))
    return frozenset(found)


def figures_in(data: str) -> set[float]:
    """The numbers in digits, without their signs. For what a program wrote, this is enough and far quicker."""
    return {float(figure.replace(",", "")) for figure in set(_FIGURES.findall(_DATE.sub(r"\1", data)))}


def stated_in(text: str) -> list[float]:
    """The figures of `text` that one might reckon with, without their signs: also "half", "twice" and 八折."""
    text = lowered(text)
    found = [abs(one.value) for one in numbers_in(text) if one.is_sure or one.value == 0.5]
    if _TENTHS.search(text):
        found += [float(f"0.{_digits(share)}") for share in _SHARE.findall(text)]
    return found + [_IMPLIED[word] for word in _IMPLYING.findall(text)]


def _numbers(text: str) -> Iterator[Number]:
    at = 0
    while piece := _PIECE.search(text, at):
        number = _numeral(text, piece)
        _read_before(text, number, at)
        _read_after(text, number, is_figure=bool(piece["figure"]))
        is_alone = piece.end() == number.end or (piece.lastgroup is None and abs(number.value) == 1)
        if is_alone and not piece["figure"] and not number.is_ordinal:
            # "One" is also a pronoun, "a day" may be a rate, and a lone character is part of many words.
            number.is_sure &= number.value > 1 and len(piece[0]) > 1
        number.value, at = _tidy(number.value), number.end
        yield number


def _numeral(text: str, first: re.Match[str]) -> Number:
    """The longest run of pieces from `first` on that makes one number."""
    number = Number(first.start(), first.end(), 0, is_sure=SCALES.get(first[0], 10) == 10)
    parts: list[tuple[float, float]] = []  # Each has its place, below which the next must stay.
    piece: re.Match[str] | None = first
    previous, scaled = "", number
    while piece and not number.is_ordinal:
        if scale := SCALES.get(piece[0]):
            smaller = [value for value, place in parts if place < scale]
            # In 三千克, 千 belongs to the unit.
            if parts and (not smaller or _UNIT_AFTER.match(text, piece.start())):
                break
            parts[len(parts) - len(smaller) :] = [((sum(smaller) or 1) * scale, scale)]
            if len(parts) > 1 and parts[-1][0] >= parts[-2][1]:
                return scaled  # "One hundred and two hundred" are two numbers.
            scaled = Number(number.start, piece.end(), sum(value for value, _ in parts))
        else:
            value = _value(piece)
            is_spaced_figure = piece["figure"] and piece.start() > number.end
            if parts and (value >= parts[-1][1] or parts[-1][1] == 1 or is_spaced_figure or not piece.lastgroup):
                break
            is_last = text[piece.end() : piece.end() + 1] not in SCALES
            if parts and is_last and piece[0] in _NEVER_LAST:
                break
            if is_last and len(piece[0]) == 1 and _WITH_TENTHS.fullmatch(previous):
                value *= SCALES[previous] // 10
            if value or not parts:
                parts.append((value, 10 if piece["word"] and value in range(20, 100, 10) else 1))
            number.is_ordinal = piece[0] in ORDINALS
        number.end, previous = piece.end(), piece[0]
        piece = _next_piece(text, piece.end())
    number.value = sum(value for value, _ in parts)
    return number


def _next_piece(text: str, at: int) -> re.Match[str] | None:
    for end in range(at, min(at + 6, len(text))):
        if _JOINER.fullmatch(text, at, end) and (piece := _PIECE.match(text, end)):
            return piece
    return None


def _value(piece: re.Match[str]) -> float:
    if figure := piece["figure"]:
        figure = figure.replace(",", "")
        return int(figure) if figure.isdigit() and not piece["power"] else float(f"{figure}e{piece['power'] or 0}")
    if piece["dictated"]:
        return int(_digits(piece["dictated"]))
    if word := piece["word"]:
        whole = CARDINALS.get(word, ORDINALS.get(word, 0))
        return float(f"{whole}.{_digits(piece['decimals'])}") if piece["decimals"] else whole
    return 0.5 if piece["half"] else 1


def _digits(spelled: str) -> str:
    return _DIGITS.sub(lambda digit: str(CARDINALS[digit[0]]), spelled).replace(" ", "").replace("-", "")


def _read_before(text: str, number: Number, floor: int) -> None:
    """A sign, a currency or the mark of an ordinal. The previous number ends at `floor`."""
    if before := _BEFORE.search(text, max(floor, number.start - _NEAR), number.start):
        number.start, number.unit = before.start(), BEFORE.get(before["unit"])
        number.is_ordinal |= bool(before["rank"])
        number.value *= -1 if before["minus"] else 1
    follows_another = number.start == floor > 0 and text[floor - 1] in CARDINALS
    if follows_another or _UNSURE_BEFORE.search(text, max(0, number.start - _NEAR), number.start):
        number.is_sure = False


def _read_after(text: str, number: Number, *, is_figure: bool) -> None:
    """A short scale, a unit, a half or tenths, or the ending of an ordinal."""

    def take(pattern: LazyPattern) -> re.Match[str] | None:
        if found := pattern.match(text, number.end):
            number.end = found.end()
        return found

    if number.is_ordinal or (is_figure and take(_RANK_AFTER)):
        number.is_ordinal = True
        return
    prefix = number.unit
    # 5m is metres, and $5m millions.
    if is_figure and (number.unit or not _UNIT_AFTER.match(text, number.end)) and (scale := take(_SHORT_SCALE)):
        number.value *= _SHORT_SCALES[scale[0]]
    # The half of "a million and a half" is half a million.
    whole = SCALES.get(text[number.start : number.end].rpartition(" ")[2], 1) if not is_figure else 1
    half = take(_AND_A_HALF)
    if not number.unit and (unit := take(_UNIT_AFTER)):
        number.unit = AFTER[unit[1]]
        half = half or take(_AND_A_HALF)
        if tenths := take(_TENTHS_OF_UNIT):
            number.value += float("0." + _digits("".join(filter(None, tenths.groups()))))
    if half:
        number.value += (1 if number.unit else whole) / 2
        if scale := take(_SCALE_AFTER):
            number.value *= SCALES[scale[1]]
    if number.unit is prefix and _UNSURE_AFTER.match(text, number.end):
        number.is_sure = False


def _run_together(first: Number, second: Number, text: str) -> bool:
    """Whether two numbers are really parts of one: "twelve fifty", 1h30, 5'11."""
    gap, is_spelled = text[first.end : second.start], text[second.start] in ascii_lowercase
    return not (second.unit or first.is_ordinal or second.is_ordinal) and (
        gap == " " if is_spelled else gap in "'" and text[second.start].isdigit()
    )


def _as_rest_of(whole: Number, part: Number, text: str) -> float | None:
    """`part` in the unit of `whole`, if it only adds the smaller units to it."""
    if not (whole.unit and part.unit and _JOINER.fullmatch(text, whole.end, part.start)):
        return None
    rest = convert(part.value, part.unit, whole.unit)
    return rest if rest and rest < 1 and part.unit.size < whole.unit.size else None


def _tidy(value: float) -> float:
    if type(value) is int:
        return value
    value = float(f"{value:.15g}")
    return int(value) if value.is_integer() else value


_NUMBERS = TextMemo(lambda text: tuple(_numbers(text)), budget=2**20)
_READINGS = TextMemo(_readings)
