"""Records in, records out: what the commands that process JSON Lines share."""

import json
import os
import re
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, TextIO

import click
import msgspec

from toolmend.core.errors import InputError, ToolmendError
from toolmend.core.values import Json
from toolmend.files import read_records

if TYPE_CHECKING:
    from rich.console import Console

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_REDRAW = 0.1
as_json = json.JSONEncoder(ensure_ascii=False, default=msgspec.to_builtins).encode


def standard_input() -> TextIO:
    return _open(sys.stdin, "input")


def standard_output() -> TextIO:
    return _open(sys.stdout, "output")


def _open(stream: TextIO | None, name: str) -> TextIO:
    if stream is None:
        raise OSError(f"standard {name} is closed")
    return stream


def for_people() -> bool:
    return standard_output().isatty()


def printable(text: str) -> str:
    """`text` with control characters spelled out, so that it cannot drive a terminal."""
    return _CONTROL.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


@cache
def console() -> "Console":
    """Prints text as it is, with no markup. Pass anything that came from outside through `printable`."""
    from rich.console import Console

    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    return Console(markup=False, highlight=False, emoji=False)


def emit(record: Any) -> None:
    """Write one line of UTF-8 JSON, whatever the locale."""
    output = standard_output().buffer
    output.write(f"{as_json(record)}\n".encode(errors="backslashreplace"))
    output.flush()


def for_each_request(words: Sequence[str], jsonl: bool, handle: Callable[[Json], None]) -> None:
    """Give `handle` the text in `words`, or with `jsonl` each record of the file named there; else standard input."""
    if not jsonl:
        handle({"id": 1, "text": _text(" ".join(words) if words else None)})
        return
    if len(words) > 1:
        raise click.UsageError("--jsonl takes one FILE, and no TEXT")

    def checked(record: Json) -> None:
        if not isinstance(record.get("text"), str):
            raise InputError("'text' must be a string" if "text" in record else "'text' is missing")
        handle(record)

    for_each_record(words[0] if words else "-", checked)


def _text(argument: str | None) -> str:
    # Python has decoded an argument by the locale, which need not be what the terminal sent.
    data = standard_input().buffer.read() if argument is None else os.fsencode(argument)
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError("the input is not UTF-8 text") from None


def for_each_record(file: str, handle: Callable[[Json], None]) -> None:
    """Give each record of `file` (`-` is standard input) to `handle`, with its line number as `id` if it has none.

    A bad line is reported and the others go on; the exit status is then 1.
    """
    complaints, number = Complaints(), 0
    with nullcontext(standard_input().buffer) if file == "-" else Path(file).open("rb") as stream:
        size = Path(file).stat().st_size if file != "-" and stream.seekable() else None
        with progress(size, shown=not stream.isatty()) as advance:
            for number, record in read_records(stream):
                try:
                    if not isinstance(record, dict):
                        raise record if isinstance(record, InputError) else InputError("not a JSON object")
                    record.setdefault("id", number)
                    handle(record)
                except ToolmendError as error:
                    complaints.add(f"line {number}: {error}")
                advance(stream.tell() if size else 0)
    if not number:
        print("the input holds no records", file=sys.stderr)
    complaints.finish()


class Complaints:
    """Bad lines are named as they come, and make the exit status 1."""

    def __init__(self) -> None:
        self._has_any = False

    def add(self, complaint: str) -> None:
        self._has_any = True
        print(printable(complaint), file=sys.stderr)

    def finish(self) -> None:
        if self._has_any:
            raise click.exceptions.Exit(1)


@contextmanager
def progress(size: int | None, *, shown: bool = True) -> Iterator[Callable[[int], None]]:
    """A bar, if standard error is a terminal. What it yields is told how many bytes of `size` have been read."""
    if not (shown and sys.stderr.isatty()):
        yield lambda done: None
        return
    from rich.console import Console
    from rich.progress import Progress

    # Without a thread of its own to redraw it, since the process may fork.
    screen, due = console() if for_people() else Console(stderr=True), 0.0
    with Progress(console=screen, transient=True, redirect_stdout=False, auto_refresh=False) as bar:
        task = bar.add_task("Reading", total=size)

        def update(done: int) -> None:
            nonlocal due
            if time.monotonic() >= due:
                due = time.monotonic() + _REDRAW
                bar.update(task, completed=done, refresh=True)

        yield update
