"""Where sentences and clauses begin and end."""

from toolmend.core.patterns import LazyPattern
from toolmend.languages import patterns, words
from toolmend.text.words import lowered

Span = tuple[int, int]

REACH = 200
"""How many characters to either side of a place are read for its clause or sentence."""

_ABBREVIATED = "".join(rf"(?<!\b{one})" for one in sorted(words(lambda one: one.grammar.ABBREVIATIONS)))
_STOP = rf"[!?;。！？；\n]|\.(?<=(?:{_ABBREVIATED})\.)(?!\S)"
_SENTENCE_END = LazyPattern(_STOP)
_CONJUNCTION = patterns(lambda one: one.grammar.CONJUNCTIONS)
_CLAUSE_END = LazyPattern(rf"{_STOP}|[，—]|,(?:(?!\d)|(?<!\d,))| - |(?={_CONJUNCTION})")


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


def _split(text: str, ending: LazyPattern) -> list[Span]:
    edges = [0, *(at for found in ending.finditer(lowered(text)) for at in found.span()), len(text)]
    parts = ((start, text[start:end]) for start, end in zip(edges[::2], edges[1::2], strict=True))
    return [(at + len(part) - len(part.lstrip()), at + len(part.rstrip())) for at, part in parts if part.strip()]


def _around(text: str, start: int, end: int, ending: LazyPattern) -> Span:
    offset = max(0, start - REACH)
    near = lowered(text[offset : end + REACH])
    opens = 0
    for found in ending.finditer(near):
        if found.end() <= start - offset:
            opens = found.end()
        elif found.start() >= end - offset:
            return offset + opens, offset + found.start()
    return offset + opens, offset + len(near)
