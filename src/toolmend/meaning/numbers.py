"""The numbers in a text, and those that follow from them."""

import math
from collections.abc import Iterator
from itertools import combinations

from toolmend.core.patterns import LazyPattern

SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen""".split()
TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
ORDINALS = """first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth
    fifteenth sixteenth seventeenth eighteenth nineteenth twentieth""".split()
_WORDS: dict[str, float] = (
    {word: number for number, word in enumerate(SMALL)}
    | {word: 10 * number for number, word in enumerate(TENS, 2)}
    | {word: number for number, word in enumerate(ORDINALS, 1)}
    | {"twice": 2, "double": 2, "couple": 2, "pair": 2, "both": 2, "triple": 3, "half": 0.5, "quarter": 0.25}
)
_SCALES = {"dozen": 12, "hundred": 1e2, "thousand": 1e3, "grand": 1e3, "million": 1e6, "billion": 1e9, "trillion": 1e12}
_SUFFIXES = _SCALES | {"k": 1e3, "m": 1e6, "mn": 1e6, "b": 1e9, "bn": 1e9, "w": 1e4, "lakh": 1e5, "crore": 1e7}
_SUFFIXES |= {
    "百": 1e2,
    "千": 1e3,
    "万": 1e4,
    "萬": 1e4,
    "百万": 1e6,
    "百萬": 1e6,
    "千万": 1e7,
    "千萬": 1e7,
    "亿": 1e8,
    "億": 1e8,
}
_HAN_DIGITS = {
    character: digit
    for digit, characters in enumerate("零〇 一壹幺 二两兩俩贰貳 三仨叁 四肆 五伍 六陆 七柒 八捌 九玖".split())
    for character in characters
}
_HAN_UNITS = {
    character: 10**power
    for power, characters in {1: "十拾", 2: "百佰", 3: "千仟", 4: "万萬", 8: "亿億"}.items()
    for character in characters
}

_DIGITS = LazyPattern(
    r"(\d{1,24}(?:[.,]\d{1,24}){0,6}|\.\d{1,24})"
    r"(?:(?:e| ?[x×*] ?10(?:\^|\*\*)\(?)([-+]?\d{1,2}))?"
    rf"(?: ?({'|'.join(sorted(_SUFFIXES, key=len, reverse=True))})(?![a-z]))?"
)
_HAN = LazyPattern(rf"[{''.join(_HAN_DIGITS | _HAN_UNITS)}]{{1,24}}")
_ANY = rf"(\d{{1,12}}|{_HAN.pattern})"
_ONE = r"([1-9一二两兩三四五六七八九])"
_SHORTHAND = LazyPattern(rf"{_ANY}([块塊元万萬千])零?{_ONE}(?:[毛角]{_ONE}?)?(?![\d十百千])")
"""The last digit counts in the next unit down: 三块五, 2万3."""
_SHARE = LazyPattern(rf"{_ANY} ?(折|成|打(?![折\d]))")
_EXCLUSIVE = LazyPattern(r"(?:(more than |超过|多于)|(?:less|fewer) than |少于|不到)(\d{1,2})(?![\d%]|[.,]\d)")
"""More than 5 is at least 6."""
_SPACED = LazyPattern(r"(?<![\d.])\d{1,3}(?: \d{3}){1,4}(?!\d)")
_DICTATED = LazyPattern(rf"\b(?:(?:{'|'.join(SMALL[:10])})\b[ ,-]{{0,2}}){{3,15}}")
_COMPANY = LazyPattern(
    r"\b(?:me|myself)(?:, (?:my |our )?\w+){0,6},? (?:and|plus) (?!then\b|i\b)|\band (?:me|myself)\b|\bmy \w+ and i\b"
    r"|我[和跟与與、]|[和跟]我"
)
_LARGEST_PARTY = 8
_DATE = LazyPattern(r"(\d{4})-\d\d-\d\d")
_WORD = LazyPattern(r"[a-z]+")

_CONVERSIONS = [
    (LazyPattern(units), factors)
    for units, factors in {
        r"hour|\bhrs?\b|\d ?h\b|minute|\bmins?\b|小时|小時|分钟|分鐘": (60, 3600, 60_000, 3_600_000),
        r"\bdays?\b|week|fortnight|天|周|週|星期": (7, 14, 24, 168, 1440, 86_400),
        r"month|year|annual|quarter|decade|centur|月|年": (3, 4, 10, 12, 30, 52, 365),
        r"kilo|milli|micro|nano|\d ?[kmµμn][a-z]{1,2}\b|second|lit(?:er|re)|gram|\bton": (1e3, 1e6, 1e9),
        r"公里|千|毫|微|斤|吨|噸|秒": (1e3, 1e6, 500),
        r"\d ?[kmgt]i?b\b|byte": (2**10, 2**20, 2**30),
        r"mile|英里": (1.609, 1609.3, 5280),
        r"feet|foot|\bft\b|inch|英尺|英寸": (12, 2.54, 30.48, 0.3048, 0.0254),
        r"pound|\blbs?\b|磅": (0.4536, 453.6, 16),
        r"diameter|radius|half|double|twice|直径|直徑|半|倍|斤": (2,),
        r"折|成": (10,),
        r"\bpi\b|π|radian|弧度": (math.pi, math.pi / 180),
    }.items()
]
MOST_TERMS = 10
"""Numbers among which arithmetic is tried."""


def numbers_in(text: str) -> set[float]:
    """Every reading of every number in lower-case `text`, without its sign: `1,500` is also 1.5, 1 and 500."""
    found: set[float] = set()
    for digits, exponent, suffix in _DIGITS.findall(_DATE.sub(r"\1", text)):
        readings = list(_readings(digits))
        found.update(readings)
        if scale := 10.0 ** int(exponent) if exponent else _SUFFIXES.get(suffix):
            found.update(reading * scale for reading in readings)
    found.update(_spelled(_WORD.findall(text)))
    for more, digits in _EXCLUSIVE.findall(text):
        found.add(int(digits) + (1 if more else -1))
    found.update(float(grouped.replace(" ", "")) for grouped in _SPACED.findall(text))
    for words in _DICTATED.findall(text):
        found.add(int("".join(str(SMALL.index(word)) for word in _WORD.findall(words))))
    if not text.isascii():
        found.update(number for run in _HAN.findall(text) for number in _chinese(run))
        found.update([0.5] if "半" in text else [])
        found.update(_idioms(text))
    return found


def is_among(number: float, numbers: set[float]) -> bool:
    """Whether `number` is one of `numbers`, perhaps as a percentage or in cents."""
    return any(abs(number * scale - one) <= 1e-9 * one for one in numbers for scale in (1, 100, 0.01))


def follows_from(number: float, numbers: set[float], text: str) -> bool:
    """Whether one step leads from `numbers` to `number`: a change of a unit that `text` names, or arithmetic."""
    # "My wife and me" is a count, and what a bill is split by.
    parties = range(2, _LARGEST_PARTY + 1) if _COMPANY.search(text) else ()
    if any(number == size or any(abs(number - one / size) < 0.01 for one in numbers) for size in parties):
        return True
    factors = [factor for units, some in _CONVERSIONS if units.search(text) for factor in some]
    converted = (other for one in numbers | {1} for factor in factors for other in (one * factor, one / factor))
    if any(abs(number - other) <= 0.005 * other for other in converted):
        return True
    terms = sorted(numbers - {0})[-MOST_TERMS:]
    results = [0.0]
    for term in terms:
        results += [total + term for total in results]
    for a, b in combinations(terms, 2):
        results += (b - a, a * b, a / b, b / a, a * b / 100, b + a * b / 100, b - a * b / 100)
    # To the cent, since prices are rounded.
    return any(abs(number - result) <= min(0.0051, result / 200) for result in results)


def _readings(digits: str) -> Iterator[float]:
    for written in {digits.replace(",", ""), digits.replace(".", "").replace(",", "."), *digits.split(",")}:
        if written.count(".") < 2 and (written == digits or "," in digits or digits[-4:-3] == "."):
            yield float(written)
        elif written == digits:
            yield from map(float, filter(None, written.split(".")))


def _spelled(words: list[str]) -> Iterator[float]:
    total = group = 0.0
    for word in words:
        if word in _WORDS:
            yield _WORDS[word]
            group += _WORDS[word]
        elif word in ("dozen", "hundred"):
            group = (group or 1) * _SCALES[word]
        elif word in _SCALES:
            total, group = total + (group or 1) * _SCALES[word], 0
        else:
            if word not in ("and", "a"):
                total = group = 0
            continue
        yield total + group


def _idioms(text: str) -> Iterator[float]:
    for whole, unit, tenths, hundredths in _SHORTHAND.findall(text):
        yield round(
            (_value(whole) + _value(tenths) / 10 + _value(hundredths or "0") / 100) * _HAN_UNITS.get(unit, 1), 2
        )
    for count, unit in _SHARE.findall(text):
        number = _value(count)
        yield number * 12 if unit == "打" else number / (10 if number < 10 else 100)


def _value(numeral: str) -> float:
    return int(numeral) if numeral.isdecimal() else max(_chinese(numeral))


def _chinese(run: str) -> Iterator[float]:
    digits = [_HAN_DIGITS[character] for character in run if character in _HAN_DIGITS]
    if len(digits) == len(run):
        yield from (*digits, int("".join(map(str, digits))))
        return
    total = group = digit = 0
    unit = 10
    for character in run:
        if character in _HAN_DIGITS:
            digit = _HAN_DIGITS[character]
            unit = unit if digit else 10
        elif (unit := _HAN_UNITS[character]) < 10**4:
            group, digit = group + (digit or 1) * unit, 0
        else:
            total = (total + group + digit or 1) * unit if total < unit else total + (group + digit) * unit
            group = digit = 0
    # A last digit counts in the next unit down: 两千五 is 2500, and 两千零五 is 2005.
    yield total + group + digit * unit // 10
