"""The search of a text for runs of calls, telling attempts from examples, quotations and drafts."""

import re
from collections.abc import Iterator
from itertools import pairwise

from toolmend.core.finding import Finding, Kind
from toolmend.core.limits import MAX_CALLS
from toolmend.core.patterns import LazyPattern
from toolmend.reading import framing
from toolmend.reading.formats.objects import PARALLEL
from toolmend.reading.framing import Frame
from toolmend.reading.left_behind import left_behind, repeats
from toolmend.reading.openings import GATE, MARKER, OPENING, THINKING, THOUGHT, initial, initials, telling_word
from toolmend.reading.proposals import IN_PROSE, faulty, with_findings
from toolmend.reading.runs import NEXT_TURN, CallRun, read_run
from toolmend.reading.tools import KnownTools

_EVENT = LazyPattern(rf"(?=[<\[\]`◁=✿])(?:(?P<thinking>{THINKING})|(?P<thought>{THOUGHT}|<\|end\|>)|{MARKER})")
ANY_EVENT = LazyPattern(r"<|◁|✿|\[(?:TOOL_|/?THINK|unused11)|```tool_|=functions\.")
"""`re` skips ahead quickly only if each alternative begins with a plain character."""
_ARGUMENTS = LazyPattern(r"""\{|=|\((?<=[\w"'\[-]\()""")
"""Every call without markup has one of these. The bracket of an aside follows a space."""
_GOES_ON = LazyPattern(r"[ \t]*+[^\s<`.。;]|\s*+\.\w++\(")
_SIGNATURE = LazyPattern(r"[^\[{=]*+(?:\n|\Z)")
_RETRACTED = (Finding("call_retracted", Kind.FAULT),)
_LONGEST_PREAMBLE = 1500


class CallFinder:
    def __init__(self, text: str, tools: KnownTools) -> None:
        self.text, self._tools = text, tools
        self.answer = 0
        """Where the answer starts, after any reasoning."""
        self.draft: CallRun | None = None
        """The last calls in the reasoning."""
        self.is_final = False
        """Whether the reasoning ends with them."""

    def attempts(self) -> list[CallRun]:
        text = self.text
        runs = self._gated()
        at = runs[0].end if runs else 0
        if not ANY_EVENT.search(text, at):
            return self._whole(runs)
        prose, thinking, fences, frame = at, False, 0, Frame.MEANT if runs else None
        for _ in range(4 * MAX_CALLS):
            if (event := _EVENT.search(text, at)) is None:
                break
            at = event.end()
            if event["thinking"]:
                thinking = thinking or not runs
            elif event["thought"] and (thinking or (not self.answer and event[0] != "<|end|>")):
                # Some templates open the reasoning themselves, so its end is the first sign of it.
                self._keep_draft(runs, event.start())
                self.answer, thinking, fences = at, False, 0
                runs = self._gated()
                at = prose = runs[0].end if runs else at
                frame = Frame.MEANT if runs else None
            elif not (runs and runs[-1].broken):
                run = read_run(text, event.start(), self._tools)
                at = max(at, run.end)
                if run.calls and run.marked:
                    fences += text.count("```", prose, run.start)
                    frame = framing.before(text, prose, run, frame)
                    if frame is not Frame.SHOWN and not fences % 2:
                        runs.append(_noted(run, IN_PROSE) if frame is Frame.UNSURE and not thinking else run)
                    fences, prose = fences + run.fences, at
        else:
            return [CallRun(runs[0].start, len(text), [faulty("", "too_many_calls", str(MAX_CALLS))])] if runs else []
        if thinking:
            self._keep_draft(runs, len(text))
            self.answer = len(text)
            return []
        return self._whole(runs)

    def unopened(self) -> CallRun | None:
        """A call that ends the answer with its closing tag, where the model or the server dropped the opening one."""
        text, answer = self.text, self.answer
        if not text.rstrip().endswith("</tool_call>") or "<tool_call>" in text[answer:]:
            return None
        if (start := text.find("\n{", answer)) < 0:
            return None
        run = read_run(text, start + 1, self._tools)
        run.marked = True
        is_call = run.calls and self._tools(run.calls[0].name) and not text.count("```", answer, start) % 2
        return _noted(run, IN_PROSE) if is_call and framing.before(text, answer, run, None) < Frame.SHOWN else None

    def _keep_draft(self, runs: list[CallRun], end: int) -> None:
        self.draft = runs[-1] if runs and runs[-1].marked else None
        self.is_final = self.draft is not None and not self.text[self.draft.end : end].strip()

    def _gated(self) -> list[CallRun]:
        """The run at the start of the answer, or after the sentence that announces it."""
        text, answer = self.text, self.answer
        for gate, opening in self._openings():
            lead = text[answer:gate]
            if lead and not framing.announces(lead):
                continue
            run = read_run(text, gate, self._tools)
            if not run.calls or not self._is_attempt(run, opening):
                return []
            if not lead:
                return [run]
            is_plain = run.marked and not run.fences
            frame = (
                framing.before(text, answer, run, None) if is_plain else framing.before_unmarked(lead, text[run.end :])
            )
            return [] if frame is Frame.SHOWN else [_noted(run, IN_PROSE) if frame is Frame.UNSURE else run]
        return []

    def _openings(self) -> Iterator[tuple[int, re.Match[str]]]:
        text, answer = self.text, self.answer
        if opening := OPENING.match(text, answer):
            yield answer, opening
        end = answer + _LONGEST_PREAMBLE
        if (markup := ANY_EVENT.search(text, answer, end)) and (event := _EVENT.search(text, answer, end)):
            end = event.start()
        if markup or _ARGUMENTS.search(text, answer, end):
            for gate in GATE.finditer(text, answer, end):
                if opening := OPENING.match(text, gate.end()):
                    yield gate.end(), opening

    def _is_attempt(self, run: CallRun, opening: re.Match[str]) -> bool:
        """Whether a run is more than code or data that looks like a call."""
        offers = [offer for call in run.calls if (offer := self._tools(call.name))]
        word = telling_word(opening)
        if word and not (offers and initial(word) in initials(offers[0])):
            return word in PARALLEL and bool(offers or run.broken)
        if run.marked or not offers:
            return run.marked
        if run.broken:
            return not (word and _SIGNATURE.match(self.text, opening.end() - 1) and run.end < len(self.text))
        # Other code in the same block makes it a program, and more words on the same line a sentence about it.
        rest = self.text[run.end : run.end + 80]
        in_block = run.fences % 2 and not self.text[: run.end].rstrip().endswith("```")
        if (in_block and rest.strip()) or (run.fences and word and len(offers) < len(run.calls)):
            return False
        return not (word and _GOES_ON.match(rest) and not self.text.endswith((">", "```"), 0, run.end))

    def _whole(self, runs: list[CallRun]) -> list[CallRun]:
        """`runs`, unless the words after them take them back. A call that would be left behind becomes a fault."""
        if not runs:
            return runs
        text, last = self.text, runs[-1]
        if last.broken:
            last.end = len(text)
        for count, (before, run) in enumerate(pairwise(runs), 1):
            if NEXT_TURN.search(text, before.end, run.end if NEXT_TURN.match(text, run.start) else run.start):
                # What follows rests on a turn that the model made up.
                kept, later = ([call for one in part for call in one.calls] for part in (runs[:count], runs[count:]))
                before.end = len(text)
                before.calls += [] if repeats(later, kept) else [faulty(run.calls[0].name, "calls_scattered")]
                return runs[:count]
            if framing.retracts(text[before.end : run.start]):
                _noted(before, _RETRACTED)
        after = text[last.end :]
        if not after or after.isspace():
            return runs
        is_made_up = NEXT_TURN.match(after.lstrip()) is not None
        if not is_made_up:
            frame = framing.after(text[self.answer : runs[0].start], after, marked=last.marked)
            if frame is Frame.SHOWN:
                return []
            if framing.retracts(after):
                _noted(last, _RETRACTED)
            elif frame is Frame.UNSURE:
                runs = [_noted(run, IN_PROSE) for run in runs]
        elif framing.disowns(after):
            return []
        if name := left_behind(text, last.end, [call for run in runs for call in run.calls], self._tools):
            last.calls.append(faulty(name, "calls_scattered"))
        if is_made_up:
            last.end = len(text)
        return runs


def _noted(run: CallRun, findings: tuple[Finding]) -> CallRun:
    run.calls = [call if findings[0] in call.findings else with_findings(call, findings) for call in run.calls]
    return run
