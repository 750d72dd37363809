"""From files to entries. This part is cheap, so that one process can do it for many that review."""

import gzip
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from itertools import groupby
from pathlib import Path
from typing import Any

from msgspec import Struct

from toolmend.core.errors import InputError
from toolmend.files import read_records
from toolmend.logs.spans import exchange_of, spans_in
from toolmend.reading.blocks import first

SAMPLE = Path(__file__).with_name("sample.jsonl")

_STANDARD_INPUT = Path("-")
_SUFFIXES = tuple(f".{kind}{packed}" for kind in ("json", "jsonl", "ndjson", "log") for packed in ("", ".gz"))
_MESSAGE_KEYS = frozenset({"role", "lc", "parts"})
_MESSAGE_TYPES = frozenset(
    {"human", "ai", "system", "tool", "function", "chat", "reasoning", "function_call", "function_call_output"}
)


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
    done = 0
    for path in files:
        is_empty = True
        try:
            with nullcontext(sys.stdin.buffer) if path == _STANDARD_INPUT else path.open("rb") as file:
                start = done
                for number, record in _conversations(read_records(_unpacked(file))):
                    is_empty, done = False, start + (file.tell() if file.seekable() else 0)
                    advance(done)
                    yield LogEntry(f"{path}:{number}", record)
        except (OSError, EOFError, zlib.error) as error:
            yield LogEntry(
                str(path), InputError(f"cannot be read to its end: {getattr(error, 'strerror', '') or error}")
            )
        else:
            if is_empty:
                yield LogEntry(
                    str(path), InputError("it holds no records, or only spans without gen_ai.output.messages")
                )


def _unpacked(file: Any) -> Any:
    return gzip.GzipFile(fileobj=file) if file.peek(2).startswith(b"\x1f\x8b") else file


def _conversations(records: Iterable[tuple[int, Any]]) -> Iterator[tuple[int, Any]]:
    """Records that are each one message make one conversation, and one record may hold many spans."""
    for conversation, group in groupby(records, key=lambda numbered: _conversation_of(numbered[1])):
        if conversation is not None:
            numbers, messages = zip(*group, strict=True)
            yield numbers[0], list(messages)
            continue
        for number, record in group:
            try:
                spans = spans_in(record)
                found = [record] if spans is None else list(filter(None, map(exchange_of, spans)))
            except (AttributeError, LookupError, TypeError, ValueError):
                found = [InputError("a span's attributes are not as OpenTelemetry's GenAI conventions have them")]
            yield from ((number, one) for one in found)


def _conversation_of(record: Any) -> str | None:
    """For a record that is one message, the id of its conversation or "". For any other, None."""
    if not isinstance(record, dict) or record.keys() & {"messages", "request"}:
        return None
    is_message = record.keys() & _MESSAGE_KEYS or str(record.get("type")) in _MESSAGE_TYPES
    return str(first(record, "conversation_id", "session_id", "thread_id", default="")) if is_message else None
