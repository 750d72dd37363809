"""Calls in Python's syntax, alone or in a list: Llama 3.2 and 4, LFM, OLMo, Gemini's `tool_code`, prompted models."""

import re

from toolmend.core.call import Proposal
from toolmend.core.limits import MAX_CALLS
from toolmend.core.patterns import LazyPattern
from toolmend.reading.formats.written import NAME, Written
from toolmend.reading.proposals import as_findings
from toolmend.reading.tolerant import Scanner
from toolmend.reading.tools import KnownTools
from toolmend.reading.unreadable import Unreadable, matched, stuck

_CALL = LazyPattern(
    rf"""(?P<quote>["'`]?+)(?P<print>print\(\s*+(?={NAME}\())?+(?P<name>{NAME})(?P<name_quote>["'])?\("""
)
_BRACKETED = LazyPattern(rf"""(?:\[|\{{["']?)(?={NAME}\()""")
_BRACKET_END = LazyPattern(r"""\]|["']?\}""")
_GARBLED = LazyPattern(rf"""[\[(]?["']?({NAME})["']?,\s*+["']?\w++=""")
_LIST = LazyPattern(r"\[\s*+")
_NEXT = LazyPattern(r"(?:\s++|\#[^\n]*+)*+[,，;]?+(?:\s++|\#[^\n]*+)*+(\]?+)")
_PRINTED = LazyPattern(r"\s*+\)")
_ESCAPED_QUOTE = {quote: LazyPattern(rf"\\([\\{quote}])") for quote in "\"'"}
_STRING = {quote: LazyPattern(rf"{quote}((?:[^{quote}\\]++|\\.)*+){quote}", re.DOTALL) for quote in "\"'"}
# The rest is ordinary Python.
_LIBERTIES = ("json_escape", "key_repeated")


def read_python(text: str, at: int, tools: KnownTools, marked: bool) -> Written | None:
    opening = _LIST.match(text, at)
    at = opening.end() if opening else at
    if not _CALL.match(text, at) and not (opening and _BRACKETED.match(text, at)):
        if opening and (garbled := _GARBLED.match(text, at)):
            raise Unreadable("call_broken", garbled.end(), name=garbled[1])
        return None
    calls: list[Proposal] = []
    try:
        at = _read_item(text, at, calls)
        while opening and len(calls) <= MAX_CALLS:
            after = matched(_NEXT.match(text, at))
            if after[1]:
                return Written(calls, after.end())
            at = _read_item(text, after.end(), calls)
    except Unreadable as error:
        names = [error.name, *(call.name for call in calls)]
        error.name = next((name for name in names if name and tools(name)), error.name)
        raise
    return Written(calls, at)


def _read_item(text: str, at: int, calls: list[Proposal]) -> int:
    """One call, or the calls between one pair of quotes. A model may also put each in brackets of its own."""
    if bracketed := _BRACKETED.match(text, at):
        end = _read_call(text, bracketed.end(), calls)
        if closed := _BRACKET_END.match(text, end):
            return closed.end()
        raise stuck(text, end)
    head = _CALL.match(text, at)
    quote = head["quote"] if head and not head["name_quote"] else ""
    if not quote:
        return _read_call(text, at, calls)
    string = _STRING[quote].match(text, at) if quote in _STRING else None
    if string and "\\" + quote in string[1]:
        source = _ESCAPED_QUOTE[quote].sub(r"\1", string[1]) + quote
        try:
            _read_quoted(source, 0, quote, calls)
        except Unreadable as error:
            error.at = string.end()
            raise
        return string.end()
    return _read_quoted(text, at + 1, quote, calls)


def _read_quoted(text: str, at: int, quote: str, calls: list[Proposal]) -> int:
    at = _read_call(text, at, calls)
    while not text.startswith(quote, at) and len(calls) <= MAX_CALLS:
        at = _read_call(text, matched(_NEXT.match(text, at)).end(), calls)
    return at + 1


def _read_call(text: str, at: int, calls: list[Proposal]) -> int:
    head = _CALL.match(text, at)
    if head is None or head["quote"] != (head["name_quote"] or ""):
        raise stuck(text, at)
    scanner = Scanner(text, head.end(), python=True, markdown="\\_" in head["name"])
    name = head["name"].replace("\\_", "_")
    try:
        named, unnamed = scanner.arguments()
        closed = _PRINTED.match(text, scanner.at) if head["print"] else None
        if head["print"] and not closed:
            raise stuck(text, scanner.at)
    except Unreadable as error:
        error.name = name
        raise
    repairs = [code for code in _LIBERTIES if code in scanner.repairs]
    findings = as_findings(repairs, text[at : scanner.at], named) if repairs else ()
    calls.append(Proposal(name, named, findings, None, tuple(unnamed)))
    return closed.end() if closed else scanner.at
