"""The calls that a provider delivered as calls. One of them can turn out to hold several."""

from typing import Any

from toolmend.core.call import Proposal, SentCall
from toolmend.core.finding import Finding, Kind
from toolmend.core.limits import MAX_CALLS
from toolmend.core.patterns import LazyPattern
from toolmend.core.values import ABSENT
from toolmend.reading.arguments import read_arguments
from toolmend.reading.formats.objects import PARALLEL, calls_in
from toolmend.reading.proposals import as_findings, with_findings
from toolmend.reading.runs import read_run
from toolmend.reading.tools import KnownTools, is_advertised
from toolmend.reading.unreadable import Unreadable

_HOLDS_ARGUMENTS = LazyPattern(r"\{|\((?!\))|<arg_key>.|<parameter..")
_MARKUP = LazyPattern(r"\s*+<(?:parameter|arg_key)")


def read_native(call: SentCall, index: int, tools: KnownTools) -> list[Proposal]:
    name, raw = call.name, call.arguments
    try:
        if type(raw) is str and "<" in raw and _MARKUP.match(raw):
            return _from_markup(name, name + raw, index, tools)
        values, repairs = read_arguments(raw)
        if not name.isidentifier() and _HOLDS_ARGUMENTS.search(name) and not is_advertised(name, tools):
            if any(values):
                raise Unreadable("call_broken")
            return _from_markup(name, name, index, tools)
        if len(values) > 1:
            repairs = {"calls_joined": None} | repairs
        elif values and _is_parallel(name, values[0], tools):
            return _unpacked(call, values[0], repairs, index, tools)
    except Unreadable as error:
        return [Proposal(name, ABSENT, (error.finding,), index)]
    if len(values) == 1 and not repairs:
        return [Proposal(name, values[0], (), index)]
    return [Proposal(name, value, as_findings(repairs, raw, value, len(values)), index) for value in values or [ABSENT]]


def _is_parallel(name: str, value: Any, tools: KnownTools) -> bool:
    """OpenAI's wrapper of several calls, which is also known by its one key when its name is garbled."""
    if name in PARALLEL:
        return not is_advertised(name, tools)
    return type(value) is dict and len(value) == 1 and "tool_uses" in value and tools(name) is None


def _unpacked(call: SentCall, value: Any, repairs: dict[str, None], index: int, tools: KnownTools) -> list[Proposal]:
    calls = calls_in(value, tools, marked=True)
    if not calls:
        raise Unreadable("call_broken")
    if len(calls) > MAX_CALLS:
        raise Unreadable("too_many_calls", evidence=str(MAX_CALLS))
    codes = ["calls_joined", *repairs]
    return [with_findings(one, as_findings(codes, call.name, one.name), index) for one in calls]


def _from_markup(name: str, written: str, index: int, tools: KnownTools) -> list[Proposal]:
    """A call that the server's parser left partly unread, in the name or in the arguments."""
    head, tag, parameters = written.partition("<parameter")
    if tag and "<function" not in head:
        written = f"<function={head.strip().removesuffix('>')}>{tag}{parameters}"
    # The server has consumed the tags around the call, and would not have delivered it without its end.
    text = f"<tool_call>{written}</tool_call>"
    run = read_run(text, 0, tools)
    if not run.calls or (run.end < len(text) and not run.broken):
        raise Unreadable("call_broken")
    return [
        with_findings(one, (Finding("call_in_name", Kind.FORM, (), "", name, one.name),), index) for one in run.calls
    ]
