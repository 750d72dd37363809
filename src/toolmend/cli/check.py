"""`toolmend check`: review recorded replies."""

import json
from collections.abc import Iterator, Sequence

import click
from msgspec import structs

from toolmend.cli.options import config_option
from toolmend.cli.streams import as_json, console, emit, for_each_record, for_people, printable
from toolmend.core.call import Call, Review, Verdict
from toolmend.core.conversation import Message
from toolmend.core.errors import InputError
from toolmend.core.memo import TextMemo
from toolmend.core.policy import Policy
from toolmend.core.values import Json, text_of
from toolmend.reading.messages import read_assistant
from toolmend.review.mender import Mender
from toolmend.wording.findings import explain

_COLOURS = {Verdict.RUN: "green", Verdict.CONFIRM: "cyan", Verdict.RETRY: "yellow", Verdict.ASK: "magenta"}
_SHAPES: dict[str, tuple[type, ...]] = {
    "tools": (list,),
    "reply": (dict, list, str),
    "messages": (list, type(None)),
    "finish_reason": (str, type(None)),
    "context": (dict, type(None)),
}
_WIDEST = 400


@click.command("check")
@click.argument("file", default="-", type=click.Path(allow_dash=True))
@config_option
@click.option("--caution", type=click.Choice(["standard", "careful"]), help="Overrides the policy's.")
def command(file: str, policy: Policy, caution: str | None) -> None:
    """Review recorded replies.

    Each line of FILE, or of standard input, is {id, tools, messages, reply, now?, finish_reason?, context?}.
    """
    policy = structs.replace(policy, caution=caution or policy.caution)
    menders = TextMemo(lambda tools: Mender(json.loads(tools), policy), budget=2**20)

    def check(case: Json) -> None:
        for key, types in _SHAPES.items():
            if not isinstance(case.get(key), types):
                raise InputError(f"{key!r} has the wrong type" if key in case else f"{key!r} is missing")
        options: Json = {key: case.get(key) for key in ("now", "finish_reason", "context")}
        review = menders[json.dumps(case["tools"])].review(case["reply"], case.get("messages") or (), **options)
        if for_people():
            _show(case, review)
        else:
            withheld = {"withheld": [*map(_record, review.withheld)]} if review.withheld else {}
            emit({"id": case["id"], "calls": [*map(_record, review.calls)], **withheld})

    for_each_record(file, check)


def _record(call: Call) -> Json:
    always = {key: getattr(call, key) for key in ("verdict", "name", "arguments", "repairs", "problems")}
    return always | {
        key: value for key in ("correction", "question", "shadowed", "observed") if (value := getattr(call, key))
    }


def _show(case: Json, review: Review) -> None:
    from rich.text import Text

    shown = Text.assemble((f"{printable(str(case['id']))}\n", "bold"))
    for label, text, style in _rows(read_assistant(case["reply"]), review.calls + review.withheld):
        line = printable(text[:_WIDEST]).replace("\n", "\\n") + "…" * (len(text) > _WIDEST)
        shown.append(f"  {label:8}{line}\n", style)
    console().print(shown, soft_wrap=True)


def _rows(reply: Message, calls: Sequence[Call]) -> Iterator[tuple[str, str, str]]:
    if not calls:
        yield "text", reply.text, ""
    for call in calls:
        sent = None if call.index is None else reply.calls[call.index]
        yield "sent", f"{sent.name} {text_of(sent.arguments)}" if sent else reply.text or reply.reasoning, ""
        outcome = f"{call.name} {as_json(call.arguments)}"
        if call.verdict in (Verdict.RETRY, Verdict.ASK):
            outcome = call.question or "back to the model"
        if call.shadowed:
            outcome += f" (would {call.shadowed})"
        yield call.verdict, outcome, _COLOURS[call.verdict]
        for finding in call.repairs + call.problems:
            yield "", f"{finding.code}: {explain(finding)}", "dim"
        for finding in call.observed:
            yield "", f"{finding.code} (only observed): {explain(finding)}", "dim"
