"""Calls in Python's syntax, alone or in a list: Llama 3.2 and 4, LFM, OLMo, Gemini's `tool_code`, prompted models."""

import re

from toolmend.core.call import Proposal
from toolmend.core.limits import MAX_CALLS
from toolmend.reading.arguments import as_findings
from toolmend.reading.formats.written import NAME, Written
from toolmend.reading.tolerant import Scanner
from toolmend.reading.tools import KnownTools
from toolmend.reading.unreadable import CUT, Unreadable

_CALL = re.compile(rf"""(["'`]?+)(print\(\s*+(?={NAME}\())?+({NAME})\(""").match
_LIST = re.compile(r"\[\s*+").match
_NEXT = re.compile(r"(?:\s++|\#[^\n]*+)*+([,，;]?+)(?:\s++|\#[^\n]*+)*+(\]?+)").match
_PRINTED = re.compile(r"\s*+\)").match
_ESCAPED_QUOTE = {quote: re.compile(rf"\\([\\{quote}])") for quote in "\"'"}
_STRING = {quote: re.compile(rf"{quote}((?:[^{quote}\\]++|\\.)*+){quote}", re.DOTALL).match for quote in "\"'"}
# The rest is ordinary Python.
_LIBERTIES = ("json_escape", "key_repeated")


def read_python(text: str, at: int, tools: KnownTools, marked: bool) -> Written | None:
    opening = _LIST(text, at)
    if not _CALL(text, opening.end() if opening else at):
        return None
    if not opening:
        call, end = read_call(text, at)
        return Written([call], end)
    calls: list[Proposal] = []
    at = opening.end()
    try:
        while len(calls) <= MAX_CALLS:
            call, at = read_call(text, at)
            calls.append(call)
            after = _NEXT(text, at)
            assert after is not None
            at = after.end()
            if after[2]:
                break
    except Unreadable as error:
        names = [error.name, *(call.name for call in calls)]
        error.name = next((name for name in names if name and tools(name)), error.name)
        raise
    return Written(calls, at)


def read_call(text: str, at: int) -> tuple[Proposal, int]:
    """One call, which may stand in quotes or in `print(...)`, and its end."""
    head = _CALL(text, at)
    if head is None:
        raise Unreadable(CUT if at == len(text) else "call_broken", at)
    quote, printed, name = head.groups()
    if quote in _STRING and (string := _STRING[quote](text, at)) and "\\" + quote in string[1]:
        return _call_in_string(_ESCAPED_QUOTE[quote].sub(r"\1", string[1]), string.end())
    scanner = Scanner(text, head.end(), python=True, markdown="\\_" in name)
    name = name.replace("\\_", "_")
    try:
        named, unnamed = scanner.arguments()
        end = scanner.at
        closed = _PRINTED(text, end) if printed else None
        end = closed.end() if closed else end
        if (printed and not closed) or not text.startswith(quote, end):
            raise Unreadable(CUT if end == len(text) else "call_broken", end)
    except Unreadable as error:
        error.name = name
        raise
    repairs = [code for code in _LIBERTIES if code in scanner.repairs]
    findings = as_findings(repairs, text[at:end], named) if repairs else ()
    return Proposal(name, named, findings, None, tuple(unnamed)), end + len(quote)


def _call_in_string(source: str, end: int) -> tuple[Proposal, int]:
    try:
        call, stop = read_call(source, 0)
    except Unreadable as error:
        error.at = end
        raise
    if stop < len(source):
        raise Unreadable("call_broken", end)
    return call, end
