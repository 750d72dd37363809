"""`toolmend understand`: a request as an intent, arguments and open questions."""

from datetime import datetime

import click
import msgspec

from toolmend.cli.options import config_option, embeddings_option, tools_option, words_argument
from toolmend.cli.streams import as_json, console, emit, for_each_request, for_people, printable
from toolmend.core.errors import InputError
from toolmend.core.policy import Policy
from toolmend.core.values import Json
from toolmend.fronts.embeddings import embedder_for, load_embedder
from toolmend.fronts.modules import load_source
from toolmend.understanding import Understander, Understanding


class _Case(msgspec.Struct):
    text: str
    messages: list[Json] | None = None
    now: str | None = None
    context: Json | None = None
    intent: str | None = None


@click.command("understand")
@words_argument
@tools_option
@click.option("--now", metavar="ISO", help="When the request was made. By default, this machine's time and zone.")
@click.option("--intent", metavar="TOOL", help="The tool, if that is already settled.")
@embeddings_option
@click.option("--jsonl", is_flag=True, help="Read lines of {id, text, messages?, now?, context?, intent?}.")
@config_option
def command(
    words: tuple[str, ...],
    source: str,
    now: str | None,
    intent: str | None,
    embeddings: str | None,
    jsonl: bool,
    policy: Policy,
) -> None:
    """Turn a request into a call, with no model. Nothing is run.

    With no TEXT or FILE, it reads standard input.
    """
    embedder = load_embedder(embeddings) if embeddings else embedder_for(policy)
    understander = Understander(load_source(source), policy, embedder=embedder)
    if not understander.mender.toolset.offers:
        raise InputError(f"{source}: holds no tool definitions")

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

    for_each_request(words, jsonl, answer)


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
