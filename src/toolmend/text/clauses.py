"""Where sentences and clauses begin and end."""

import re

from toolmend.core.memo import TextMemo
from toolmend.core.patterns import LazyPattern
from toolmend.languages import patterns, words
from toolmend.text.words import NOT_IN_WORD, lowered

Span = tuple[int, int]

REACH = 200
"""How many characters to either side of a place are read for its clause or sentence."""

_ABBREVIATED = "".join(rf"(?<!\b{one})" for one in sorted(words(lambda one: one.grammar.ABBREVIATIONS)))
_STOP = rf"[!?;。！？；\n]|\.(?<=(?:{_ABBREVIATED})\.)(?!\S)"
_CONJUNCTION = patterns(lambda one: one.grammar.CONJUNCTIONS)
_Endings = TextMemo[str, tuple[Span, ...]]


def _endings(pattern: str) -> _Endings:
    """Where `pattern` stands in a text. Each value in a request asks for its clause, and one search serves them all."""
    ending = LazyPattern(pattern)
    return TextMemo(lambda text: tuple(map(re.Match.span, ending.finditer(lowered(text)))), budget=2**17)


_SENTENCE_END = _endings(_STOP)
_CLAUSE_END = _endings(rf"{NOT_IN_WORD}(?:{_STOP}|[，—]|,(?:(?!\d)|(?<!\d,))| - |(?={_CONJUNCTION}))")


def sentences(text: str) -> list[Span]:
    return _split(text, _SENTENCE_END)


def clauses(text: str) -> list[Span]:
    """The parts between commas, stops and words like "but", without their marks and outer spaces."""
    return _split(text, _CLAUSE_END)


def sentence_at(text: str, start: int, end: int) -> Span:
    """The one around `text[start:end]`."""
    return _around(text, start, end, _SENTENCE_END)


def clause_at(text: str, start: int, end: int) -> Span:
    """The one around `text[start:end]`."""
    return _around(text, start, end, _CLAUSE_END)


def _split(text: str, endings: _Endings) -> list[Span]:
    edges = [0, *(at for span in endings[text] for at in span), len(text)]
    parts = ((start, text[start:end]) for start, end in zip(edges[::2], edges[1::2], strict=True))
    return [(at + len(part) - len(part.lstrip()), at + len(part.rstrip())) for at, part in parts if part.strip()]


def _around(text: str, start: int, end: int, endings: _Endings) -> Span:
    offset = max(0, start - REACH)
    near = text[offset : end + REACH]
    opens = 0
    for first, last in endings[near]:
        if last <= start - offset:
            opens = last
        elif first >= end - offset:
            return offset + opens, offset + first
    return offset + opens, offset + len(near)
