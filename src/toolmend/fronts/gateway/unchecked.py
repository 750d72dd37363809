"""Requests whose calls cannot be checked. How a request is made must not lift a guard.

So one with tools passes only where nothing is guarded, and a stored reply only if it holds no guarded call.
"""

import logging
import re
from collections.abc import Iterator
from typing import Any

from toolmend.core.errors import InputError
from toolmend.core.values import leaves
from toolmend.fronts.gateway import Gateway
from toolmend.turn.http.effects import HttpSteps, Open, Respond
from toolmend.turn.http.whole import read_all
from toolmend.wire.codec import decode
from toolmend.wire.endpoints import plain_path

_TOOL_LISTS = frozenset({"tools", "functions"})
_ARGUMENTS = frozenset({"arguments", "args", "input"})
_STORED_REPLIES = re.compile(
    r"/(responses|chat/completions|interactions|batches|runs)(/[^/]+(/results|/cancel)?)?\Z"
    r"|/files/[^/]+(/content|:download)\Z",
    re.IGNORECASE,
)
"""Replies by their id or in a list, and the results of a batch, which may be a file."""
_log = logging.getLogger("toolmend")


def unchecked(gateway: Gateway, reason: str) -> dict[str, str]:
    """Headers for the response to a request that may get calls. Raises if the policy guards tools."""
    if gateway.guards:
        raise InputError(f"the policy guards tools, and this request's calls cannot be checked: {reason}")
    _log.warning("a request passes unchecked: %r", reason)
    return {"x-toolmend-outcome": "unchecked"}


def unknown_api(gateway: Gateway, content: bytes) -> dict[str, str]:
    """As `unchecked`, for a request to an API that we do not know, if it has tools."""
    body = decode(content) if content.lstrip().startswith((b"{", b"[")) else None
    # At any depth, as in a batch. The tools that a provider runs itself have no name.
    has_tools = any(path[-1:] == ("name",) and not _TOOL_LISTS.isdisjoint(path) for path, _ in leaves(body))
    return unchecked(gateway, "toolmend does not know its API") if has_tools else {}


def fetches_replies(path: str) -> bool:
    """Whether a request that is for no endpoint of ours may get replies that the provider has stored."""
    return _STORED_REPLIES.search(plain_path(path)) is not None


def screened(gateway: Gateway, content: bytes) -> HttpSteps[None]:
    """Fetch stored replies. Their requests are out of sight, so a guarded call in them can only be refused."""
    head = yield Open(content)
    stored = yield from read_all()
    if any(map(gateway.policy.guards, _names_called(_documents(stored)))):
        raise InputError(
            "a stored reply holds a call that the policy guards, and it cannot be checked apart from its request: "
            "fetch it without toolmend, and review it with a Mender"
        )
    yield Respond(head.status, {}, stored)


def _documents(content: bytes) -> Iterator[Any]:
    """JSON, lines of it, or server-sent events."""
    if (whole := decode(content)) is not None:
        yield whole
    else:
        yield from (decode(line.removeprefix(b"data:")) for line in content.splitlines() if b'"name"' in line)


def _names_called(documents: Iterator[Any]) -> Iterator[str]:
    """In every format a call is a name beside arguments, which Gemini leaves out if there are none."""
    for document in documents:
        waiting = [("", document)]
        while waiting:
            key, value = waiting.pop()
            if isinstance(value, list):
                waiting += [(key, item) for item in value]
            elif isinstance(value, dict) and key not in _TOOL_LISTS:
                is_call = key in ("functionCall", "function_call") or not _ARGUMENTS.isdisjoint(value)
                if is_call and isinstance(name := value.get("name"), str):
                    yield name
                waiting += value.items()
