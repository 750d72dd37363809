"""The values that a message spells out, whatever tool it is for. No two overlap."""

import re
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from typing import Any

from toolmend.reading import decoded
from toolmend.text.numbers import CARDINALS, readings_in
from toolmend.text.pointers import pointers_in
from toolmend.understanding.records import Entity, EntityKind
from toolmend.understanding.units import AFTER_NUMBER, UNIT_OF

_LIST = re.compile(r"\[[^\[\]]*(?:\[[^\[\]]*\][^\[\]]*)*\]")
_QUOTED = re.compile(
    r"""(?<![0-9A-Za-z])(?:"([^"\n]+)"|'((?:[^'\n]|(?<=\w)'(?=[a-z]))+)'|`([^`\n]+)`)(?![0-9A-Za-z])"""
    r"|“([^“”\n]+)”|‘([^‘’\n]+)’|「([^「」\n]+)」|《([^《》\n]+)》"
)
_PATTERNED: dict[EntityKind, tuple[str, re.Pattern[str]]] = {
    "url": ("://", re.compile(r"\bhttps?://[!#-&(-~]*[\w/=]", re.ASCII)),
    "email": ("@", re.compile(r"(?<![\w.+-])(?:\w{1,20}'(?=\w))?[\w.+-]+@[\w-]+(?:\.[\w-]+)+", re.ASCII)),
}
"""With a mark that each must have, which is quicker to look for."""
_PLACE = re.compile(
    r"\b(?:in|to|from|for|near|of|and|is) ((?:St\. |[A-Z][a-z]+ ){0,2}[A-Z][a-z]+, [A-Z]{2})\b(?!,? (?:\d{5}|US))"
)
_TOKEN = re.compile(r"(?<![\w#/~.\\-])(?:[A-Z]:[/\\]|~/|\.\.?/|[#/])?\w(?:[\w./\\-]*\w)?", re.ASCII)
_IS_CODE = re.compile(
    r"#\w|.*[A-Za-z].*\d|.*\w_\w|(?:[A-Z]:|[~.]+|/[\w.-]+)[/\\]|\d+(?:[.-]\d+){2}|.*[a-z]{2}\.[a-z]{2,4}$|\d+[A-Za-z]+\d"
).match
_GOES_ON = re.compile(r"[/\\]?[*+~@%]|[/\\][^\s,.;，。；]")
_LONGEST_CODE = 256
SMALL = [word for word, value in CARDINALS.items() if word.isascii() and value < 20]
TENS = [word for word, value in CARDINALS.items() if word.isascii() and 20 <= value < 100]
_BELOW_100 = rf"(?:(?:{'|'.join(TENS)})(?:[ -](?:{'|'.join(SMALL[1:10])}))?|{'|'.join(SMALL)})\b"
_SCALE = "(?:hundred|thousand|million|billion|dozen)"
_NUMBER = re.compile(
    rf"""(?<![0-9a-z_.^/:*百千万萬亿億])
        (?P<sign>(?<![0-9a-z)%])[-−负]|零下|negative\ |(?<=\b(?:to|of|is|at)\ )minus\ )?(?P<money>[$€£¥￥]\s?)?
        (?P<digits>(?:[1-9]\d{{0,2}}(?:,\d{{3}})+(?!\d)|\d{{1,18}})(?:\.\d{{1,18}})?(?:e[-+]?\d\d?)?)
        (?![\d^*]|[./:]\d|\s?[x×*]\s?10)(?(money)(?!,\d))
        (?:\s?(?P<scale>(?(money)k|(?-i:k))\b|thousand\b|million\b|billion\b|[百千]?[万萬]|[亿億]|百(?!分)|千(?![克米瓦])))?
    | (?<![a-z-])(?<!\ba\ )
      (?P<words>(?:{_BELOW_100}|a(?=\ {_SCALE}))(?:\ {_SCALE}(?:\ (?:and\ )?{_BELOW_100})?){{0,5}})\b
      (?!-[a-z]+ed\b|[-\ ]way\b)
    | (?<![第周週期拜\d零〇一二两兩三四五六七八九十百千万萬亿億])(?P<minus>[负負]|零下)?
      (?P<han>[一二两兩三四五六七八九十](?:[零〇一二两兩三四五六七八九十百万萬亿億]|千(?![克米瓦])){{0,20}}(?:[点點][零一二三四五六七八九]{{1,6}})?)""",
    re.ASCII | re.IGNORECASE | re.VERBOSE,
)
_NARROW = str.maketrans("０１２３４５６７８９", "0123456789")
_SCALES = {"k": 3, "thousand": 3, "million": 6, "billion": 9, "百": 2, "千": 3, "万": 4, "萬": 4, "亿": 8, "億": 8}
# Each of these leaves the amount other than the number alone: 三块五, 两天半, 十几个, "2 and a half".
_INEXACT = re.compile(r"[半多几幾来來余餘]|[一二两三四五六七八九\d](?![\d个個件张張人位天])| and a (?:half|quarter)")
_UNREAD_UNIT = re.compile(
    r"[A-Za-zµμπΩ毛角折打]| ?(?:pi|π|[mµμnpkM][FHΩVAWJL]|[kMG]Hz|lakhs?|crores?|dozen|hundred|grand|bn|trillion)\b"
)
_TWO_DIGITS = re.compile("[一二两兩三四五六七八九]{2}")


def entities_in(text: str, times: Iterable[Entity]) -> list[Entity]:
    """In the order of the text. Where two kinds could claim the same words, the more specific one has them."""
    claimed = bytearray(len(text))
    kept = []
    for entity in _candidates(text, list(times)):
        if not any(claimed[entity.start : entity.end]):
            claimed[entity.start : entity.end] = b"\1" * len(entity.text)
            kept.append(entity)
    return sorted(kept, key=lambda entity: entity.start)


def _candidates(text: str, times: Sequence[Entity]) -> Iterator[Entity]:
    for found in _LIST.finditer(text):
        if type(value := decoded(found[0])) is list:
            yield Entity("list", found[0], found.start(), value)
    spans = {(one.start, one.end) for one in times}
    for found in _QUOTED.finditer(text):
        # Quotes around the whole message mark no value.
        if found.span(inner := found.lastindex or 0) not in spans and found[0] != text.strip():
            yield Entity("quoted", found[0], found.start(), found[inner])
    for kind, (mark, pattern) in _PATTERNED.items():
        if mark in text:
            yield from (Entity(kind, found[0], found.start(), found[0]) for found in pattern.finditer(text))
    yield from times
    yield from (Entity("place", found[1], found.start(1), found[1]) for found in _PLACE.finditer(text))
    numbers = [entity for found in _NUMBER.finditer(text.translate(_NARROW)) if (entity := _number(found, text))]
    yield from (one for one in numbers if one.unit)
    for found in _TOKEN.finditer(text):
        word = found[0]
        if not word.isalpha() and len(word) <= _LONGEST_CODE and _IS_CODE(word) and not _NUMBER.fullmatch(word):
            # The start of a path or a pattern would name something else.
            yield Entity("fragment" if _GOES_ON.match(text, found.end()) else "code", word, found.start(), word)
    for phrase in pointers_in(text):
        if not phrase.bare or phrase.kind == "place":
            yield Entity("reference", phrase.words, phrase.start, None)
    yield from numbers


def _number(found: re.Match[str], text: str) -> Entity | None:
    after = AFTER_NUMBER.match(text, found.end())
    unit = UNIT_OF[found["money"].strip()] if found["money"] else UNIT_OF[after[1].lower()] if after else ""
    end = after.end() if after and not found["money"] else found.end()
    if _INEXACT.match(text, end) or (end == found.end() and _UNREAD_UNIT.match(text, end)):
        return None
    if digits := found["digits"]:
        scale = found["scale"] or ""
        power = _SCALES[scale.lower()] if scale.lower() in _SCALES else sum(map(_SCALES.__getitem__, scale))
        amount = Decimal(digits.replace(",", "")).scaleb(power) * (-1 if found["sign"] else 1)
    elif words := found["words"]:
        if words.lower() == "one" and not unit:
            return None
        amount = Decimal(max(readings_in(words.lower())))
    else:
        whole, _, fraction = found["han"].replace("點", "点").partition("点")
        # 一 is also the article, a lone numeral part of many words, and 三四 "three or four".
        is_a_word = len(found["han"]) == 1 and (not unit or text[found.start() : end] in ("一个", "一個"))
        if is_a_word or _TWO_DIGITS.search(whole):
            return None
        decimals = "".join(str("零一二三四五六七八九".index(digit)) for digit in fraction)
        amount = Decimal(f"{int(max(readings_in(whole)))}.{decimals}") * (-1 if found["minus"] else 1)
    value: Any = int(amount) if amount == int(amount) else float(amount)
    return Entity("number", text[found.start() : end], found.start(), value, unit)
