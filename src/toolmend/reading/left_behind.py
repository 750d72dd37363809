"""Calls in the text that follows an attempt. They may repeat it or explain it, but none is silently left behind."""

from toolmend.core.call import Proposal
from toolmend.core.patterns import LazyPattern
from toolmend.languages import patterns
from toolmend.reading import framing
from toolmend.reading.formats.objects import CALL_KEYS
from toolmend.reading.formats.written import NAME
from toolmend.reading.runs import read_run
from toolmend.reading.tools import KnownTools
from toolmend.reading.unreadable import CUT

_CALL = LazyPattern(
    rf"""(?<![\w.\\-])(?={NAME}\(\s*+(?:[\w\\]++\s*+=|[{{)]))|(?=\{{\s*+["'](?:{"|".join(sorted(CALL_KEYS))})["'])"""
)
# Past these a model that failed to stop is writing another document, or both sides of a conversation.
_TURN = patterns(lambda one: one.framing.TURN_LABEL)
_DIGRESSION = LazyPattern(rf"(?i)\n[ \t]*+(?:#{{1,6}} ?{_TURN}\b|{_TURN}[:：]|\"{{3}}|'{{3}})")
_MOST_CHECKED = 32


def left_behind(text: str, at: int, calls: list[Proposal], tools: KnownTools) -> str | None:
    """The tool of a call after `at` that is neither one of `calls` nor an example."""
    end = digression.start() if (digression := _DIGRESSION.search(text, at)) else len(text)
    prose, checked = at, 0
    while later := _CALL.search(text, at, end):
        run = read_run(text, later.start(), tools)
        for call in run.calls:
            lead = text[max(prose, run.start - framing.SENTENCE) : run.start]
            if tools(call.name) and _is_new(call, calls) and framing.introduction(lead) is not framing.Frame.SHOWN:
                return call.name
        at = max(run.end, later.start() + 1)
        if (checked := checked + bool(run.calls)) > _MOST_CHECKED:
            break
    return None


def repeats(later: list[Proposal], calls: list[Proposal]) -> bool:
    return not any(_is_new(call, calls) for call in later)


def _is_new(call: Proposal, calls: list[Proposal]) -> bool:
    if any(finding.kind == "fault" for finding in call.findings):
        # A signature or a template does not parse either, but only a call is cut off.
        return call.findings[-1].code == CUT and all(call.name != one.name for one in calls)
    return not any(
        (call.name, call.arguments, call.positional) == (one.name, one.arguments, one.positional) for one in calls
    )
