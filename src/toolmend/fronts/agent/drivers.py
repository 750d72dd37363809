"""The two ways to carry out the loop's effects. Each yields the text to show.

Whatever an effect raises, a cancellation too, is raised inside the loop, so that it can record what has run.
"""

import asyncio
import inspect
import time
from collections.abc import AsyncGenerator, Awaitable, Generator
from concurrent.futures import Future, wait
from functools import partial
from typing import Any, Generic, Self, TypeVar

import anyio.to_thread

from toolmend.fronts.agent.effects import CallClient, OutOfTime, RunEffect, RunJobs, RunSteps, Show, ToolJob
from toolmend.fronts.threads import shared_loop, threaded
from toolmend.turn import Block

Value = TypeVar("Value")


class _Abandoned(BaseException):
    """Nobody reads the stream any more. Unlike `GeneratorExit`, it lets the loop yield the effects that clean up."""


class Cursor(Generic[Value]):
    """Iterates over effects. Each is carried out in a `with` block on the cursor, and its result put in `given`."""

    result: Value

    def __init__(self, steps: RunSteps[Value]) -> None:
        self._steps = steps
        self._raised: BaseException | None = None
        self.given: Any = None
        self.is_done = False

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> RunEffect:
        raised, given, self._raised, self.given = self._raised, self.given, None, None
        try:
            return self._steps.send(given) if raised is None else self._steps.throw(raised)
        except StopIteration as stop:
            self.result, self.is_done = stop.value, True
            raise
        except _Abandoned:
            raise StopIteration from None

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, raised: BaseException | None, traceback: object) -> bool:
        self._raised = _Abandoned() if isinstance(raised, GeneratorExit) else raised
        return True


def drive(cursor: Cursor[Any]) -> Generator[str, None, None]:
    for effect in cursor:
        with cursor:
            if isinstance(effect, Show):
                yield effect.text
            elif isinstance(effect, Block):
                cursor.given = effect.work()
            elif isinstance(effect, RunJobs):
                _work(effect)
            elif effect.seconds is None:
                cursor.given = effect.start()
            else:
                cursor.given = _result(threaded(effect.start), effect.seconds)


async def drive_async(cursor: Cursor[Any]) -> AsyncGenerator[str, None]:
    for effect in cursor:
        with cursor:
            if isinstance(effect, Show):
                yield effect.text
            else:
                cursor.given = await _started(effect)


def finish(steps: RunSteps[Value]) -> Value:
    cursor = Cursor(steps)
    for _ in drive(cursor):
        pass
    return cursor.result


async def finish_async(steps: RunSteps[Value]) -> Value:
    cursor = Cursor(steps)
    for effect in cursor:
        with cursor:
            cursor.given = None if isinstance(effect, Show) else await _started(effect)
    if not cursor.is_done:
        raise GeneratorExit  # The coroutine is being closed, as when its loop has gone.
    return cursor.result


def _started(effect: Block | RunJobs | CallClient) -> Awaitable[Any]:
    if isinstance(effect, CallClient):
        started: Awaitable[Any] = effect.start()
        return started if effect.seconds is None else _within(started, effect.seconds)
    if isinstance(effect, Block):
        # A cancellation must not take a save out of the threads' queue.
        return asyncio.shield(anyio.to_thread.run_sync(effect.work))
    if effect.is_inline:
        return _job(effect, 0)
    return asyncio.gather(*(_job(effect, at) for at in range(len(effect.jobs))))


def _work(work: RunJobs) -> None:
    begun = time.monotonic()
    futures = [] if work.is_inline else [threaded(partial(_settled, job)) for job in work.jobs]
    for at, job in enumerate(work.jobs):
        try:
            seconds = None if job.seconds is None else begun + job.seconds - time.monotonic()
            value = _result(futures[at], seconds) if futures else _settled(job)
        except (Exception, asyncio.CancelledError) as error:
            work.ended(at, None, error)
        else:
            work.ended(at, value, None)


def _settled(job: ToolJob) -> Any:
    value = job.start()
    return shared_loop.run(_within(value, job.seconds)) if inspect.isawaitable(value) else value


def _result(future: Future[Any], seconds: float | None) -> Any:
    if not wait([future], seconds).done:
        raise OutOfTime
    return future.result()


async def _job(work: RunJobs, at: int) -> None:
    async def settled(job: ToolJob) -> Any:
        value = job.start() if job.is_async else await asyncio.wrap_future(threaded(job.start))
        return await value if inspect.isawaitable(value) else value

    try:
        value = await _within(settled(work.jobs[at]), work.jobs[at].seconds)
    except (Exception, asyncio.CancelledError) as error:
        # A tool that awaits something cancelled has failed. Nobody has cancelled the run.
        if isinstance(error, asyncio.CancelledError) and (task := asyncio.current_task()) and task.cancelling():
            raise
        work.ended(at, None, error)
    else:
        work.ended(at, value, None)


async def _within(awaitable: Awaitable[Any], seconds: float | None) -> Any:
    if seconds is None:
        return await awaitable
    try:
        async with asyncio.timeout(seconds) as limit:
            return await awaitable
    except TimeoutError:
        if limit.expired():
            raise OutOfTime from None
        raise
