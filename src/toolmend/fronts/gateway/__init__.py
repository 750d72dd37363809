"""What `wrap`, its adapters and the proxy share: a turn for a request that brings its own tools.

`routes` says what becomes of an HTTP request, and `drivers` perform that.
"""

import time
from collections.abc import Generator, Iterable, Mapping
from functools import partial
from typing import Any

from toolmend.core.conversation import Conversation
from toolmend.core.errors import InputError
from toolmend.core.policy import Policy, ToolPolicy
from toolmend.core.tool import Tool
from toolmend.core.values import Json
from toolmend.fronts.gateway.hiding import request_without_context
from toolmend.fronts.gateway.scope import CallerScope
from toolmend.fronts.gateway.tool_lists import RequestTools, ToolLists
from toolmend.fronts.guards import with_declarations
from toolmend.rules.declarations import reads_history
from toolmend.store import Store
from toolmend.turn import Block, Caller, Turn
from toolmend.turn.internal_errors import or_else
from toolmend.wire import Wire
from toolmend.wire.endpoints import Endpoint

__all__ = ["CallerScope", "Endpoint", "Gateway"]

_MOST_VARIANTS = 64


class Gateway:
    """Threads can share one."""

    def __init__(self, policy: Policy, store: Store | None = None, *, trusts_hints: bool = True) -> None:
        self.policy, self.store = policy, store or Store(policy)
        self.is_shadow = policy.mode == "shadow"
        entries = [entry for entry in policy.tools.values() if entry != ToolPolicy(output=True)]
        self.guards = not self.is_shadow and bool(entries or policy.checks or policy.approvals.confirm == "writes")
        """Whether the operator relies on calls being checked, so that none may pass unseen."""
        self._declares_context = any(entry.context for entry in entries)
        self.reads_history = bool(policy.records or policy.checks or any(map(reads_history, entries)))
        """Whether something that the operator declared looks at earlier calls or their results."""
        self._lists = ToolLists(policy, trusts_hints=trusts_hints)
        self._variants: list[tuple[dict[str, ToolPolicy], Gateway]] = []

    def declaring(self, tools: Iterable[Tool]) -> "Gateway":
        """One with the same store that also honours what `tools` declare. Of two with one name, the later counts."""
        if not (declared := {tool.name: tool.policy for tool in tools if tool.policy != ToolPolicy()}):
            return self
        if (gateway := next((one for known, one in self._variants if known == declared), None)) is None:
            gateway = Gateway(with_declarations(self.policy, declared), self.store)
            self._variants = [(declared, gateway), *self._variants[: _MOST_VARIANTS - 1]]
        return gateway

    def hides(self, context: Mapping[str, Any] | None) -> bool:
        """Whether a request may have parameters or values that the provider must not get."""
        return not self.is_shadow and (self._declares_context or bool(context))

    def turn(
        self,
        endpoint: Endpoint,
        body: Json,
        caller: Caller,
        timezone: str | None,
        host: str,
        conversation: Conversation | None = None,
    ) -> Generator[Block, Any, Turn]:
        """`conversation` is for one of which more is known than `body` shows."""
        wire = endpoint.wire
        try:
            listed, withdrawn = wire.tools(body)
            tools = self._lists.get(wire, listed, timezone)
            mender = tools.mender_for(wire.allowed(body), withdrawn)
            if mender.toolset.whole.offers and not (self.is_shadow or endpoint.asks_no_reply):
                body = wire.self_contained(body) if self.guards or tools.has_schemas else body
                if self.policy.routing.shortlist or self.policy.loop.hints:
                    body = yield Block(partial(_with_help, wire, body, tools, caller))
            if self.hides(caller.context):
                # The checks still see the values, as they were in the calls that ran.
                conversation = conversation or wire.conversation(body)
                body = request_without_context(wire, body, tools.mender, conversation, caller.context or {})
            body = body if tools.is_sendable or self.is_shadow else wire.renamed(body, tools.names)
            model = endpoint.model or str(body.get("model") or "")
            options: Json = {"model": model, "names": tools.names, "host": host, "conversation": conversation}
            return Turn(wire, body, mender, self.store, caller, clock=time.monotonic, **options)
        except (AttributeError, LookupError, TypeError, RecursionError) as error:
            raise InputError("the request's tools, tool choice or output format are not in this API's form") from error


def _with_help(wire: Wire, body: Json, tools: RequestTools, caller: Caller) -> Json:
    """The request with the shortlist and the hints that the policy asks for. It can do without either."""
    policy = tools.mender.policy
    if policy.routing.shortlist:
        body = or_else("the shortlist", partial(tools.shortlisted, wire, body), body)
    if policy.loop.hints:
        from toolmend.turn.hints import with_hints

        body = or_else("adding hints", partial(with_hints, wire, body, policy, caller.now), body)
    return body
