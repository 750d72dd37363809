"""Running the functions behind calls."""

import contextvars
import inspect
import logging
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any

from msgspec import structs

from toolmend.fronts.agent.effects import RunJobs, RunSteps, ToolJob
from toolmend.fronts.agent.records import Invocation
from toolmend.fronts.agent.results import kind_of

depth = contextvars.ContextVar("toolmend_depth", default=0)
"""How many invocations enclose this code. It follows a chain of calls across agents, threads and tasks."""

_LEVELS_ON_A_STACK = 16
_log = logging.getLogger("toolmend")


def invoke(calls: Mapping[int, Invocation], ended: Callable[[int, Invocation], None]) -> RunSteps[None]:
    """Run the calls at the same time. `ended` gets each, under its number, as it ends."""
    numbers = list(calls)

    def end(at: int, value: Any, error: BaseException | None) -> None:
        call = structs.replace(calls[numbers[at]], value=value, error=error)
        ended(numbers[at], call)
        if error is not None:
            # An exception's text may hold secrets. The application has it in `RunResult.calls`.
            shown = error if call.policy.show_errors else None
            _log.warning("the tool %r failed with %s", call.tool and call.name, kind_of(error), exc_info=shown)

    if calls:
        yield RunJobs([_job(call) for call in calls.values()], end)


def takes_key(call: Invocation) -> bool:
    return bool(call.tool and call.tool.bind) and any(value is call.key for value in _bound(call)[1].values())


def _bound(call: Invocation) -> tuple[list[Any], Any]:
    return call.tool.bind(call.arguments, call.key) if call.tool and call.tool.bind else ([], call.arguments)


def _job(call: Invocation) -> ToolJob:
    level = depth.get() + 1
    is_async = inspect.iscoroutinefunction(call.tool and call.tool.function)
    # Nested runs would reach Python's recursion limit before ours.
    return ToolJob(partial(_start, call, level), is_async, call.policy.timeout, level % _LEVELS_ON_A_STACK == 0)


def _start(call: Invocation, level: int) -> Any:
    if call.tool is None or call.tool.function is None:
        raise LookupError("no function has this name")
    positional, named = _bound(call)
    token = depth.set(level)
    try:
        value = call.tool.function(*positional, **named)
        # An iterator's work, and its exceptions, come only when it is read.
        value = list(value) if isinstance(value, Iterator) else value
    finally:
        depth.reset(token)
    return _awaited(value, level) if inspect.isawaitable(value) or inspect.isasyncgen(value) else value


async def _awaited(value: Any, level: int) -> Any:
    token = depth.set(level)
    try:
        return [item async for item in value] if inspect.isasyncgen(value) else await value
    finally:
        depth.reset(token)
