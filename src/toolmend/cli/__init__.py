"""The `toolmend` command. Each subcommand is the `command` of the module with its name, imported on first use."""

import os
import sys
from importlib import import_module
from typing import Any

import click

from toolmend.cli.streams import printable
from toolmend.core.errors import ToolmendError

_COMMANDS = ("replay", "init", "check", "when", "route", "understand", "lint", "serve", "mcp", "report")


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f"toolmend.cli.{cmd_name}").command if cmd_name in _COMMANDS else None

    def invoke(self, ctx: click.Context) -> Any:
        # With standard error closed, `print` would put messages among the records.
        sys.stderr = sys.stderr or open(os.devnull, "w")  # noqa: PTH123, SIM115
        try:
            return super().invoke(ctx)
        except ToolmendError as error:
            cause = str(error)
        except BrokenPipeError:
            raise  # As with `| head`. Click ends quietly.
        except OSError as error:
            cause = f"{error.filename}: {error.strerror}" if error.filename else str(error)
        click.echo(f"Error: {printable(cause)}", err=True)
        sys.exit(2 if ctx.invoked_subcommand == "lint" else 1)  # For lint, 1 is a finding.


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="toolmend")
def main() -> None:
    """Make LLM tool calls reliable. Output is for people on a terminal, and JSON Lines into a pipe."""
