"""The search of a text for runs of calls, telling attempts from examples, quotations and drafts."""

import re
from collections.abc import Iterator
from itertools import pairwise

from toolmend.core.finding import Finding, Kind
from toolmend.core.limits import MAX_CALLS
from toolmend.core.patterns import LazyPattern
from toolmend.reading import intent
from toolmend.reading.afterword import left_behind, repeats
from toolmend.reading.formats.objects import PARALLEL
from toolmend.reading.openings import GATE, MARKER, OPENING, THINKING, THOUGHT, initial, initials, telling_word
from toolmend.reading.proposals import faulty, with_findings
from toolmend.reading.runs import NEXT_TURN, Run, read_run
from toolmend.reading.tools import KnownTools

_EVENT = LazyPattern(rf"(?=[<\[`◁=])(?:(?P<thinking>{THINKING})|(?P<thought>{THOUGHT}|<\|end\|>)|{MARKER})")
ANY_EVENT = LazyPattern(r"[<◁]|\[(?:TOOL_|/?THINK)|```tool_|=functions\.")
_GOES_ON = LazyPattern(r"[ \t]*+[^\s<`.。;]|\s*+\.\w++\(")
_SIGNATURE = LazyPattern(r"[^\[{=]*+(?:\n|\Z)")
_IN_PROSE = (Finding("call_in_prose", Kind.INFERRED),)
_RETRACTED = (Finding("call_retracted", Kind.FAULT),)
_LONGEST_PREAMBLE = 1500


class Finder:
    def __init__(self, text: str, tools: KnownTools) -> None:
        self.text, self._tools = text, tools
        self.answer = 0
        """Where the answer starts, after any reasoning."""
        self.draft: Run | None = None
        """The last calls in the reasoning."""
        self.is_final = False
        """Whether the reasoning ends with them."""

    def attempts(self) -> list[Run]:
        text = self.text
        runs = self._gated()
        at = runs[0].end if runs else 0
        if not ANY_EVENT.search(text, at):
            return self._whole(runs)
        prose, thinking, fences, shown = at, False, 0, False
        for _ in range(4 * MAX_CALLS):
            if (event := _EVENT.search(text, at)) is None:
                break
            at = event.end()
            if event["thinking"]:
                thinking = thinking or not runs
            elif event["thought"] and (thinking or (not self.answer and event[0] != "<|end|>")):
                # Some templates open the reasoning themselves, so its end is the first sign of it.
                self._keep_draft(runs, event.start())
                self.answer, thinking, fences, shown = at, False, 0, False
                runs = self._gated()
                at = prose = runs[0].end if runs else at
            elif not (runs and runs[-1].broken):
                run = read_run(text, event.start(), self._tools)
                at = max(at, run.end)
                if run.calls and run.marked:
                    fences += text.count("```", prose, run.start)
                    # One example is often followed by more, with few words between.
                    shown = shown and not intent.announces(text, prose, run.start)
                    shown = shown or intent.illustrates(text, prose, run.start)
                    if not shown and not fences % 2:
                        runs.append(run)
                    fences, prose = fences + run.fences, at
        else:
            return [Run(runs[0].start, len(text), [faulty("", "too_many_calls", str(MAX_CALLS))])] if runs else []
        if thinking:
            self._keep_draft(runs, len(text))
            self.answer = len(text)
            return []
        return self._whole(runs)

    def _keep_draft(self, runs: list[Run], end: int) -> None:
        self.draft = runs[-1] if runs and runs[-1].marked else None
        self.is_final = self.draft is not None and not self.text[self.draft.end : end].strip()

    def _gated(self) -> list[Run]:
        """The run at the start of the answer, or after the sentence that announces it."""
        text, answer = self.text, self.answer
        for gate, opening in self._openings():
            if gate > answer and not intent.announces(text, answer, gate):
                continue
            if gate > answer and (intent.illustrates(text, answer, gate) or intent.hedges(text[answer:gate])):
                return []
            run = read_run(text, gate, self._tools)
            if not run.calls or not self._is_attempt(run, opening):
                return []
            is_plain = gate == answer or (run.marked and not run.fences)
            if not (is_plain or (intent.acts(text[answer:gate]) and not text[run.end :].strip())):
                run.calls = [with_findings(call, _IN_PROSE) for call in run.calls]
            return [run]
        return []

    def _openings(self) -> Iterator[tuple[int, re.Match[str]]]:
        text, answer = self.text, self.answer
        if opening := OPENING.match(text, answer):
            yield answer, opening
        event = ANY_EVENT.search(text, answer, answer + _LONGEST_PREAMBLE) and _EVENT.search(text, answer)
        end = min(event.start() if event else len(text), answer + _LONGEST_PREAMBLE)
        if event or text.find("(", answer, end) >= 0 or text.find("{", answer, end) >= 0:
            for gate in GATE.finditer(text, answer, end):
                if opening := OPENING.match(text, gate.end()):
                    yield gate.end(), opening

    def _is_attempt(self, run: Run, opening: re.Match[str]) -> bool:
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

    def _whole(self, runs: list[Run]) -> list[Run]:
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
            if intent.retracts(text[before.end : run.start]):
                _take_back(before)
        after = text[last.end :]
        if not after or after.isspace():
            return runs
        if intent.disowns(after):
            return []
        # A call ends its reply. One that is introduced like a figure and then discussed is being shown.
        lead = text[self.answer : runs[0].start].rstrip()
        is_figure = lead.endswith((":", "：")) and not intent.announces(lead, 0, len(lead))
        if is_figure and not NEXT_TURN.match(after.lstrip()):
            return []
        if not NEXT_TURN.match(after.lstrip()) and intent.retracts(after):
            _take_back(last)
        if name := left_behind(text, last.end, [call for run in runs for call in run.calls], self._tools):
            last.calls.append(faulty(name, "calls_scattered"))
        if NEXT_TURN.match(after.lstrip()):
            last.end = len(text)
        return runs


def _take_back(run: Run) -> None:
    run.calls = [with_findings(call, _RETRACTED) for call in run.calls]
