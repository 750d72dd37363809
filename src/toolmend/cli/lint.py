"""`toolmend lint`: find trouble in tool definitions."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import click

from toolmend.cli.mcp import header_option
from toolmend.cli.options import config_option
from toolmend.cli.streams import console, emit, for_people, printable, standard_input
from toolmend.core.errors import InputError
from toolmend.core.policy import Policy
from toolmend.files import all_records
from toolmend.fronts.mcp import list_tools
from toolmend.fronts.modules import load_source
from toolmend.lint import CODES, PROVIDERS, Trouble, lint
from toolmend.schema.definitions import read_tools

_COLOURS = {"error": "red", "warning": "yellow"}


@click.command("lint")
@click.argument("sources", nargs=-1, metavar="[SOURCE]...")
@click.option("--mcp", is_flag=True, help="The arguments, after --, are the command of an MCP server.")
@click.option("--url", help="The address of an MCP server.")
@header_option
@click.option(
    "--provider", "providers", type=click.Choice(list(PROVIDERS)), multiple=True, help="What it refuses is an error."
)
@click.option("--ignore", "ignored", multiple=True, metavar="CODE[:TOOL]", help="Leave out these findings.")
@click.option("--fail-on", type=click.Choice(["warning", "error"]), default="warning", show_default=True)
@config_option
def command(
    sources: Sequence[str],
    mcp: bool,
    url: str | None,
    headers: dict[str, str],
    providers: Sequence[str],
    ignored: Sequence[str],
    fail_on: str,
    policy: Policy,
) -> None:
    """Find trouble in tool definitions before a model does.

    A SOURCE is a JSON file, or a Python file or module, as in app.tools or app.tools:TOOLS. Several are checked as
    one catalogue; with none, JSON is read from standard input. Exits 1 on a finding, and 2 if it could not check.
    """
    if unknown := {entry.partition(":")[0] for entry in ignored}.difference(CODES):
        raise click.BadParameter(f"{min(unknown)!r} is none of {', '.join(CODES)}", param_hint="--ignore")
    if mcp and not sources:
        raise click.UsageError("--mcp needs the server's command, as in: toolmend lint --mcp -- python server.py")
    if not (sources or url) and standard_input().isatty():
        raise click.UsageError("give a SOURCE, --mcp or --url, or pipe in JSON")
    if headers and not url:
        raise click.UsageError("--header needs --url")
    tools = _load(sources, mcp, url, headers)
    if not (count := sum(1 for _ in read_tools(tools))):
        raise InputError("found no tools to check; in a module, list them in TOOLS or name them, as in app:kit")
    found = lint(tools, policy, providers=providers)
    troubles = [one for one in found if one.code not in ignored and f"{one.code}:{one.tool}" not in ignored]
    if for_people():
        _show(troubles, count)
    else:
        for trouble in troubles:
            emit(trouble)
    if any(trouble.level in ("error", fail_on) for trouble in troubles):
        raise click.exceptions.Exit(1)


def _load(sources: Sequence[str], mcp: bool, url: str | None, headers: dict[str, str]) -> list[Any]:
    served = list_tools(url, headers) if url else []
    if mcp:
        return [*served, *list_tools(sources)]
    return [*served, *map(_read, sources or ([] if url else ["-"]))]


def _read(source: str) -> Any:
    if source == "-":
        return {"tools": all_records(standard_input().buffer, "standard input")}
    tools = load_source(source)
    return {"tools": list(tools) if isinstance(tools, (list, tuple)) else [tools]}


def _show(troubles: Sequence[Trouble], count: int) -> None:
    def line(text: str, style: str = "") -> None:
        console().print(printable(text).replace("\n", "\\n"), style=style, soft_wrap=True)

    for one in troubles:
        place = ".".join(filter(None, (one.tool, one.place))) or "(all tools)"
        line(f"{place}: {one.level} {one.code}", _COLOURS[one.level])
        line(f"  {one.message}")
        line(f"  {one.fix}", "dim")
    levels = Counter(trouble.level for trouble in troubles)
    totals = [_counted(levels[level], level) for level in ("error", "warning") if levels[level]]
    line(f"{_counted(count, 'tool')}: {', '.join(totals) or 'no trouble found'}", "bold")


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"
