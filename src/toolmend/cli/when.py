"""`toolmend when`: the times in a text."""

from datetime import datetime
from typing import get_args

import click

from toolmend.cli.options import config_option, words_argument
from toolmend.cli.streams import console, emit, for_each_request, for_people, printable
from toolmend.core.policy import Policy
from toolmend.core.values import Json
from toolmend.when import Mention, Reading, find_times
from toolmend.when.calendar import WeekStart


@click.command("when")
@words_argument
@click.option("--jsonl", is_flag=True, help="Read lines of {id, text, now?}.")
@click.option("--now", metavar="ISO", help="When the text was written. By default, this machine's time and zone.")
@click.option("--timezone", metavar="ZONE", help="An IANA zone. Overrides the policy's.")
@click.option("--week-start", type=click.Choice(get_args(WeekStart)), help="Overrides the policy's.")
@config_option
def command(
    words: tuple[str, ...],
    jsonl: bool,
    now: str | None,
    timezone: str | None,
    week_start: WeekStart | None,
    policy: Policy,
) -> None:
    """Find the times in a text, with every reading of each.

    With no TEXT or FILE, it reads standard input.
    """

    def answer(case: Json) -> None:
        present = next((one for one in (case.get("now"), now) if one is not None), None)
        mentions = find_times(
            case["text"],
            datetime.now().astimezone() if present is None else present,
            timezone=timezone or policy.timezone,
            week_start=week_start or policy.week_start,
        )
        if for_people():
            _show(case["id"] if jsonl else None, mentions)
        else:
            emit({"id": case["id"], "mentions": [mention.as_json() for mention in mentions]})

    for_each_request(words, jsonl, answer)


def _show(heading: object, mentions: list[Mention]) -> None:
    if heading is not None:
        console().print(printable(str(heading)), style="bold")
    if not mentions:
        console().print("No time found.", style="dim")
    for mention in mentions:
        console().print(printable(mention.text), style="cyan")
        console().print(f"     {_range(mention.readings[0])}")
        for reading in mention.alternatives:
            console().print(f"  or {_range(reading)}", style="dim")


def _range(reading: Reading) -> str:
    start, end = (one and f"{one:%a} {one.isoformat()}" for one in (reading.start, reading.end))
    if start and end:
        return start if start == end else f"{start} to {end}"
    return f"from {start}" if start else f"until {end}"
