"""A quick look for words of time, which spares most texts the grammar in `when/` and its import."""

from collections.abc import Iterator
from functools import cache

from toolmend.core.patterns import LazyPattern
from toolmend.languages import LANGUAGES, Language
from toolmend.text.words import STOP_WORDS, lowered

_TIME_KINDS = frozenset(
    """length unit units whole_units month weekday weekdays days_of_week relative relative_pair dependent
    relative_part dependent_part now unit_to_date
    unit_end holiday lunar_month part_of_year days_of_month meridiem hour_mark named_hour
    hour_letter day_part day_mark month_mark decade_mark half_more week_of season that_day week_after""".split()
)
CONTENT = _TIME_KINDS | {"numeral", "ordinal", "number", "serial", "clock", "time", "brief"}
"""Every expression has a token of one of these kinds."""

_ATOM = LazyPattern(r"[a-z]+|\d+|\S")
_WORD_OR_DIGIT = LazyPattern(r"[a-z]+|\d")


def may_hold_time(text: str) -> bool:
    text = lowered(text)
    if not text.isascii() and not _characters().isdisjoint(text):
        return True
    return not _words().isdisjoint(_WORD_OR_DIGIT.findall(text))


@cache
def _words() -> set[str]:
    """The digits, and the longest telling word of each phrase in ASCII."""
    found = set("0123456789")
    for kind, phrase in _phrases():
        if phrase.isascii():
            telling = [one for one in _ATOM.findall(phrase) if kind == "month" or one not in STOP_WORDS]
            found.add(max(telling, key=len, default=""))
    return found


@cache
def _characters() -> set[str]:
    """One from each of the other phrases, with its variants."""
    found: set[str] = set()
    for kind, phrase in sorted(_phrases(), key=lambda entry: len(entry[1])):
        if kind in _TIME_KINDS and not phrase.isascii() and found.isdisjoint(phrase):
            found.add(next(one for one in reversed(phrase) if not one.isascii()))
    variants = (pair for one in LANGUAGES.values() for pair in zip(*one.times.VARIANTS, strict=True))
    return found | {old for old, new in variants if new in found}


def _phrases() -> Iterator[tuple[str, str]]:
    """Each with its kind."""
    for language in LANGUAGES.values():
        yield from ((kind, phrase) for kind, group in _groups(language) for phrase in group.split("|"))


def _groups(language: Language) -> Iterator[tuple[str, str]]:
    numbers = (*language.numbers.CARDINALS, *language.numbers.ORDINALS)
    yield from (("numeral", word) for word in numbers if word not in language.times.NOT_IN_TIMES)
    for kind, words in language.times.WORDS.items():
        if kind in CONTENT:
            yield from ((kind, group) for group in ([words] if isinstance(words, str) else words))
    yield from (("holiday", group) for group in language.times_holidays.HOLIDAYS)
