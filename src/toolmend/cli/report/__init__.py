"""`toolmend report`: what the audit says."""

import os
import re
import time
from contextlib import suppress
from datetime import UTC, datetime, tzinfo
from pathlib import Path
from typing import TYPE_CHECKING
from zoneinfo import ZoneInfo

import click
from msgspec import structs

from toolmend.cli.options import config_option
from toolmend.cli.streams import emit, for_people, standard_output
from toolmend.core.errors import InputError
from toolmend.core.policy import Policy
from toolmend.store import default_url, file_url

if TYPE_CHECKING:
    from toolmend.cli.report.captions import Comparison
    from toolmend.store.summary import Report

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON, also on a terminal.")
html_option = click.option(
    "--html", "page", metavar="FILE", help="Write one self-contained page with charts; - for standard output."
)

_UNITS = {"m": 60, "h": 3600, "d": 86400, "w": 7 * 86400}


@click.command("report")
@click.argument("store", required=False)
@config_option
@click.option("--since", metavar="WHEN", help="Such as 90m, 24h, 7d or 2026-03-14. By default, all that is kept.")
@click.option("--request", default="", metavar="ID", help="Only this request, as x-toolmend-request names it.")
@click.option("--conversation", metavar="ID", help="Only this conversation: its digest, or the application's id.")
@click.option("--principal", default="", metavar="NAME", help="Whose it is, where the application's id is given.")
@json_option
@html_option
def command(
    store: str | None,
    policy: Policy,
    since: str | None,
    request: str,
    conversation: str | None,
    principal: str,
    as_json: bool,
    page: str | None,
) -> None:
    """Show which models and tools fail, how, and what to change.

    STORE is a URL or a SQLite file. By default it is the policy's, or else the one that `serve` and `mcp` use.
    """
    from toolmend.core.conversation import Conversation
    from toolmend.store.report import make_report
    from toolmend.turn.caller import Caller
    from toolmend.turn.inputs import conversation_digest

    output = Output(policy, as_json, page)
    if store and "://" not in store:
        store = file_url(store)
    names = [conversation, conversation_digest(Conversation(), Caller(principal, conversation))] if conversation else []
    start = _start(since, output.zone) if since else 0
    output.show(make_report(store or policy.store or default_url(), start, policy, request, names))


class Output:
    """Where a report goes: to a page, to a terminal, or as JSON."""

    def __init__(self, policy: Policy, as_json: bool, page: str | None) -> None:
        self.zone = ZoneInfo(policy.timezone) if policy.timezone else UTC
        self._as_json, self._page = as_json, page
        if page is not None and page != "-":
            _check_page(Path(page))

    def show(self, report: "Report", comparison: "Comparison | None" = None, *, is_replay: bool = False) -> None:
        from toolmend.cli.report import captions, page, terminal

        view = captions.View(report, self.zone, comparison, is_replay)
        if self._page is not None:
            content = page.render(view).encode()
            if self._page == "-":
                click.echo(content, standard_output(), nl=False)
            else:
                _write(Path(self._page), content, private=view.holds_words)
        if self._as_json or (self._page is None and not for_people()):
            emit(structs.asdict(report) | ({"changes": comparison.changes} if comparison else {}))
        elif self._page is None:
            terminal.show(view)


def _start(since: str, zone: tzinfo) -> float:
    if found := re.fullmatch(r"(\d{1,9}) ?([mhdw])", since):
        return time.time() - int(found[1]) * _UNITS[found[2]]
    with suppress(ValueError):
        start = datetime.fromisoformat(since)
        return start.replace(tzinfo=start.tzinfo or zone).timestamp()
    raise click.BadParameter("expected a length such as 24h or 7d, or an ISO 8601 date", param_hint="--since")


def _check_page(path: Path) -> None:
    """Before the work, which may be long."""
    if not path.parent.is_dir():
        raise InputError(f"{path.parent}: No such file or folder, for --html to write in")
    if path.is_dir():
        raise InputError(f"{path} is a folder; --html names the page to write")
    # An easy slip: `toolmend report --html toolmend.db`, or `toolmend replay --html *.jsonl`.
    if path.is_file() and path.suffix.lower() not in (".html", ".htm"):
        with path.open("rb") as file:
            if file.read(1) not in b"<":
                raise InputError(f"{path} exists and is no page; --html names the page to write")


def _write(path: Path, content: bytes, *, private: bool) -> None:
    with open(path, "wb", opener=lambda name, flags: os.open(name, flags, 0o600 if private else 0o666)) as file:
        if private and path.is_file():
            path.chmod(0o600)  # An existing file has kept its mode.
        file.write(content)
