"""What `wrap` and the proxy share: from an HTTP request to the steps that answer it."""

import logging
import time
from collections.abc import Callable
from functools import partial
from typing import Any

from msgspec import structs

from toolmend.core.errors import InputError, ToolmendError
from toolmend.core.policy import Policy
from toolmend.core.values import Json
from toolmend.fronts.gateway.endpoints import Endpoint, endpoint_of, path_for
from toolmend.fronts.gateway.scope import OWN_HEADERS, Scope
from toolmend.fronts.guards import guarding_mender
from toolmend.store import Store
from toolmend.turn import Block, Caller, Turn
from toolmend.turn.exchange import Exchange
from toolmend.turn.http import Forward, Request, Respond
from toolmend.turn.kits import Kit, Kits
from toolmend.turn.mishaps import or_else, report
from toolmend.turn.records import Steps
from toolmend.turn.server_history import ServerHistory
from toolmend.turn.shadow import observe
from toolmend.wire import Wire, threads
from toolmend.wire.codec import decode, encode
from toolmend.wire.functions import FUNCTIONS
from toolmend.wire.reply import without
from toolmend.wire.responses import Responses

__all__ = ["OWN_HEADERS", "Endpoint", "Gateway", "Scope", "endpoint_of", "path_for"]

_OUT_OF_REACH = "it is no JSON object, or uses `background`, `streamFunctionCallArguments`, or `functions` with `tools`"
_log = logging.getLogger("toolmend")


class Gateway:
    """Threads can share one."""

    def __init__(self, policy: Policy, *, trusts_hints: bool = True) -> None:
        self.policy = policy
        self.store = Store(policy)
        self._kits = Kits(policy, guarding_mender, trusts_hints=trusts_hints)
        self._is_shadow = policy.mode == "shadow"
        self._guards = not self._is_shadow and bool(policy.tools or policy.approvals.confirm == "writes")

    def steps(
        self, endpoint: Endpoint, content: bytes, scope: Callable[[], Scope], credential: str, host: str
    ) -> Steps[None]:
        """Yields the effects of `turn.http`."""
        wire, body = endpoint.wire, decode(content)
        if wire.form == "openai" and isinstance(body, dict) and body.get("functions"):
            endpoint = structs.replace(endpoint, wire=(wire := FUNCTIONS))
        if effect := self._without_a_turn(endpoint, content, body):
            yield effect
            return
        history = None
        if isinstance(wire, Responses) and not self._is_shadow:
            history = ServerHistory(wire, self.store.conversations, body)
            yield from history.catch_up()
        try:
            said = scope()
            if history and history.owed.anchor and not said.conversation:
                said = structs.replace(said, conversation=history.owed.anchor)
            caller = said.caller(credential)
            turn = yield from self.turn(endpoint, history.body if history else body, caller, said.timezone, host)
        except Exception as error:
            if not self._is_shadow:
                raise
            self._allow_unchecked(str(error) if isinstance(error, ToolmendError) else report("reading tools", error))
            yield Forward(content)
            return
        request = Request(wire, content, body, endpoint.streamed or bool(body.get("stream")), endpoint.listed)
        has_tools = turn.setting.mender.toolset.whole.offers or (self._guards and _may_call_unlisted(wire, body, turn))
        if not (has_tools or (history and history.is_behind)):
            yield Forward(content if turn.request.body is body else encode(turn.request.body))
        elif self._is_shadow:
            yield from observe(request, turn)
        else:
            yield from Exchange(request, turn, time.monotonic, history).run()

    def _without_a_turn(self, endpoint: Endpoint, content: bytes, body: Any) -> Forward | Respond | None:
        """What becomes of a request whose calls we would not see, or could not judge."""
        if not isinstance(body, dict) or endpoint.wire.is_out_of_reach(body):
            self._allow_unchecked(_OUT_OF_REACH)
        elif endpoint.is_unreadable:
            if body.get("tools"):
                self._allow_unchecked("it uses Gemini's Interactions API")
        elif not (endpoint.wire.form == "anthropic" and threads.continues_thread(body)):
            return None
        elif not self._is_shadow and (self._guards or threads.speaks_of_tools(body)):
            return Respond(404, {"content-type": "application/json"}, encode(threads.LOST))
        return Forward(content)

    def _allow_unchecked(self, reason: str) -> None:
        """The way a request is made must not lift a guard that the operator declared."""
        if self._guards:
            raise InputError(f"the policy guards tools, and this request's calls cannot be checked: {reason}")
        _log.warning("a request passes unchecked: %r", reason)

    def turn(self, endpoint: Endpoint, body: Json, caller: Caller, timezone: str | None, host: str) -> Steps[Turn]:
        """For a request that brings its own tools."""
        wire, policy = endpoint.wire, self.policy
        try:
            tools, withdrawn = wire.tools(body)
            kit = self._kits.get(wire, tools, timezone)
            mender = kit.mender_for(wire.allowed(body), withdrawn)
            if mender.toolset.whole.offers and not self._is_shadow:
                if wire.form == "anthropic" and "thread" in body and (self._guards or _has_schemas(kit)):
                    body = without(body, "thread")
                # A history that changes the tools refers to the list as it is.
                if policy.routing.shortlist and tools is body.get("tools"):
                    body = yield Block(partial(or_else, "the shortlist", partial(_shortlisted, wire, body, kit), body))
                if policy.loop.hints:
                    from toolmend.turn.hints import with_hints

                    body = or_else("adding hints", partial(with_hints, wire, body, mender.policy, caller.now), body)
            model, body = endpoint.model or str(body.get("model") or ""), kit.sendable(wire, body)
            return Turn(
                wire, body, mender, self.store, caller, model=model, clock=time.monotonic, names=kit.names, host=host
            )
        except (AttributeError, LookupError, TypeError, RecursionError) as error:
            raise InputError("the request's tools, tool choice or output format are not in this API's form") from error


def _has_schemas(kit: Kit) -> bool:
    """The provider's own tools have none, and pass unchecked anyway."""
    return any(offer.tool.parameters is not None for offer in kit.mender.toolset.offers)


def _may_call_unlisted(wire: Wire, body: Json, turn: Turn) -> bool:
    """A model goes on calling the tools that it sees in the history, and a loop runs whatever comes back."""
    return wire.has_unlisted_tools(body) or any(message.calls for message in turn.setting.conversation.messages)


def _shortlisted(wire: Wire, body: Json, kit: Kit) -> Json:
    from toolmend.fronts.shortlist import Shortlist

    toolset, policy = kit.mender.toolset, kit.mender.policy
    if "shortlist" not in kit.extras:
        kit.extras["shortlist"] = Shortlist.of(toolset, policy)
    if (shortlist := kit.extras["shortlist"]) is None:
        return body
    conversation = wire.conversation(body)
    if not conversation.complete:
        return body  # The list is worked out from the history, and earlier tools would drop off it.
    offers = shortlist.offers(conversation.messages, forced=wire.allowed(body) or ())
    return body | {"tools": wire.with_only(body["tools"], [offer.name for offer in offers])}
