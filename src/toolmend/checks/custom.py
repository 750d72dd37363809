"""The application's own checks, from the policy's `checks`. One that raises blocks its call."""

import inspect
from collections.abc import Callable, Coroutine
from functools import partial
from pkgutil import resolve_name
from typing import Any

from msgspec import structs

from toolmend.checks.base import Check, PendingCall
from toolmend.core.errors import DefinitionError
from toolmend.core.finding import Finding, Kind
from toolmend.core.policy import Policy
from toolmend.rules.context import log_failure, scrubbed
from toolmend.seen import Seen


def custom_checks(policy: Policy) -> list[Check]:
    """Raises `DefinitionError` for one that cannot be imported, or does not take `(call, seen)`."""
    return [Check(partial(_run, _loaded(given))) for given in policy.checks]


def _loaded(given: Any) -> Callable[..., Any]:
    try:
        function: Callable[..., Any] = resolve_name(given) if isinstance(given, str) else given
    except Exception as error:
        raise DefinitionError(f"checks: {given!r} cannot be imported: {type(error).__name__}: {error}") from None
    try:
        inspect.signature(function).bind("call", "seen")
    except TypeError:
        raise DefinitionError(f"checks: {given!r} is not a function of (call, seen)") from None
    return function


def _run(function: Callable[..., Any], call: PendingCall, seen: Seen) -> list[Finding]:
    name = getattr(function, "__name__", type(function).__name__)
    about = call.offer, call.arguments, seen.context
    try:
        answer = function(call, seen)
        if inspect.isawaitable(answer) or inspect.isasyncgen(answer):
            answer = _waited_for(partial(_gathered, answer))
        if answer is None or answer is True:
            return []
        found = [_as_finding(one, name) for one in ([answer] if isinstance(answer, (str, bool, Finding)) else answer)]
        return [structs.replace(one, message=scrubbed(one.message, *about)) for one in found]
    except Exception:
        log_failure(f"the check {name}", *about)
        return [Finding("check_failed", Kind.FAULT, evidence=name)]


def _as_finding(answer: Finding | str | bool, name: str) -> Finding:
    """Only toolmend changes a call, so a repair from here is a fault."""
    if isinstance(answer, Finding):
        kind = Kind(answer.kind)
        kind = Kind.FAULT if kind in (Kind.FORM, Kind.INFERRED) else kind
        return structs.replace(answer, kind=kind, message=answer.message or answer.code)
    if answer is False or isinstance(answer, str):
        return Finding("check_refused", Kind.FAULT, evidence=name, message=answer or "")
    raise TypeError(f"a check gives findings or text, not {type(answer).__name__}")


async def _gathered(answer: Any) -> Any:
    return [one async for one in answer] if inspect.isasyncgen(answer) else await answer


def _waited_for(work: Callable[[], Coroutine[Any, Any, Any]]) -> Any:
    """On the application's event loop where a worker thread of it is reviewing, and else on a loop of its own."""
    from anyio import from_thread

    try:
        from_thread.run_sync(int)
    except RuntimeError:
        with from_thread.start_blocking_portal() as portal:
            return portal.call(work)
    return from_thread.run(work)
