"""What a reviewing model is shown, and what is taken from its answer: doubts, and nothing else."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from toolmend.core.call import Call
from toolmend.core.conversation import Message
from toolmend.core.finding import Finding, Kind
from toolmend.core.policy import Effect
from toolmend.core.values import ABSENT
from toolmend.note import facts_in, today_line
from toolmend.reading import decoded
from toolmend.review.context import without_context
from toolmend.seen import Seen
from toolmend.text.quoting import as_json, clip, visible

_ANSWER = re.compile(r"^\W*(\d{1,4})\W{1,4}(OK|DOUBT)\b[^\w\n\"'“]*(.*)", re.MULTILINE | re.IGNORECASE)
_LONGEST_REASON, _OTHER_TOOL = 400, 120


def calls_to_show(calls: Sequence[Call], seen: Seen) -> list[Call]:
    reads_too = seen.policy.second_opinion.calls == "all"
    offers = ((call, seen.toolset.by_name.get(call.name)) for call in calls)
    return [
        call
        for call, offer in offers
        if offer and not offer.is_output and (reads_too or offer.effect is not Effect.READ)
    ]


def prompt_for(calls: Sequence[Call], reply: Sequence[Call], seen: Seen) -> str:
    """At most `max_prompt` characters. The conversation gets what the rest leaves, from its end backwards.

    `reply` has all the calls of the reply, of which `calls` are to be judged.
    """
    room = seen.policy.second_opinion.max_prompt
    offers = list(dict.fromkeys(seen.toolset.by_name[call.name] for call in calls))
    others = [f"{one.name}: {clip(one.description, _OTHER_TOOL)}" for one in seen.toolset.offers if one not in offers]
    messages = [one for one in seen.conversation.messages if not one.is_correction]
    head = [
        *_section("Tools", [offer.definition() for offer in offers], room // 6),
        *_section("Other tools", [others] if others else [], room // 24),
        *_section("System prompt", [one.text for one in messages if one.role == "system"], room // 4),
    ]
    facts = [*filter(None, [today_line(seen)]), *({fact.words: fact.meaning} for fact in facts_in(seen))]
    numbered = [
        {"number": at, **_call(call.name, call.arguments, seen, call.repairs)} for at, call in enumerate(calls, 1)
    ]
    beside = [_call(call.name, call.arguments, seen, call.repairs) for call in reply if call not in calls]
    tail = [
        *_section("Facts", facts, room // 24),
        *_section("Also in this reply", beside, room // 24),
        *_section("Calls to review", numbered, room // 5),
    ]
    left = room - sum(len(line) + 1 for line in [*head, *tail, "# Conversation"])
    return "\n".join([*head, "# Conversation", *reversed([*_latest(messages, seen, left)]), *tail])


def doubts_in(answer: str, count: int) -> dict[int, Finding] | None:
    """By the index of the call. None if the answer says nothing about any call."""
    lines = {int(number) - 1: (word.upper(), reason.strip()) for number, word, reason in _ANSWER.findall(answer)}
    if not any(0 <= at < count for at in lines):
        return None
    reasons = {at: reason for at, (word, reason) in lines.items() if word == "DOUBT" and reason and 0 <= at < count}
    return {
        at: Finding("second_opinion", Kind.DOUBT, evidence=visible(clip(reason, _LONGEST_REASON)))
        for at, reason in reasons.items()
    }


def _section(title: str, items: Sequence[Any], room: int) -> list[str]:
    """An item is one line of JSON, so no text in it can pass for a heading or for another message."""
    each = max(room // max(len(items), 1), 200)
    return [f"# {title}", *(_shortened(as_json(item), each) for item in items[: room // each])] if items else []


def _latest(messages: Sequence[Message], seen: Seen, room: int) -> Iterator[str]:
    longest = room // 3
    for message in reversed(messages):
        if message.role != "system":
            # A result that is JSON is half as long without a second layer of escapes.
            data = decoded(message.text) if message.role == "tool" and message.text[:1] in "[{" else ABSENT
            entry: dict[str, Any] = {message.role: message.text if data is ABSENT else data}
            if message.calls:
                entry["calls"] = [_call(one.name, decoded(one.arguments), seen) for one in message.calls]
            if (room := room - len(line := _shortened(as_json(entry), longest)) - 1) < 0:
                return
            yield line


def _call(name: str, arguments: Any, seen: Seen, repairs: Sequence[Finding] = ()) -> dict[str, Any]:
    offer = seen.toolset.whole.by_name.get(name)
    return {"tool": name, "arguments": None if arguments is ABSENT else without_context(arguments, offer, repairs)}


def _shortened(line: str, limit: int) -> str:
    half = (limit - 3) // 2
    return line if len(line) <= limit else f"{line[:half]} … {line[-half:]}"
