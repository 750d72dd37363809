"""Policies, tool lists and case files, as people save them: UTF-8, with or without a byte order mark."""

import codecs
import io
import json
import os
import re
import tomllib
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any

from toolmend.core.errors import DefinitionError, InputError
from toolmend.core.policy import Policy

MAX_LINE = 128 * 2**20
"""Bytes in one record."""

_CHUNK = 2**20
_BOM = codecs.BOM_UTF8
_VISIBLE = re.compile(r"\S")
_NOTHING = object()
_NOT_UTF8 = "not UTF-8 text; save the file as UTF-8"


def load_policy(path: str | os.PathLike[str]) -> Policy:
    """Read a TOML policy. Unknown keys are errors."""
    try:
        return _verified(Policy.from_table(tomllib.loads(_read_text(path))))
    except tomllib.TOMLDecodeError as error:
        raise DefinitionError(f"{path}: not TOML: {error}") from None
    except DefinitionError as error:
        raise DefinitionError(f"{path}: {error}") from None


def _verified(policy: Policy) -> Policy:
    """Finds what mistakes it can before there are any tools. Most commands need none of these imports."""
    if policy.tools or policy.records or policy.checks:
        from toolmend.checks.custom import custom_checks
        from toolmend.rules.declarations import verify_policy

        verify_policy(policy)
        custom_checks(policy)
    return policy


def load_tools(path: str | os.PathLike[str]) -> list[Any]:
    """Read tool definitions: a JSON array, an object with `tools`, or one definition on each line."""
    return all_records(io.BytesIO(_read_text(path).encode()), str(path))


def all_records(stream: IO[bytes], source: str) -> list[Any]:
    """Every JSON value in `stream`. One that cannot be read is an error, which names `source` and the line."""
    records = list(read_records(stream))
    for line, record in records:
        if isinstance(record, InputError):
            raise InputError(f"{source}: line {line}: {record}")
    return [record for _, record in records]


def read_records(stream: IO[bytes]) -> Iterator[tuple[int, Any]]:
    """Each JSON value with its line number, or an `InputError` in the place of one that cannot be read.

    JSON Lines, one array, or indented objects in a row. All are streamed, and an item or object counts as a line.
    """
    lines = ((number, line) for number, line in enumerate(_lines(stream), 1) if line.removeprefix(_BOM).strip())
    if not (head := list(islice(lines, 1))):
        return
    first = head[0][1].removeprefix(_BOM).strip()
    if first.startswith(b"["):
        # Each line may be a list of its own. The next one tells, unless this one has no end in sight.
        head += islice(lines, 1 if len(head[0][1]) <= MAX_LINE else 0)
        is_open = first == b"[" or first.endswith((b"{", b",", b": ["))
        if is_open or len(head) == 1 or head[1][1].lstrip().startswith((b",", b"]")):
            sources = [*(io.BytesIO(line) for _, line in head), stream]
            chunks = (chunk for source in sources for chunk in iter(partial(source.read, _CHUNK), b""))
            yield from enumerate(_items(codecs.iterdecode(chunks, "utf-8-sig")), 1)
            return
    elif first == b"{":
        yield from enumerate(map(_parse, _objects(chain([first], _lines(stream)))), 1)
        return
    for number, line in chain(head, lines):
        yield number, _parse(line)


def _lines(stream: IO[bytes]) -> Iterator[bytes]:
    while line := stream.readline(MAX_LINE + 1):
        yield line
        while len(line) > MAX_LINE and not line.endswith(b"\n"):
            line = stream.readline(MAX_LINE + 1)


def _objects(lines: Iterable[bytes]) -> Iterator[bytes]:
    """Only the outermost braces stand at the margin, unless nothing is indented."""
    text, has_closed = bytearray(), False
    for line in lines:
        if has_closed and line.startswith(b"{"):
            yield bytes(text)
            text.clear()
        has_closed = line.rstrip() == b"}" or (has_closed and line.isspace())
        if len(text) <= MAX_LINE:
            text += line
    yield bytes(text)


def _items(chunks: Iterator[str]) -> Iterator[Any]:
    """Those of an array, as far as it is sound. ijson would refuse NaN and long integers, which a line may hold."""
    decode = json.JSONDecoder().raw_decode
    try:
        text, at, is_over = next(filter(str.strip, chunks)).partition("[")[2], 0, False
        while not is_over:
            try:
                start = _next_visible(text, at)
                item, end = (_NOTHING, start) if text.startswith("]", start) else decode(text, start)
                if not text.startswith((",", "]"), end := _next_visible(text, end)):
                    raise json.JSONDecodeError("Expecting ',' delimiter", text, end)
            except json.JSONDecodeError:
                # The item may only lack its end. Doubling the text keeps the tries few.
                size = len(text) - at
                if size > MAX_LINE or not (more := "".join(islice(chunks, 1 + size // _CHUNK))):
                    raise
                text, at = text[at:] + more, 0
            else:
                at, is_over = end + 1, text[end] == "]"
                if item is not _NOTHING:
                    yield item
        if any(map(str.strip, chain([text[at:]], chunks))):
            yield InputError("not JSON: more follows the end of the array")
    except UnicodeDecodeError:
        yield InputError(_NOT_UTF8)
    except json.JSONDecodeError as error:
        cause = f"not JSON: {error.msg}, at {error.doc[error.pos : error.pos + 20]!r}. The array is read no further"
        yield InputError(_NOT_UTF8 if "\0" in error.doc else cause)
    except (RecursionError, ValueError) as error:
        yield InputError(f"not readable as JSON: {error}")


def _next_visible(text: str, at: int) -> int:
    return found.start() if (found := _VISIBLE.search(text, at)) else len(text)


def _parse(data: bytes) -> Any:
    if len(data) > MAX_LINE:
        return InputError(f"longer than the limit of {MAX_LINE // 2**20} MiB")
    try:
        return json.loads(data.decode("utf-8-sig"))
    except UnicodeDecodeError:
        return InputError(_NOT_UTF8)
    except json.JSONDecodeError as error:
        if b"\0" in data:  # UTF-16, as PowerShell's `>` writes, is valid UTF-8 on most lines.
            return InputError(_NOT_UTF8)
        place = f"column {error.colno}" if error.lineno == 1 else f"line {error.lineno}, column {error.colno}"
        return InputError(f"not JSON: {error.msg} ({place})")
    except (RecursionError, ValueError) as error:
        return InputError(f"not readable as JSON: {error}")


def _read_text(path: str | os.PathLike[str]) -> str:
    try:
        return Path(path).read_text("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{path}: {_NOT_UTF8}") from None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
