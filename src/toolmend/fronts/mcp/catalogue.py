"""The server's tools, listed by requests of our own, since a host may have read only some pages or none."""

import itertools
import logging
import math
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Any

from toolmend.core.errors import DefinitionError, InputError
from toolmend.core.policy import Policy
from toolmend.core.values import Json
from toolmend.fronts.guards import guarding_mender
from toolmend.fronts.mcp import messages
from toolmend.review.mender import Mender

LISTING_TIME = 30
"""Seconds for all the pages of a list."""

AT_ONCE = 0.05
"""Seconds for which the host's other messages may wait behind a listing. That saves waking another thread."""
MAX_TOOLS = 10_000

UNPROMISED = 1.0
"""Seconds for which a list serves to mend arguments, if the server gives it no lifetime and announces no changes."""

_log = logging.getLogger("toolmend")


class Catalogue:
    def __init__(self, send: Callable[[bytes], None], policy: Policy) -> None:
        self._send, self._policy = send, policy
        self._tools: dict[str, Json] = {}
        self._listed: list[list[Any]] | None = None
        self._answers: SimpleQueue[tuple[str, Json]] = SimpleQueue()
        self._ids = (f"{messages.OWN}list-{number}" for number in itertools.count())
        self._awaited = next(self._ids)
        self._latest: Json = {}
        self._latest_line = b"", b""
        """The last answer, and its bytes on each side of its id."""
        self._closed = self._is_quick = False
        self._listing = threading.Lock()
        self.mender: Mender | None = None
        """For the latest list; None if there has been none."""
        self.clashing: set[str] = set()
        """The names that stand for two different tools, of which we cannot tell which a call is for."""
        self.announces_changes = False
        self._hides = policy.mode != "shadow" and any(entry.context for entry in policy.tools.values())
        self.hosts_listings: set[messages.Id] = set()
        """The host's requests for a list, if their answers need `as_advertised`."""
        self._changes, self._listed_at = 0, -1
        self._begun, self._lifetime = 0.0, math.inf

    @property
    def is_current(self) -> bool:
        """Whether nothing has hinted at a change since the latest list was begun."""
        return self._listed_at == self._changes

    def is_fresh(self, *, by_promise: bool) -> bool:
        """Whether the list is young enough to mend a call by. `by_promise` goes by the server's word alone."""
        lifetime = self._lifetime
        if lifetime == math.inf and not self.announces_changes:
            lifetime = 0 if by_promise else UNPROMISED
        return time.monotonic() - self._begun < lifetime

    def outdate(self) -> None:
        self._changes += 1

    def host_lists(self, request: Json) -> None:
        self.outdate()
        if self._hides and messages.is_id(request.get("id")):
            self.hosts_listings.add(request["id"])

    def as_advertised(self, response: Json) -> Json | None:
        """If it answers the host's listing, that page without the parameters that the context fills."""
        if response["id"] not in self.hosts_listings:
            return None
        self.hosts_listings.discard(response["id"])
        if not isinstance(tools := messages.part(response, "result").get("tools"), list):
            return None
        return response | {"result": response["result"] | {"tools": list(map(self._advertised, tools))}}

    def refresh(self, request: Json) -> None:
        """List the tools as the client of `request`. If that fails, the last list stays."""
        with self._listing:
            try:
                self._refresh(request, LISTING_TIME)
            except InputError as error:
                _log.error("cannot list the server's tools: %s", error)

    def refresh_at_once(self, request: Json) -> bool:
        """As `refresh`, for a thread that cannot wait long. False if it did not succeed within `AT_ONCE`."""
        if not (self._is_quick and self._listing.acquire(blocking=False)):
            return False
        try:
            self._refresh(request, AT_ONCE)
        except Exception:  # `refresh` meets the same error, and deals with it.
            return False
        finally:
            self._listing.release()
        return True

    def schema_of(self, name: str) -> Json | None:
        return self._tools.get(name, {}).get("inputSchema")

    def takes(self, line: bytes) -> bool:
        """Whether a message of the server's answers a request of ours, which the host must not see."""
        awaited = self._awaited
        before, found, after = line.partition(awaited.encode())
        # A list that may not be kept is asked for again and again, and nearly always differs only in its id.
        if not found or (before, after) != self._latest_line:
            response = messages.part(messages.read(line))
            if "method" in response or not messages.is_own(response.get("id")):
                return False
            if response["id"] != awaited:
                return True  # Too late.
            self._latest_line, self._latest = (before, after), response
        self._answers.put((awaited, self._latest))
        return True

    def close(self) -> None:
        self._closed = True
        self._answers.put(("", {}))

    def _advertised(self, tool: Any) -> Any:
        # A call to a tool whose schema is broken is refused, since the context guards it.
        with suppress(DefinitionError):
            if _has_name(tool):
                (offer,) = guarding_mender([_definition(tool)], self._policy).toolset.offers
                if offer.policy.context:
                    return tool | {"inputSchema": offer.advertised_schema}
        return tool

    def _refresh(self, request: Json, seconds: float) -> None:
        changes, begun, self._is_quick = self._changes, time.monotonic(), False
        pages = self._list(messages.envelope(request), begun + seconds)
        self._is_quick = time.monotonic() - begun < AT_ONCE / 2
        if (listed := [page["tools"] for page in pages]) != self._listed:
            defined = [_definition(tool) for tools in listed for tool in tools if _has_name(tool)]
            self._tools = {tool["name"]: tool for tool in defined}
            self.clashing = {tool["name"] for tool in defined if tool != self._tools[tool["name"]]}
            self.mender, self._listed = guarding_mender(list(self._tools.values()), self._policy), listed
        self._lifetime = min(map(_lifetime, pages))
        self._listed_at, self._begun = changes, begun

    def _list(self, envelope: Json, deadline: float) -> list[Json]:
        pages: list[Json] = []
        cursors, count = [], 0
        params: Json = {"_meta": envelope} if envelope else {}
        while True:
            pages.append(page := self._page(params, deadline))
            count += len(page["tools"])
            # An empty cursor is a cursor, but some servers end every list with one, and take it for none.
            if (cursor := page.get("nextCursor")) is None or (cursor == "" and cursor in cursors):
                return pages
            if cursor in cursors or count > MAX_TOOLS:
                raise InputError(f"its pages go round in a circle, or past the limit of {MAX_TOOLS} tools")
            cursors.append(cursor)
            params = params | {"cursor": cursor}

    def _page(self, params: Json, deadline: float) -> Json:
        self._awaited = request_id = next(self._ids)
        self._send(messages.write({"id": request_id, "method": "tools/list", "params": params}))
        with suppress(Empty):
            while not self._closed and time.monotonic() < deadline:
                answered, response = self._answers.get(timeout=max(deadline - time.monotonic(), 0))
                if answered != request_id:
                    continue
                if not isinstance((page := messages.part(response, "result")).get("tools"), list):
                    raise InputError(f"it answered with error {messages.part(response, 'error').get('code')!r:.20}")
                return page
        raise InputError("it did not answer")


def _lifetime(page: Json) -> float:
    return min(given, 1e12) / 1000 if isinstance(given := page.get("ttlMs"), (int, float)) else math.inf


def _has_name(tool: object) -> bool:
    return isinstance(name := messages.part(tool).get("name"), str) and bool(name)


def _definition(tool: Json) -> Json:
    # The host already asks before a destructive tool, so only the policy can make a call wait here.
    hints = {"readOnlyHint": messages.part(tool, "annotations").get("readOnlyHint")}
    schema = messages.part(tool, "inputSchema") or {"type": "object"}
    return {"name": tool["name"], "description": tool.get("description"), "inputSchema": schema, "annotations": hints}
