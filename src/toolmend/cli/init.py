"""`toolmend init`: draft a policy."""

import os
import shutil
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click

from toolmend.cli.mcp import header_option
from toolmend.cli.streams import Complaints, standard_input, standard_output
from toolmend.drafting import draft
from toolmend.fronts.mcp import list_tools
from toolmend.fronts.modules import load_source
from toolmend.languages import LANGUAGES


class _ServerAfterDashes(click.Command):
    """Click would not tell the logs from the server's command."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        end = args.index("--") if "--" in args else len(args)
        rest = super().parse_args(ctx, args[:end])
        ctx.params["server"] = args[end + 1 :]
        return rest


@click.command("init", cls=_ServerAfterDashes)
@click.argument("logs", nargs=-1, metavar="[LOG]... [-- COMMAND...]")
@click.option("--tools", "source", metavar="SOURCE", help="A JSON file, or a Python file or module.")
@click.option("--url", help="The address of an MCP server.")
@header_option
@click.option("--language", type=click.Choice(list(LANGUAGES)), default="en", help="Of the comments.")
def command(
    logs: Sequence[str], source: str | None, url: str | None, headers: dict[str, str], language: str, server: list[str]
) -> None:
    """Draft a commented policy, as in: toolmend init calls.jsonl > toolmend.toml

    Effects come from the tools: those of --tools, of an MCP server (its COMMAND or --url), or else those in the logs.
    Records, sources and rules come from the logs, which are read as by replay. No tool is called.
    """
    if not (logs or source or url or server):
        raise click.UsageError("give a LOG, --tools, --url, or an MCP server's command after --")
    if headers and not url:
        raise click.UsageError("--header needs --url")
    tools: list[Any] = [*(list_tools(url, headers) if url else ()), *(list_tools(server) if server else ())]
    if source:
        tools += found if isinstance(found := load_source(source), (list, tuple)) else [found]
    complaints = Complaints()

    def complain(text: str) -> None:
        complaints.add(text.replace(folder + os.sep, ""))

    with TemporaryDirectory() as folder:
        paths = [_rereadable(log, Path(folder, f"pipe {at}")) for at, log in enumerate(logs, 1)]
        page = draft(tools if source or url or server else None, paths, complain, LANGUAGES[language])
    standard_output().buffer.write(page.encode())
    complaints.finish()


def _rereadable(log: str, copy: Path) -> Path:
    """The logs are read twice, which a pipe cannot be."""
    if log != "-" and not Path(log).is_fifo():
        return Path(log)
    with standard_input().buffer if log == "-" else Path(log).open("rb") as pipe, copy.open("wb") as file:
        shutil.copyfileobj(pipe, file)
    return copy
