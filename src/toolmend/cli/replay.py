"""`toolmend replay`: what a policy would have done to logged traffic."""

import gc
from collections.abc import Sequence
from pathlib import Path

import click

from toolmend.cli.options import config_option, policy_at
from toolmend.cli.report import Output, html_option, json_option
from toolmend.cli.streams import Complaints, progress, standard_output
from toolmend.core.policy import Policy

_FILE = click.Path(path_type=Path)
_YOUNG_OBJECTS = 50_000
"""Between collections. At Python's 700, a tenth of a replay goes into walking the checks' caches."""


@click.command("replay")
@click.argument("logs", nargs=-1, metavar="LOG...")
@click.option("--tools", metavar="SOURCE", help="A JSON file, or a Python file or module, in place of the logs' tools.")
@config_option
@click.option("--against", type=_FILE, metavar="FILE", help="Another policy. Shows the calls that it treats otherwise.")
@json_option
@html_option
@click.option("--jobs", type=click.IntRange(1, 60), metavar="N", help="Processes. By default, one for each core.")
@click.option("--sample", is_flag=True, help="Print a sample log to try this on.")
def command(
    logs: Sequence[str],
    tools: str | None,
    policy: Policy,
    against: Path | None,
    as_json: bool,
    page: str | None,
    jobs: int | None,
    sample: bool,
) -> None:
    """Review existing logs, with no model and no key.

    LOG is a file of JSON lines or a JSON array, which may be gzipped; a folder of such; or - for standard input. It
    holds conversations, requests with their responses, LangChain's messages or OpenTelemetry's GenAI spans.
    """
    from toolmend.cli.report.captions import Comparison
    from toolmend.logs.entries import SAMPLE, entries_in, log_files
    from toolmend.replay import ReplaySettings, replay
    from toolmend.store.summary import summarise

    if sample:
        return click.echo(SAMPLE.read_bytes(), standard_output(), nl=False)
    if not logs:
        raise click.UsageError("name a LOG. To try it out: toolmend replay --sample > sample.jsonl")
    gc.set_threshold(_YOUNG_OBJECTS)
    output, files, complaints = Output(policy, as_json, page), log_files(logs), Complaints()
    settings = ReplaySettings(policy, policy_at(against) if against else None, tools)
    size = sum(file.stat().st_size for file in files) if all(map(Path.is_file, files)) else None
    with progress(size) as advance:
        results = replay(entries_in(files, advance), settings, complaints.add, jobs)
    comparison = Comparison(str(against), results.changes()) if against else None
    output.show(summarise(results.sums, policy), comparison, is_replay=True)
    return complaints.finish()
