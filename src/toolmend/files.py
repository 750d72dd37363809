"""Policies, tool lists and case files, as people save them: UTF-8, with or without a byte order mark."""

import io
import json
import os
import re
import tomllib
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import IO, Any

from toolmend.core.errors import DefinitionError, InputError
from toolmend.core.policy import Policy

MAX_LINE = 128 * 2**20
"""Bytes in one record."""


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

    JSON Lines are streamed. A JSON array, or indented objects, are read whole, and each item counts as a line.
    """
    lines = ((number, line) for number, line in enumerate(_lines(stream), 1) if not line.isspace())
    first = next(((number, line) for number, line in lines if line.removeprefix(_BOM).strip()), None)
    if first is None:
        return
    opening = first[1].removeprefix(_BOM).strip()
    if opening == b"{" or opening.startswith(b"["):
        rest = stream.read(MAX_LINE)
        whole = _parse(first[1] + rest)
        if not isinstance(whole, InputError):
            yield from enumerate(whole if isinstance(whole, list) else [whole], 1)
            return
        if opening == b"{" and len(rest) < MAX_LINE:
            yield from enumerate(map(_parse, _BETWEEN_OBJECTS.split(first[1] + rest)), 1)
            return
        if opening in (b"{", b"[") or opening.endswith((b",", b"{")):
            yield first[0], whole
            return
        following = chain(_lines(io.BytesIO(rest + stream.readline(MAX_LINE))), _lines(stream))
        lines = ((number, line) for number, line in enumerate(following, first[0] + 1) if not line.isspace())
    for number, line in chain([first], lines):
        yield number, _parse(line)


_BETWEEN_OBJECTS = re.compile(rb"(?<=\n})\s*\n(?={)")
_BOM = "\ufeff".encode()
_NOT_UTF8 = "not UTF-8 text; save the file as UTF-8"


def _lines(stream: IO[bytes]) -> Iterator[bytes]:
    while line := stream.readline(MAX_LINE + 1):
        yield line
        while len(line) > MAX_LINE and not line.endswith(b"\n"):
            line = stream.readline(MAX_LINE + 1)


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
