"""`toolmend mcp`: stand before an MCP server."""

import json
import logging
import os
import re
import signal
import sys
from contextlib import suppress
from typing import Any

import click
from msgspec import structs

from toolmend.cli.options import config_option
from toolmend.cli.streams import standard_input, standard_output
from toolmend.core.event import Event
from toolmend.core.policy import Policy

_HEADER = re.compile(r"([\w!#$%&'*+.^`|~-]+):[ \t]*([ -~]*?)\s*", re.ASCII)
_VARIABLE = re.compile(r"\$\{(\w+)\}")


def _expanded(text: str) -> str:
    try:
        return _VARIABLE.sub(lambda name: os.environ[name[1]], text)
    except KeyError as error:
        raise click.BadParameter(f"the environment has no variable {error}") from None


def _context(context: click.Context, parameter: click.Parameter, text: str) -> dict[str, Any]:
    def expanded(values: dict[str, Any]) -> dict[str, Any]:
        return {key: _expanded(value) if isinstance(value, str) else value for key, value in values.items()}

    with suppress(ValueError, RecursionError):
        if isinstance(values := json.loads(text, object_hook=expanded), dict):
            return values
    raise click.BadParameter("expected a JSON object")


def _headers(context: click.Context, parameter: click.Parameter, lines: tuple[str, ...]) -> dict[str, str]:
    found = [_HEADER.fullmatch(_expanded(line)) for line in lines]
    if not all(found):
        raise click.BadParameter("expected 'Name: value', in ASCII")
    return {header[1]: header[2] for header in found if header}


header_option = click.option(
    "--header",
    "headers",
    multiple=True,
    callback=_headers,
    metavar="'NAME: VALUE'",
    help="Sent to --url. ${VARIABLE} is read from the environment, which keeps a token out of the process list.",
)


@click.command("mcp", context_settings={"allow_interspersed_args": False})
@config_option
@click.option("--url", metavar="URL", help="A server on streamable HTTP, in place of COMMAND.")
@header_option
@click.option(
    "--context",
    default="{}",
    callback=_context,
    metavar="JSON",
    help="Values that you vouch for, such as the signed-in customer. ${VARIABLE} in one is read from the environment.",
)
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    metavar="N",
    help="Serve hosts on streamable HTTP at http://127.0.0.1:N/mcp, in place of stdio.",
)
@click.argument("server", nargs=-1, type=click.UNPROCESSED, metavar="[-- COMMAND...]")
def command(
    policy: Policy,
    url: str | None,
    headers: dict[str, str],
    context: dict[str, Any],
    port: int | None,
    server: tuple[str, ...],
) -> None:
    """Stand before an MCP server and mend the calls to it.

    In a host's configuration, put `toolmend mcp --` before the server's command.
    """
    if bool(url) == bool(server) or (headers and not url):
        raise click.UsageError("give either -- COMMAND, or --url with any --header")
    from toolmend.fronts.mcp import listen_before, stand_before
    from toolmend.fronts.mcp.pipes import PipedHost
    from toolmend.store import Store, default_url
    from toolmend.store.audit import fields_of

    def show(event: Event) -> None:
        # Through `logging`, these lines would be a fifth of the work on a mended call.
        with suppress(OSError):
            sys.stderr.write(f"toolmend: {event.kind} {fields_of(event)}\n")

    audit = structs.replace(policy.audit, callback=show)
    policy = structs.replace(policy, store=policy.store or default_url(), audit=audit)
    Store(policy)  # A bad URL is refused before any server starts.
    logging.basicConfig(format="%(name)s: %(message)s")
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    if port is not None:
        return listen_before(url or server, policy, port, headers, context)
    # Python aborts at exit if a thread is still blocked on one of its own standard streams.
    source = os.fdopen(os.dup(standard_input().fileno()), "rb")
    sink = os.fdopen(os.dup(standard_output().fileno()), "wb")
    sys.exit(stand_before(url or server, policy, PipedHost(source, sink), headers, context))
