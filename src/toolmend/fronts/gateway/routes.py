"""What becomes of an HTTP request: a turn, a refusal, or a way straight to the provider."""

import time
from collections.abc import Iterable

from msgspec import structs

from toolmend.core.errors import ToolmendError
from toolmend.core.values import Json
from toolmend.fronts.gateway import CallerScope, Endpoint, Gateway
from toolmend.fronts.gateway.inbound import Inbound
from toolmend.fronts.gateway.tool_lists import decode_request
from toolmend.fronts.gateway.unchecked import fetches_replies, screened, unchecked, unknown_api
from toolmend.turn import Turn
from toolmend.turn.http.effects import OFF_THE_LOOP, Forward, HttpEffect, HttpRequest, HttpSteps, Respond
from toolmend.turn.http.exchange import Exchange
from toolmend.turn.http.server_history import ServerHistory
from toolmend.turn.http.shadow import shadow_exchange
from toolmend.turn.internal_errors import report
from toolmend.wire import Wire
from toolmend.wire.codec import encode

_LARGE = 2**18
"""Bytes of a request past which reading it would hold up an event loop. Unlike a review, that does go by size."""
_OUT_OF_REACH = "it is no JSON object, or uses `background`, `streamFunctionCallArguments`, or `functions` with `tools`"

_Route = Iterable[HttpEffect]


def steps_for(gateway: Gateway, inbound: Inbound) -> HttpSteps[None]:
    try:
        route = yield from _route(gateway, inbound)
    except Exception as error:
        if not gateway.is_shadow:
            raise
        reason = str(error) if isinstance(error, ToolmendError) else report("reading a request", error)
        route = [Forward(inbound.content, unchecked(gateway, reason))]
    yield from route


def _route(gateway: Gateway, inbound: Inbound) -> HttpSteps[_Route]:
    endpoint, content = inbound.endpoint, inbound.content
    # Ahead of any change of thread, since the application's functions may read its thread-local values.
    scope = inbound.scope() if endpoint else CallerScope()
    if len(content) > _LARGE or gateway.hides(scope.context):  # Hiding a parameter follows a schema's references.
        yield OFF_THE_LOOP
    if endpoint is None:
        headers = unknown_api(gateway, content)
        if gateway.guards and fetches_replies(inbound.path):
            return screened(gateway, content)
        return [Forward(content, headers)]
    body = decode_request(content)
    if not isinstance(body, dict) or (wire := endpoint.wire.for_request(body)).is_out_of_reach(body):
        return [Forward(content, unchecked(gateway, _OUT_OF_REACH))]
    if endpoint.asks_no_reply and not gateway.hides(scope.context):
        return [Forward(content)]
    if refusal := wire.start_over(body):
        if gateway.is_shadow or not (gateway.guards or wire.speaks_of_tools(body)):
            return [Forward(content)]
        return [Respond(404, {"content-type": "application/json"}, encode(refusal))]
    return (yield from _through_a_turn(gateway, inbound, structs.replace(endpoint, wire=wire), body, scope))


def _through_a_turn(
    gateway: Gateway, inbound: Inbound, endpoint: Endpoint, body: Json, scope: CallerScope
) -> HttpSteps[_Route]:
    wire, history = endpoint.wire, None
    if (server := wire.on_server(body)) and not (gateway.is_shadow or endpoint.asks_no_reply):
        history = ServerHistory(wire, gateway.store.conversations, body, server, keeps_calls=gateway.reads_history)
        yield from history.catch_up()
        scope = structs.replace(scope, conversation=scope.conversation or history.owed.anchor)
    caller = scope.caller(inbound.credential, inbound.id, lambda: inbound.has_left)
    known, conversation = (history.body, history.conversation()) if history else (body, None)
    turn = yield from gateway.turn(endpoint, known, caller, scope.timezone, inbound.host, conversation)
    may_call = turn.inputs.mender.toolset.whole.offers or (gateway.guards and _may_call_unlisted(wire, body, turn))
    if endpoint.asks_no_reply or not (may_call or caller.decision or (history and history.is_needed)):
        sent = turn.inputs.body if endpoint.asks_no_reply else turn.request.body
        return [Forward(inbound.content if sent is body else encode(sent))]
    request = HttpRequest(wire, inbound.content, body, endpoint.streamed or wire.is_streamed(body), endpoint.listed)
    if gateway.is_shadow:
        return shadow_exchange(request, turn)
    exchange = Exchange(request, turn, time.monotonic, history)
    inbound.outcomes = exchange.outcomes
    return exchange.run()


def _may_call_unlisted(wire: Wire, body: Json, turn: Turn) -> bool:
    """A model goes on calling the tools that it sees in the history, and a loop runs whatever comes back."""
    return wire.has_unlisted_tools(body) or any(message.calls for message in turn.inputs.conversation.messages)
