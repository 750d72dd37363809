"""The calls in a reply's text or reasoning, held against the conversation: one that was asked to be shown is none."""

import re
from itertools import pairwise

from toolmend.core.call import Proposal
from toolmend.core.conversation import Conversation
from toolmend.core.finding import Finding, Kind
from toolmend.core.limits import MAX_CALLS, MAX_TEXT
from toolmend.core.patterns import LazyPattern
from toolmend.core.values import ABSENT
from toolmend.reading import copies, framing
from toolmend.reading.finder import ANY_EVENT, CallFinder
from toolmend.reading.openings import OPENING
from toolmend.reading.proposals import IN_PROSE, faulty, with_findings
from toolmend.reading.runs import CallRun, read_run
from toolmend.reading.strict import check_value, strict_value
from toolmend.reading.tools import KnownTools
from toolmend.reading.unreadable import Unreadable

_LONE = LazyPattern(r"\s*+<tool_call>(.*)</tool_call>\s*+", re.DOTALL)
_UNMARKED = Finding("call_unmarked", Kind.INFERRED)
_FINAL_CHANNEL = "<|channel|>final"


def read_text(text: str, tools: KnownTools, conversation: Conversation, *, cut: bool) -> tuple[list[Proposal], str]:
    """The calls that `text` attempts, and the text without them. What stands before the first is never changed."""
    if len(text) > MAX_TEXT:
        is_call = OPENING.match(text) is not None
        return ([faulty("", "too_large", str(MAX_TEXT))], "") if is_call else ([], text)
    if calls := _lone_object(text, tools):
        return _proposals(text, [CallRun(0, len(text), calls, marked=True)], tools, conversation, 0)
    finder = CallFinder(text, tools)
    runs = finder.attempts()
    if not runs:
        if finder.draft and not cut:
            return _last_thought(finder, tools, conversation)
        # Nothing warned a stream of this call, so its text stays.
        run = finder.unopened()
        return _proposals(text, [run], tools, conversation, finder.answer)[0] if run else [], text
    if _is_discussed(text, runs, finder.answer) and copies.is_about_calls(conversation.request):
        return [], text
    return _proposals(text, runs, tools, conversation, finder.answer)


def _lone_object(text: str, tools: KnownTools) -> list[Proposal] | None:
    """The commonest reply by far, which needs no search: one tagged call in strict JSON, and nothing else."""
    found = _LONE.fullmatch(text)
    try:
        value = strict_value(found[1]) if found else None
    except Unreadable:
        return None
    if type(value) is not dict or len(value) != 2 or type(name := value.get("name")) is not str or not tools(name):
        return None
    return [Proposal(name, arguments)] if type(arguments := value.get("arguments")) is dict else None


def _is_discussed(text: str, runs: list[CallRun], answer: int) -> bool:
    is_framed = text[answer : runs[0].start].rstrip().endswith((":", "：")) or text[runs[-1].end :].strip()
    return bool(is_framed) and not framing.announces(text[answer : runs[0].start])


def read_reasoning(reasoning: str, tools: KnownTools, conversation: Conversation) -> list[Proposal]:
    """The calls that end a reply's reasoning, where a server's parser has missed the end of the thought."""
    thought = reasoning[-MAX_TEXT:].rstrip().removesuffix("</think>")
    if (bare := thought.rfind('{"name"')) >= 0 and not ANY_EVENT.search(thought):
        # gpt-oss ends a thought with a call's JSON, and no marker.
        run = read_run(thought, bare, tools)
        if run.calls and not run.broken and run.end == len(thought) and tools(run.calls[0].name):
            thought = f"{thought[:bare]}<tool_call>{thought[bare:]}"
    finder = CallFinder(f"<think>{thought}</think>", tools)
    finder.attempts()
    return _last_thought(finder, tools, conversation)[0] if finder.draft else []


def _last_thought(finder: CallFinder, tools: KnownTools, conversation: Conversation) -> tuple[list[Proposal], str]:
    """With no answer after it, a call that ends the reasoning was not abandoned. An earlier one goes back."""
    text, draft = finder.text, finder.draft
    if draft is None or text[finder.answer :].strip() or _FINAL_CHANNEL in text:
        return [], text
    calls, rest = _proposals(text, [draft], tools, conversation, draft.start)
    finding = Finding("call_in_reasoning", Kind.INFERRED if finder.is_final else Kind.FAULT)
    return [with_findings(call, (finding,)) for call in calls], rest


def _proposals(
    text: str, runs: list[CallRun], tools: KnownTools, conversation: Conversation, answer: int
) -> tuple[list[Proposal], str]:
    rest = text[: runs[0].start]
    if len(runs) > 1:
        rest += "".join([text[before.end : run.start] for before, run in pairwise(runs)])
    rest += text[runs[-1].end :]
    has_words = bool(rest[answer:].strip())
    request, results = conversation.request, copies.letters_of_results(conversation)
    proposals: list[Proposal] = []
    for run in runs:
        written = text[run.start : run.end]
        if run is runs[0] and copies.was_asked_to_show(written, request, among_words=has_words and run.marked):
            return [], text
        faults: tuple[Finding, ...] = ()
        if results and copies.letters(written) in results:
            if has_words:
                return [], text
            faults = (Finding("call_quoted", Kind.FAULT),)
        elif copies.was_pasted(written, request):
            faults = IN_PROSE
        if not written.isascii():
            try:
                check_value(written)
            except Unreadable as error:
                faults = (error.finding,)
        for call in run.calls:
            moved = Finding("call_in_text", Kind.FORM, (), "", written if len(run.calls) == 1 else ABSENT, call.name)
            # Without a family's marker, the same text could be a snippet that the user is to read.
            is_bare = not run.marked and (offer := tools(call.name)) and not offer.settings.prompted_calls
            proposals.append(with_findings(call, (moved, _UNMARKED, *faults) if is_bare else (moved, *faults)))
    if len(proposals) > MAX_CALLS:
        proposals = [faulty(proposals[0].name, "too_many_calls", str(MAX_CALLS))]
    return proposals, "" if rest.isspace() else rest
