"""Running the functions behind calls, and what the model is told of each."""

import contextvars
import inspect
import logging
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import pydantic_core
from msgspec import structs

from toolmend.core.conversation import NOT_RUN
from toolmend.core.language import Language
from toolmend.core.policy import Effect
from toolmend.fronts.agent.effects import Job, Work
from toolmend.fronts.agent.records import Invocation
from toolmend.turn.records import Steps
from toolmend.wording import agent as wording

depth = contextvars.ContextVar("toolmend_depth", default=0)
"""How many invocations enclose this code. It follows a chain of calls across agents, threads and tasks."""

_AT_ONCE = 32
_LEVELS_ON_A_STACK = 16
_ERROR_TEXT = 2000
_log = logging.getLogger("toolmend")


def invoke(
    calls: Sequence[Invocation],
    ended: dict[int, Invocation],
    concurrent: bool,
    starting: Callable[[range], None] = lambda places: None,
) -> Steps[None]:
    """`ended` gets each call by its index as it ends, so that an interruption loses none."""
    size = _AT_ONCE if concurrent else 1
    for first in range(0, len(calls), size):
        batch = calls[first : first + size]

        def end(at: int, value: Any, error: Exception | None, first: int = first) -> None:
            ended[first + at] = call = structs.replace(calls[first + at], value=value, error=error)
            if error is not None:
                # An exception's text may hold secrets. The application has it in `RunResult.calls`.
                shown = error if call.policy.show_errors else None
                _log.warning("the tool %r failed with %s", call.tool and call.name, _kind(error), exc_info=shown)

        starting(range(first, first + len(batch)))
        yield Work([_job(call) for call in batch], end)


def told(call: Invocation, language: Language) -> str:
    """The result of an ended call, as the model reads it."""
    if call.error is None:
        text = _as_text(call.value)
        # A tool must not be able to pass its words off as ours.
        return sendable(f" {text}" if text.startswith(NOT_RUN) else text)
    if isinstance(call.error, TimeoutError):
        text = wording.TIMED_OUT.say(language)
    else:
        detail = f": {str(call.error)[:_ERROR_TEXT]}" if call.policy.show_errors else ""
        text = wording.FAILED.say(language, error=_kind(call.error) + detail)
    return sendable(text if call.policy.effect is Effect.READ else text + wording.MAY_HAVE_ACTED.say(language))


def sendable(text: str) -> str:
    """The SDKs cannot encode half of a surrogate pair, and one in a history would fail every later request."""
    return text if text.isascii() else text.encode(errors="replace").decode()


def _kind(error: BaseException) -> str:
    return "TimeoutError" if isinstance(error, TimeoutError) else type(error).__name__


def _as_text(value: Any) -> str:
    try:
        return value if isinstance(value, str) else pydantic_core.to_json(value, fallback=str).decode()
    except ValueError:
        return str(value)  # The tool has run, so the model has to hear of it somehow.


def _job(call: Invocation) -> Job:
    level = depth.get() + 1
    is_async = inspect.iscoroutinefunction(call.tool and call.tool.function)
    # Nested synchronous runs would reach Python's recursion limit before ours.
    return Job(partial(_start, call, level), is_async, call.policy.timeout, level % _LEVELS_ON_A_STACK == 0)


def _start(call: Invocation, level: int) -> Any:
    if call.tool is None or call.tool.function is None:
        raise LookupError("no function has this name")
    positional, named = call.tool.bind(call.arguments, call.key) if call.tool.bind else ([], call.arguments)
    token = depth.set(level)
    try:
        value = call.tool.function(*positional, **named)
        # A generator's work, and its exceptions, come only when it is read.
        value = list(value) if inspect.isgenerator(value) else value
    finally:
        depth.reset(token)
    return _awaited(value, level) if inspect.isawaitable(value) or inspect.isasyncgen(value) else value


async def _awaited(value: Any, level: int) -> Any:
    depth.set(level)  # Each job is a task, with a context of its own.
    return [item async for item in value] if inspect.isasyncgen(value) else await value
