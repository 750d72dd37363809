"""Calls that follow each other in text, with nothing but markers and punctuation between them."""

import re

from msgspec import Struct

from toolmend.core.call import Proposal
from toolmend.core.limits import MAX_CALLS
from toolmend.core.patterns import LazyPattern
from toolmend.core.values import ABSENT
from toolmend.reading.formats import READERS
from toolmend.reading.formats.written import CLOSE, END, NAME, OPEN, SUFFIX, Written
from toolmend.reading.openings import THINKING, THOUGHT, WRAPPER
from toolmend.reading.tools import KnownTools
from toolmend.reading.unreadable import CUT, Unreadable, matched

_OPENS = rf"""
    (?!<tool_call\|)(?:{OPEN}[|｜]?|<<<?)
    (?i:(?:(?!end|stop)[a-z]{{1,16}}_)?(?:tool|function)[_▁ ]?(?:calls?|use|code)(?:[_▁:](?:section_)?(?:begin|start))?)
    (?!:end){SUFFIX}(?:\ (?:id|index)="[^"<>]{{0,64}}+")?[|｜]?>{{1,3}}+
  | <\|(?:python_tag|python_start|action_start|START_ACTION|tools_prefix|content_invoke_tool_json)\|>
  | <[|｜]{{1,2}}DSML[|｜]{{1,2}}\ ?calls> | <\|open\|>tools<\|sep\|> | <<function>>
  | <\|(?:channel\|>(?=\w++\s++to=)|start\|>assistant(?=\s++to=))
  | \[TOOL_(?:CALLS?|REQUEST)\] | \[unused11\] | ```tool_(?:code|calls?) | tool_code\n | functools(?=\[)
  | ✿FUNCTION✿[:：]? | <ctrl42> | (?<=function\ call)<\|role_sep\|>"""
_TURN = (
    r"<[|｜]?(?:tool|function)[_▁](?:response|result|output)|<\|(?:observation|user)\|>|<\|im_start\|>(?:user|tool)"
    r"|✿RE(?:SULT|TURN)✿"
)
# Step, Muse and Inkling put a header before a call that names its tool itself.
_IDLE_HEADER = rf"""
    (?:function\s*+<[|｜]tool_sep[|｜]>|to={NAME}<\|message\|>)(?=\s*+<\w++:) | {NAME}(?=<\|content_invoke)"""
_FILLER = LazyPattern(
    rf"""(?:[\s,;，]++|\\\n)*+(?: (?P<opens>{_OPENS})
      | (?!{THINKING}|{THOUGHT}|{_TURN}|{OPEN}(?:invoke|parameter|call\ |argument\ ))
        (?: (?P<fence>```)(?:[A-Za-z0-9_]{{1,12}}+(?![(.\\-]))? | ` | (?P<closes>{CLOSE}[^<>\n]{{1,40}}?{END})
          | <\|open\|>\w++{END} | <\ ?[|｜?][^<>\n]{{1,60}}+>(?:assistant\b)?
          | <tool_call\|> | <ctrl43> | <{{1,3}}(?i:end)_\w++>{{1,3}}+ | \[(?:(?:/|END_)TOOL_\w++|unused12)\]
          | {_IDLE_HEADER} | (?:{WRAPPER})(?!{NAME}</) ) )?""",
    re.VERBOSE,
)
NEXT_TURN = LazyPattern(rf"{_TURN}|Observation:|<\|end_header_id\|>")
"""A result or a message that the model made up to follow its own call."""

_STRAY_CLOSERS = LazyPattern(r"[}\])]{0,3}+(?=[ \t]*+(?:[\n<`]|\Z))")
# Arguments that go on after their end were closed too early, by a stray bracket, tag or quote.
_SPILL = LazyPattern(
    rf"""(?<=[}})\]])[}})\]]{{0,3}}+
      (?: ["'](?!["']) | (?:\s*+,\s*+|[ ]++)["'][^"'\n]{{1,64}}+["']\s*+: | \s*+,\s*+\w{{1,64}}+=
        | \s++\w{{1,64}}+=[^<]{{0,1024}}+</ )
    | (?:\s*+</[^<>\n]{{1,40}}+>){{0,3}}+\s*+{OPEN}(?:parameter[=\s]|arg_key[>:])""",
    re.VERBOSE,
)
_COMMENT = LazyPattern(r"(?:\s*+\#\ [^\n]*+)*+")
_BEGUN = LazyPattern(
    rf"""(?:[\[{{<]\S{{0,80}}+|{NAME}(?:[\[<]\S{{0,40}}+)?|{OPEN}(?:invoke|function|call)\s[^<>]*+(?:<[|\w]*+)?)?\Z"""
)
_IN_SENTENCE = LazyPattern(r"\w \Z")
_NAME = LazyPattern(NAME)
_MOST_FILLERS = 64


class CallRun(Struct):
    start: int
    end: int
    calls: list[Proposal]
    marked: bool = False
    broken: bool = False
    """Whether it ends in something that cannot be read, so that its true end is unknown."""
    fences: int = 0
    last: int = 0
    """Where its last call ends, before any closing tags."""


def read_run(text: str, start: int, tools: KnownTools) -> CallRun:
    """With no calls if none starts here; `end` is then where to look next."""
    run = CallRun(start, start, [], last=start)
    while len(run.calls) <= MAX_CALLS:
        gap = run.end
        at, opened = _skip_fillers(text, run)
        try:
            written = _read_one(text, at, tools, run.marked and (opened or not run.calls or "<" not in text[gap:at]))
        except Unreadable as error:
            if opened or run.calls or error.name:
                run.marked |= text.startswith(("<", "]<"), at)
                return _broken(run, error)
            run.end = max(error.at, at)
            return run
        if written is None:
            return _ended(run, text, gap, at, tools, opened=opened)
        if spill := _SPILL.match(text, written.end):
            run.marked |= written.marked
            return _broken(run, Unreadable("json_broken", spill.end(), name=written.calls[-1].name))
        run.calls += written.calls
        run.marked |= written.marked
        run.end = run.last = written.end
        for pattern in (_STRAY_CLOSERS.match, _COMMENT.match) if run.fences % 2 else (_STRAY_CLOSERS.match,):
            run.end = found.end() if (found := pattern(text, run.end)) else run.end
    run.calls.clear()
    return _broken(run, Unreadable("too_many_calls", len(text), str(MAX_CALLS)))


def _ended(run: CallRun, text: str, gap: int, at: int, tools: KnownTools, *, opened: bool) -> CallRun:
    """`run`, with a fault if the fillers from `gap` to `at` promised a call that does not follow."""
    if not run.calls and _IN_SENTENCE.match(text, max(0, run.start - 2), run.start):
        return run
    if run.calls and not opened and NEXT_TURN.match(text, at):
        return run
    name = word[0] if (word := _NAME.match(text, at)) and tools(word[0]) else ""
    if _BEGUN.match(text, at) and (opened or (run.calls and _is_next(text, gap, at))):
        return _broken(run, Unreadable(CUT, len(text), name=name))
    if opened and (run.calls or (_opens_line(text, run.start) and not _is_mention(text, at))):
        return _broken(run, Unreadable("call_broken", at, name=name))
    return run


def _read_one(text: str, at: int, tools: KnownTools, marked: bool) -> Written | None:
    for reader in READERS if at < len(text) else ():
        if written := reader(text, at, tools, marked):
            return written
    return None


def _skip_fillers(text: str, run: CallRun) -> tuple[int, bool]:
    """Where the next call would start, and whether a marker has promised one."""
    opened, closed, at = False, not run.calls, run.end
    for _ in range(_MOST_FILLERS):
        filler = matched(_FILLER.match(text, at))
        at = filler.end()
        if not filler[0].strip(" \t\r\n,;，\\"):
            run.end = at if at == len(text) and "," not in filler[0] else run.end
            break
        if run.calls and NEXT_TURN.search(filler[0]):
            return run.end, False
        run.end = at
        run.fences += "```" in filler[0]
        if filler["opens"]:
            # Some models close a call with the tag that opened it.
            opened = closed or bool(text[at : at + 80].strip()) or "begin" in filler[0]
            run.marked = True
        elif filler["closes"]:
            opened, closed = False, True
    return at, opened


def _is_next(text: str, gap: int, at: int) -> bool:
    """Whether the scrap at the end of the text is the start of another call."""
    if at == len(text):
        return text[gap:].rstrip().endswith(",")
    return (text[at] in "[{<" and ">" not in text[at:]) or "," in text[gap:at] or "_" in text[at:]


def _opens_line(text: str, at: int) -> bool:
    return at == 0 or "\n" in text[at - 1 : at + 1]


def _is_mention(text: str, at: int) -> bool:
    """Whether a sentence goes on after a marker, as in "<tool_call> is the tag that..."."""
    return text[at - 1] == " " or not text[at : at + 1].isascii()


def _broken(run: CallRun, error: Unreadable) -> CallRun:
    name = error.name or (run.calls[-1].name if run.calls else "")
    run.calls.append(Proposal(name, ABSENT, (error.finding,)))
    run.end = run.last = max(error.at, run.end)
    run.broken = True
    return run
