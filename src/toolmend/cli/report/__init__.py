"""`toolmend report`: what the audit says."""

import re
import time
from contextlib import suppress
from datetime import UTC, datetime, tzinfo
from pathlib import Path
from zoneinfo import ZoneInfo

import click

from toolmend.cli.options import config_option
from toolmend.cli.streams import emit, for_people, standard_output
from toolmend.core.errors import InputError
from toolmend.core.policy import Policy
from toolmend.store import default_url, file_url

_UNITS = {"m": 60, "h": 3600, "d": 86400, "w": 7 * 86400}


@click.command("report")
@click.argument("store", required=False)
@config_option
@click.option("--since", metavar="WHEN", help="Such as 90m, 24h, 7d or 2026-03-14. By default, all that is kept.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON, also on a terminal.")
@click.option(
    "--html", "page", metavar="FILE", help="Write one self-contained page with charts; - for standard output."
)
def command(store: str | None, policy: Policy, since: str | None, as_json: bool, page: str | None) -> None:
    """Show which models and tools fail, how, and what to change.

    STORE is a URL or a SQLite file. By default it is the policy's, or else the one that `serve` and `mcp` use.
    """
    from toolmend.cli.report.page import render
    from toolmend.cli.report.terminal import show
    from toolmend.store.report import make_report

    zone = ZoneInfo(policy.timezone) if policy.timezone else UTC
    if store and "://" not in store:
        store = file_url(store)
    report = make_report(store or policy.store or default_url(), _start(since, zone) if since else 0)
    if page == "-":
        click.echo(render(report, zone).encode(), standard_output(), nl=False)
    elif page is not None:
        _write(page, render(report, zone).encode())
    if as_json or (page is None and not for_people()):
        emit(report)
    elif page is None:
        show(report, zone)


def _start(since: str, zone: tzinfo) -> float:
    if found := re.fullmatch(r"(\d{1,9}) ?([mhdw])", since):
        return time.time() - int(found[1]) * _UNITS[found[2]]
    with suppress(ValueError):
        start = datetime.fromisoformat(since)
        return start.replace(tzinfo=start.tzinfo or zone).timestamp()
    raise click.BadParameter("expected a length such as 24h or 7d, or an ISO 8601 date", param_hint="--since")


def _write(path: str, content: bytes) -> None:
    try:
        if Path(path).is_file():
            with Path(path).open("rb") as file:
                # An easy slip: `toolmend report --html toolmend.db`.
                if file.read(13) == b"SQLite format":
                    raise InputError(f"{path} is a database; --html names the page to write")
        Path(path).write_bytes(content)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
