"""The two ends of the middleware when they are pipes: one message on each line."""

import select
import shutil
import subprocess
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from io import BufferedIOBase, BytesIO
from subprocess import PIPE
from typing import IO, Protocol, cast

from toolmend.core.errors import InputError
from toolmend.core.values import Json
from toolmend.files import MAX_LINE
from toolmend.fronts.mcp.lanes import Lane, aside

_CHUNK = 2**16

GRACE = 5
"""Seconds that a server has to end by itself once the host has gone."""


class Host(Protocol):
    @property
    def lines(self) -> Iterator[bytes]:
        """Its messages, until it has gone."""

    def send(self, line: bytes) -> None: ...


class Server(Protocol):
    is_lossless: bool
    """Whether every notification of the server's is sure to reach us."""

    def send(self, line: bytes, schema: Json | None = None) -> None:
        """`schema` is that of the tool being called, from which HTTP takes some headers."""

    def run(self, deliver: Callable[[bytes], None]) -> int:
        """Deliver each of the server's messages until it ends, and return its exit status."""

    def hang_up(self) -> None:
        """The host has gone: let the server finish, and then stop it."""

    def stop(self) -> None: ...


class PipedHost:
    def __init__(self, source: BufferedIOBase, sink: IO[bytes]) -> None:
        self.lines = _lines(source, "host")
        self.send = _LineSink(sink).send


class Child:
    """A server that runs as our child, with our environment and our standard error."""

    is_lossless = True

    def __init__(self, command: Sequence[str]) -> None:
        try:
            # On Windows `npx` is `npx.cmd`, which only a search of the path finds.
            program = shutil.which(command[0]) or command[0]
            self._process = subprocess.Popen([program, *command[1:]], stdin=PIPE, stdout=PIPE)
        except OSError as error:
            raise InputError(f"cannot start {command[0]}: {error.strerror}") from None
        assert self._process.stdin and self._process.stdout
        self._writer, self._output = _LineSink(self._process.stdin), cast(BufferedIOBase, self._process.stdout)
        self._was_stopped = False
        # If the host's reader wrote to a server that has hung, it would never notice that the host has gone.
        self._writing, self._sending = Lane(), threading.Lock()

    def send(self, line: bytes, schema: Json | None = None) -> None:
        with self._sending:
            # Waking another thread costs as much as reviewing a call.
            if self._writing.is_idle and self._writer.has_room_for(line):
                self._writer.send(line)
            else:
                self._writing.submit(partial(self._writer.send, line))

    def run(self, deliver: Callable[[bytes], None]) -> int:
        failures: list[Exception] = []

        def pump() -> None:
            try:
                for line in _lines(self._output, "server"):
                    deliver(line)
            except Exception as error:
                failures.append(error)
            self._stop_after(0 if failures else GRACE)

        # The wait is for the process and not for its output, which a grandchild can hold open.
        reader = aside(pump)
        status = self._process.wait()
        reader.join(GRACE)
        if failures:
            raise failures[0]
        return 0 if self._was_stopped else status if status >= 0 else 128 - status

    def hang_up(self) -> None:
        with self._sending:
            self._writing.submit(self._writer.close)
        self._writing.close()
        self._stop_after(GRACE)

    def stop(self) -> None:
        self._writing.close()
        self._stop_after(0)

    def _stop_after(self, seconds: float) -> None:
        for patience, end in (seconds, self._process.terminate), (GRACE, self._process.kill):
            try:
                self._process.wait(patience)
            except subprocess.TimeoutExpired:
                self._was_stopped = True
                end()


class _LineSink:
    """Whole lines from any thread. A closed pipe is no error here, as the reader from that side ends the session."""

    def __init__(self, sink: IO[bytes]) -> None:
        self._sink, self._lock = sink, threading.Lock()

    def has_room_for(self, line: bytes) -> bool:
        """Whether sending it is sure not to wait. Windows cannot tell."""
        if not hasattr(select, "poll") or len(line) > select.PIPE_BUF or self._sink.closed:
            return False
        (pipe := select.poll()).register(self._sink, select.POLLOUT)
        return bool(pipe.poll(0))

    def send(self, line: bytes) -> None:
        with self._lock, suppress(OSError, ValueError):
            self._sink.write(line)
            self._sink.flush()

    def close(self) -> None:
        with self._lock, suppress(OSError):
            self._sink.close()


def _lines(source: BufferedIOBase, sender: str) -> Iterator[bytes]:
    """Not by the source's own `readline`, which goes through what it reads one byte at a time."""
    pieces: list[bytes] = []
    size = 0
    while chunk := source.read1(_CHUNK):
        for piece in BytesIO(chunk):
            pieces.append(piece)
            if (size := size + len(piece)) > MAX_LINE:
                raise InputError(f"a message from the {sender} is longer than the limit of {MAX_LINE // 2**20} MiB")
            if piece.endswith(b"\n"):
                yield b"".join(pieces)
                pieces, size = [], 0
    if pieces:
        yield b"".join([*pieces, b"\n"])
