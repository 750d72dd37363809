"""Reviews the replies of logged conversations as a front would have, and counts them as the audit would have."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from msgspec import Struct, structs

from toolmend.core.call import Call, Review, Verdict
from toolmend.core.conversation import Conversation, Message, paired
from toolmend.core.errors import InputError, ToolmendError
from toolmend.core.finding import Finding
from toolmend.core.policy import Policy
from toolmend.core.values import text_of
from toolmend.fronts.gateway.tool_lists import ToolLists
from toolmend.fronts.guards import guarding_mender
from toolmend.fronts.modules import load_source
from toolmend.languages import ENGLISH
from toolmend.logs import LoggedReply, Transcript
from toolmend.logs.entries import LogEntry
from toolmend.logs.transcripts import transcript_of
from toolmend.note import fact_line
from toolmend.replay.results import Results, Shift
from toolmend.review.mender import Mender
from toolmend.review.opinion import calls_to_show
from toolmend.review.verdict import verdict_on_reply
from toolmend.store.outcomes import counts_of, fate_of, findings_of
from toolmend.store.redaction import label, masked, secrets_in, tool_label, unless_secret
from toolmend.store.summary import Example, Group
from toolmend.turn.digits import as_written
from toolmend.wording.findings import observe

_LONGEST = 800
"""Characters in each part of an example."""
_NOT_CHECKED = "No schema for this tool was found. If the log has no tools, give them with --tools."


class ReplaySettings(Struct, frozen=True):
    policy: Policy
    against: Policy | None = None
    """Another, to compare with."""
    tools: str | None = None
    """A file or module with tools that take the place of those in the logs."""


class LogReviewer:
    def __init__(self, settings: ReplaySettings) -> None:
        tools = load_source(settings.tools) if settings.tools else None
        if settings.tools and not tools:
            raise InputError(f"{settings.tools}: it holds no tools")
        self._sides = [_UnderPolicy(policy, tools) for policy in (settings.policy, settings.against) if policy]

    def review(self, entries: Iterable[LogEntry]) -> Results:
        results = Results()
        for entry in entries:
            try:
                transcript = transcript_of(entry)
                reviews = [side.reviews(transcript) for side in self._sides]
            except ToolmendError as error:
                results.complaints.append(f"{entry.place}: {error}")
            except (AttributeError, LookupError, TypeError, RecursionError) as error:
                results.complaints.append(f"{entry.place}: it cannot be reviewed ({type(error).__name__}: {error})")
            else:
                results.replies += len(transcript.replies)
                results.cover(transcript.time)
                for reply, (review, needs_opinion), *other in zip(transcript.replies, *reviews, strict=True):
                    _count(transcript, reply, review, needs_opinion, results)
                    if other:
                        _compare(transcript, reply, review, other[0][0], results)
        return results


class _UnderPolicy:
    def __init__(self, policy: Policy, tools: Any) -> None:
        # Shadow mode would hide the corrections and questions that examples show.
        policy = structs.replace(policy, mode="enforce")
        self._lists = ToolLists(policy, trusts_hints=True)
        self._given = None if tools is None else guarding_mender(tools, policy)

    def reviews(self, transcript: Transcript) -> list[tuple[Review, bool]]:
        """For each reply, with whether a second opinion would have been asked."""
        wire, request, mender = transcript.wire, transcript.request, self._mender(transcript)
        unlisted = not mender.toolset.whole.offers or wire.has_unlisted_tools(request)
        text_calls = bool(mender.toolset.offers) and not wire.is_structured(request)
        reviews = []
        for reply in transcript.replies:
            before = transcript.before(reply)
            review = mender.review(
                as_written(reply.message),
                before,
                now=transcript.now,
                context=transcript.context,
                text_calls=text_calls,
                unlisted=unlisted,
            )
            reviews.append((review, _needs_opinion(review, mender, transcript, before)))
        return reviews

    def _mender(self, transcript: Transcript) -> Mender:
        listed, withdrawn = transcript.wire.tools(transcript.request)
        return self._given or self._lists.get(transcript.wire, listed, None).mender_for(transcript.allowed, withdrawn)


def _needs_opinion(review: Review, mender: Mender, transcript: Transcript, before: Conversation) -> bool:
    if not mender.policy.second_opinion.model or verdict_on_reply(review.calls) in (Verdict.RETRY, Verdict.ASK):
        return False
    return bool(calls_to_show(review.calls, mender.seen(before, transcript.now, transcript.context)))


def _count(transcript: Transcript, reply: LoggedReply, review: Review, needs_opinion: bool, results: Results) -> None:
    sums, model = results.sums, label(transcript.model)
    for kind, code, tool in counts_of(review):
        sums.groups[Group(kind, code, model, tool, "", True)] += 1
        if kind == "call" and transcript.time is not None:
            sums.outcomes_at[int(transcript.time // 60 * 60), code] += 1
    if needs_opinion:
        sums.groups[Group("opinion", "would_ask", model, "", "", True)] += 1
    for call in review.calls + review.withheld:
        shown = set()
        for (kind, code, path), finding in findings_of(call).items():
            sums.groups[Group(kind, code, model, tool_label(call.tool), path, True)] += 1
            if code not in shown and sums.wants_example(code, tool_label(call.tool)):
                shown.add(code)
                example = _example(transcript, reply, call, [finding], review)
                sums.add_example(structs.replace(example, fate=kind, result="") if kind == "observed" else example)


def _compare(transcript: Transcript, reply: LoggedReply, before: Review, after: Review, results: Results) -> None:
    olds, news = _by_place(before), _by_place(after)
    for place in olds | news:
        old, new = olds.get(place), news.get(place)
        if old and new and (old.verdict, old.name, old.arguments) == (new.verdict, new.name, new.arguments):
            continue
        had, has = _acted_on(old), _acted_on(new)
        differing = list({key[0]: (had | has)[key] for key in sorted(had.keys() ^ has.keys())}.values())
        call = news.get(place) or olds[place]
        shift = Shift(tool_label(call.tool), fate_of(old), fate_of(new), tuple(one.code for one in differing))
        example = _example(transcript, reply, call, differing, after if new else before)
        results.add_shift(shift, [example if new else structs.replace(example, fate="text", result="")])


def _acted_on(call: Call | None) -> dict[tuple[str, bool], Finding]:
    """By code, and by whether it was mended."""
    return {(one.code, one in call.repairs): one for one in call.repairs + call.problems} if call else {}


def _by_place(review: Review) -> dict[tuple[int | None, int], Call]:
    """One sent call can yield several, and so can the text."""
    counts, calls = Counter[int | None](), {}
    for call in review.calls:
        counts[call.index] += 1
        calls[call.index, counts[call.index]] = call
    return calls


def _example(
    transcript: Transcript, reply: LoggedReply, call: Call, findings: Sequence[Finding], review: Review
) -> Example:
    facts = "; ".join(fact_line(fact, ENGLISH) for problem in call.problems for fact in problem.facts)
    mended = f"{call.name} {text_of(call.arguments)}" if call.repairs else ""
    sent = _as_sent(reply.message, call)
    texts = {
        "words": transcript.before(reply).request,
        "call": sent if type(call.arguments) is dict else unless_secret(sent[: _LONGEST * 2], call.tool),
        "evidence": " ".join(_NOT_CHECKED if one.code == "unchecked" else observe(one, ENGLISH) for one in findings),
        "result": call.question or (facts if call.verdict is Verdict.RETRY else mended),
        "answer": _answer(transcript, reply, call),
    }
    secrets = [secret for one in review.calls + review.withheld for secret in secrets_in(one)]
    return Example(
        ", ".join(one.code for one in findings),
        tool_label(call.tool),
        fate_of(call),
        shadow=True,
        source=transcript.place,
        model=label(transcript.model),
        **{part: masked(text, secrets, _LONGEST) for part, text in texts.items()},
    )


def _answer(transcript: Transcript, reply: LoggedReply, call: Call) -> str:
    later = transcript.messages[reply.at :]
    sent = None if call.index is None else reply.message.calls[call.index]
    return next((later[at].text for _, made, at in paired(later) if made is sent), "")


def _as_sent(reply: Message, call: Call) -> str:
    if call.index is None:
        return reply.text or reply.reasoning
    sent = reply.calls[call.index]
    return f"{sent.name} {text_of(sent.arguments)}"
