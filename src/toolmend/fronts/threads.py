"""Where work runs when it cannot run in the caller's thread. Context variables go with it."""

import asyncio
import contextvars
import threading
from collections.abc import Callable, Coroutine
from concurrent.futures import Future
from typing import Any

from toolmend.store.forks import reset_in_child

_is_on_shared_loop = contextvars.ContextVar("toolmend_shared_loop", default=False)


def threaded(start: Callable[[], Any]) -> Future[Any]:
    """Not a pool: nested runs would wait for each other's threads, and a hung tool would keep the process alive."""
    future: Future[Any] = Future()
    future.set_running_or_notify_cancel()

    def run() -> None:
        try:
            future.set_result(start())
        except StopIteration as stop:  # An event loop would never deliver it.
            future.set_exception(RuntimeError(repr(stop)))
        except BaseException as raised:
            future.set_exception(raised)

    threading.Thread(target=contextvars.copy_context().run, args=(run,), daemon=True).start()
    return future


class _SharedLoop:
    """For the coroutines of synchronous runs. The connections that they keep between calls belong to one loop."""

    _loop: asyncio.AbstractEventLoop | None

    def __init__(self) -> None:
        self._reset()
        reset_in_child(self._reset)

    def run(self, coroutine: Coroutine[Any, Any, Any]) -> Any:
        if _is_on_shared_loop.get():  # A tool has begun a synchronous run, and the loop is waiting for it.
            return threaded(lambda: asyncio.run(coroutine)).result()
        with self._lock:
            if self._loop is None:
                self._loop = asyncio.new_event_loop()
                threading.Thread(target=self._loop.run_forever, daemon=True).start()
        future = asyncio.run_coroutine_threadsafe(_outcome(coroutine), self._loop)
        try:
            value, raised = future.result()
        finally:
            future.cancel()
        if raised is not None:
            raise raised
        return value

    def _reset(self) -> None:
        self._lock = threading.Lock()
        self._loop = None


async def _outcome(coroutine: Coroutine[Any, Any, Any]) -> tuple[Any, BaseException | None]:
    _is_on_shared_loop.set(True)
    try:
        return await coroutine, None
    except BaseException as raised:  # A `SystemExit` would stop the loop for everyone.
        return None, raised


shared_loop = _SharedLoop()
