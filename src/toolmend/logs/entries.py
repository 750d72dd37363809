"""From files to entries. This part is cheap, so that one process can do it for many that review."""

import gzip
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from itertools import groupby, starmap
from pathlib import Path
from typing import Any

from msgspec import Struct

from toolmend.core.errors import InputError
from toolmend.files import read_records
from toolmend.logs.exports import Batches, restated
from toolmend.reading.blocks import first

SAMPLE = Path(__file__).with_name("sample.jsonl")

_STANDARD_INPUT = Path("-")
_SUFFIXES = tuple(f".{kind}{packed}" for kind in ("json", "jsonl", "ndjson", "log") for packed in ("", ".gz"))
_MESSAGE_KEYS = frozenset({"role", "lc", "parts"})
_MESSAGE_TYPES = frozenset(
    {"human", "ai", "system", "tool", "function", "chat", "reasoning", "function_call", "function_call_output"}
)
_CONVERSATION_KEYS = ("conversation_id", "conversationId", "session_id", "sessionId", "thread_id", "threadId")
_MOST_OPEN = 5000
"""Conversations that are gathered at once. Past that, the one that has been silent longest counts as over."""
_NO_RECORDS = "it holds no records, or only spans and runs without a model's messages"

Numbered = Iterator[tuple[int, Any]]


class LogEntry(Struct, frozen=True):
    place: str
    """As in `calls.jsonl:12`."""
    record: Any
    """A JSON value, or the `InputError` that says why there is none."""


def log_files(paths: Iterable[str | Path]) -> list[Path]:
    """Each file once. A folder stands for the logs below it, and `-` for standard input."""
    files: dict[Path, Path] = {}
    for path in map(Path, paths):
        if not (path == _STANDARD_INPUT or path.exists()):
            raise InputError(f"{path}: there is no such file or folder")
        if path == _STANDARD_INPUT and sys.stdin is None:
            raise InputError("standard input is closed")
        found = sorted(_logs_below(path)) if path.is_dir() else [path]
        if not found:
            raise InputError(f"{path}: no file in this folder ends in .jsonl, .json, .ndjson or .log, or in .gz too")
        files |= {one.resolve(): one for one in found}
    return list(files.values())


def _logs_below(folder: Path) -> Iterator[Path]:
    for path in folder.rglob("*"):
        is_hidden = any(part.startswith(".") for part in path.relative_to(folder).parts)
        if path.name.lower().endswith(_SUFFIXES) and path.is_file() and not is_hidden:
            yield path


def entries_in(files: Iterable[Path], advance: Callable[[int], None] = lambda done: None) -> Iterator[LogEntry]:
    """`advance` is told how many bytes of the files have been read."""
    done, batches = 0, Batches()
    for path in files:
        is_empty = True
        try:
            with nullcontext(sys.stdin.buffer) if path == _STANDARD_INPUT else path.open("rb") as file:
                start = done
                for number, record in _conversations(_with_faults_joined(read_records(_unpacked(file)))):
                    done = start + (file.tell() if file.seekable() else 0)
                    advance(done)
                    for one in restated(record):
                        is_empty = False
                        yield from starmap(LogEntry, batches.add(f"{path}:{number}", one))
        except (OSError, EOFError, zlib.error) as error:
            cause = getattr(error, "strerror", "") or error
            yield LogEntry(str(path), InputError(f"cannot be read to its end: {cause}"))
        else:
            if is_empty:
                yield LogEntry(str(path), InputError(_NO_RECORDS))
    yield from starmap(LogEntry, batches.unpaired())


def _unpacked(file: Any) -> Any:
    return gzip.GzipFile(fileobj=file) if file.peek(2).startswith(b"\x1f\x8b") else file


def _with_faults_joined(records: Numbered) -> Numbered:
    """A stray file of plain text is one complaint, and not one for each line."""
    for is_faulty, run in groupby(records, key=lambda numbered: isinstance(numbered[1], InputError)):
        for number, record in run:
            last = max((later for later, _ in run), default=0) if is_faulty else 0  # noqa: B031
            yield number, InputError(f"{record}; nor can the lines up to {last} be read") if last else record


def _conversations(records: Numbered) -> Numbered:
    """Records that are each one message are gathered by their conversation's id, since users talk at the same time."""
    gathered: dict[str, tuple[int, list[Any]]] = {}
    for number, record in records:
        if (name := _conversation_of(record)) is not None:
            gathered[name] = gathered.pop(name, (number, []))
            gathered[name][1].append(record)
            if len(gathered) > _MOST_OPEN:
                yield gathered.pop(next(iter(gathered)))
            continue
        if "" in gathered and not isinstance(record, InputError):
            yield gathered.pop("")
        yield number, record
    yield from gathered.values()


def _conversation_of(record: Any) -> str | None:
    """For a record that is one message, the id of its conversation or "". For any other, None."""
    if not isinstance(record, dict) or record.keys() & {"messages", "request", "run_type"}:
        return None
    is_message = record.keys() & _MESSAGE_KEYS or str(record.get("type")) in _MESSAGE_TYPES
    return str(first(record, *_CONVERSATION_KEYS, default="")) if is_message else None
