"""`toolmend route`: rank tools for a request."""

import click

from toolmend.cli.options import config_option, embeddings_option, tools_option, words_argument
from toolmend.cli.streams import console, emit, for_each_request, for_people, printable
from toolmend.core.errors import InputError
from toolmend.core.policy import Policy
from toolmend.core.values import Json
from toolmend.fronts.embeddings import embedder_for, load_embedder
from toolmend.fronts.modules import load_source
from toolmend.routing import Basis, Decision, Route, Router

_COLOURS = {Decision.PICK: "green", Decision.ASK: "magenta", Decision.NONE: "yellow"}
_ABSTAINED = (
    "The request is not in the tools' language. Give them examples in it, or a multilingual --embeddings model."
)
_NO_FIT = "No tool is likely to fit."
_SHOWN = 5


@click.command("route")
@words_argument
@tools_option
@embeddings_option
@click.option("--jsonl", is_flag=True, help="Read lines of {id, text}.")
@config_option
def command(words: tuple[str, ...], source: str, embeddings: str | None, jsonl: bool, policy: Policy) -> None:
    """Rank tools for a request, and decide: pick, ask or none.

    With no TEXT or FILE, it reads standard input.
    """
    tools = load_source(source)
    router = Router(tools, policy, embedder=load_embedder(embeddings) if embeddings else embedder_for(policy))
    if not router.toolset.offers:
        raise InputError(f"{source}: holds no tool definitions")

    def route(case: Json) -> None:
        found = router.route(case["text"])
        if for_people():
            _show(case["text"], found)
        else:
            emit({"id": case["id"], **_record(found)})

    for_each_request(words, jsonl, route)


def _record(route: Route) -> Json:
    ranked = [{"name": one.name, "confidence": round(one.confidence, 4)} for one in route.ranked]
    asked = {"question": route.question, "options": route.options} if route.question else {}
    return {"decision": route.decision, "ranked": ranked, "basis": route.basis, **asked}


def _show(text: str, route: Route) -> None:
    console().print(printable(" ".join(text[:200].split())), style="bold")
    console().print(printable(f"  {route.decision} {route.name or ''}".rstrip()), style=_COLOURS[route.decision])
    if route.decision is Decision.NONE:
        console().print(f"  {_ABSTAINED if route.basis is Basis.NOTHING else _NO_FIT}", soft_wrap=True)
    for line in (route.question or "").splitlines():
        console().print(printable(f"  {line}"))
    for one in route.ranked[:_SHOWN]:
        if one.confidence >= 0.005:
            console().print(printable(f"  {one.confidence:5.0%}  {one.name}"), style="dim")
    console().print()
