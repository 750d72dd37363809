"""`toolmend understand`: a request as an intent, arguments and open questions."""

import sys
from datetime import datetime
from pathlib import Path

import click
import msgspec

from toolmend.cli.options import config_option
from toolmend.cli.streams import as_json, console, emit, for_each_record, for_people, printable, whole_input
from toolmend.core.errors import InputError
from toolmend.core.policy import Policy
from toolmend.core.values import Json
from toolmend.files import load_tools
from toolmend.fronts.embeddings import embedder_for, load_embedder
from toolmend.understanding import Understander, Understanding


class _Case(msgspec.Struct):
    text: str
    messages: list[Json] | None = None
    now: str | None = None
    context: Json | None = None
    intent: str | None = None


@click.command("understand")
@click.argument("text", required=False)
@click.option(
    "--tools", "path", type=click.Path(path_type=Path), required=True, metavar="FILE", help="Definitions, as JSON."
)
@click.option("--now", metavar="ISO", help="When the request was made. By default, this machine's time and zone.")
@click.option("--intent", metavar="TOOL", help="The tool, if that is already settled.")
@click.option("--embeddings", metavar="MODEL", help="A hub name, a folder, or 'default'. Overrides the policy's.")
@click.option(
    "--jsonl", is_flag=True, help="Read lines of {id, text, messages?, now?, context?, intent?} from standard input."
)
@config_option
def command(
    text: str | None,
    path: Path,
    now: str | None,
    intent: str | None,
    embeddings: str | None,
    jsonl: bool,
    policy: Policy,
) -> None:
    """Turn a request into a call, with no model. Nothing is run.

    The request is TEXT, or else standard input.
    """
    if jsonl and text is not None:
        raise click.UsageError("give TEXT or --jsonl, not both")
    embedder = load_embedder(embeddings) if embeddings else embedder_for(policy)
    understander = Understander(load_tools(path), policy, embedder=embedder)
    if not understander.mender.toolset.offers:
        raise InputError(f"{path}: holds no tool definitions")

    def answer(record: Json) -> None:
        try:
            case = msgspec.convert(record, _Case)
        except msgspec.ValidationError as error:
            raise InputError(str(error)) from None
        present = case.now or now or datetime.now().astimezone()
        found = understander.understand(
            case.text, case.messages or (), now=present, context=case.context, intent=case.intent or intent
        )
        if for_people():
            _show(case.text, found)
        else:
            emit({"id": record["id"], "complete": found.complete, **msgspec.structs.asdict(found)})

    if jsonl:
        for_each_record(sys.stdin.buffer, answer)
    else:
        answer({"id": 1, "text": whole_input(text)})


def _show(text: str, found: Understanding) -> None:
    def row(label: str, line: str, style: str = "") -> None:
        console().print(printable(f"  {label:8}{line}").replace("\n", "\n" + " " * 10), style=style, soft_wrap=True)

    console().print(printable(" ".join(text[:200].split())), style="bold")
    if found.intent:
        row("intent", f"{found.intent} ({found.confidence:.0%})", "green" if found.complete else "yellow")
        row("with", as_json(found.arguments))
    for entity in found.entities:
        row(entity.kind, f"{entity.text} → {', '.join(entity.parameters) or 'unused'}", "dim")
    for question in found.questions:
        row("ask", question.text, "magenta")
    console().print()
