"""What `wrap` and the proxy share: from an HTTP request to the steps that answer it."""

import logging
import re
import time
from collections.abc import Callable, Mapping
from datetime import UTC, datetime
from functools import partial
from zoneinfo import ZoneInfo

from msgspec import Struct, structs

from toolmend.core.conversation import Now
from toolmend.core.errors import DefinitionError, InputError
from toolmend.core.policy import Policy
from toolmend.core.values import Json
from toolmend.store import Store
from toolmend.turn import Block, Caller, Turn
from toolmend.turn.exchange import Exchange
from toolmend.turn.http import Forward, Request
from toolmend.turn.kits import Kit, Kits
from toolmend.turn.records import Steps
from toolmend.turn.server_history import ServerHistory
from toolmend.turn.shadow import observe
from toolmend.wire import WIRES, Wire
from toolmend.wire.codec import decode, encode
from toolmend.wire.responses import Responses

OWN_HEADERS = "x-toolmend-"
CREDENTIAL_HEADERS = ("authorization", "x-api-key", "x-goog-api-key", "api-key")

_ENDPOINTS = {"/chat/completions": "openai", "/responses": "responses", "/messages": "anthropic"}
_MODEL_PATH = re.compile(r"/([^/:]+)(?::|%3[Aa])((?:streamG|g)enerateContent|(?:streamR|r)awPredict)/*\Z")
_log = logging.getLogger("toolmend")


class Endpoint(Struct, frozen=True):
    wire: Wire
    model: str = ""
    """Where the path names it."""
    streamed: bool = False
    listed: bool = False


def endpoint_of(method: str, path: str, alt: str | None) -> Endpoint | None:
    """None for a request that asks no model for a reply. `alt` is the query parameter of that name."""
    if method != "POST":
        return None
    for ending, form in _ENDPOINTS.items():
        if path.rstrip("/").endswith(ending):
            return Endpoint(WIRES[form])
    if not (found := _MODEL_PATH.search(path)):
        return None
    if found[2].endswith("Predict"):
        return Endpoint(WIRES["anthropic"], found[1]) if "/anthropic/" in path else None
    chunked = found[2].startswith("stream")
    return Endpoint(WIRES["gemini"], found[1], chunked and alt == "sse", chunked and alt != "sse")


def path_for(path: str, model: str) -> str:
    return _MODEL_PATH.sub(lambda found: f"/{model.removeprefix('models/')}:{found[2]}", path)


class Scope(Struct, frozen=True):
    """What an application says about one request."""

    principal: str = ""
    conversation: str = ""
    timezone: str | None = None
    context: Mapping[str, object] | None = None

    def with_headers(self, header: Callable[[str], str | None]) -> "Scope":
        given: Json = {key: value for key in self.__struct_fields__ if (value := header(OWN_HEADERS + key))}
        if "context" in given:
            given["context"] = decode(given["context"].encode(errors="surrogateescape"))
            if not isinstance(given["context"], dict):
                raise InputError("the x-toolmend-context header must hold a JSON object")
        return structs.replace(self, **given) if given else self

    def caller(self, credential: str) -> Caller:
        try:
            now = Now(datetime.now(ZoneInfo(self.timezone))) if self.timezone else Now(datetime.now(UTC), local=False)
        except (LookupError, ValueError, OSError):
            raise InputError(f"{self.timezone!r:.60} is not an IANA time zone like 'Asia/Shanghai'") from None
        return Caller(f"{len(credential)} {credential} {self.principal}", self.conversation, self.context, now)


class Gateway:
    """Threads can share one."""

    def __init__(self, policy: Policy, *, trusts_hints: bool = True) -> None:
        self.policy = policy
        self.store = Store(policy)
        self._kits = Kits(policy, trusts_hints=trusts_hints)

    def steps(
        self, endpoint: Endpoint, content: bytes, scope: Callable[[], Scope], credential: str, host: str
    ) -> Steps[None]:
        """Yields the effects of `turn.http`. Raises `ToolmendError`s only, and what its driver throws in."""
        wire, body, is_shadow = endpoint.wire, decode(content), self.policy.mode == "shadow"
        if not isinstance(body, dict):
            yield Forward(content)
            return
        request = Request(wire, content, body, endpoint.streamed or bool(body.get("stream")), endpoint.listed)
        history = None
        if isinstance(wire, Responses) and not is_shadow:
            history = ServerHistory(wire, self.store.conversations, body)
            yield from history.catch_up()
        try:
            turn = yield from self._turn(
                endpoint, history.body if history else body, history, scope(), credential, host
            )
        except (DefinitionError, InputError) as error:
            if not is_shadow:
                raise
            _log.warning("a request passes unobserved: %r", str(error))
            yield Forward(content)
            return
        if not (turn.setting.mender.toolset.whole.offers or (history and history.is_behind)):
            yield Forward(content if turn.request.body is body else encode(turn.request.body))
        elif is_shadow:
            yield from observe(request, turn)
        else:
            yield from Exchange(request, turn, time.monotonic, history).run()

    def _turn(
        self, endpoint: Endpoint, body: Json, history: ServerHistory | None, scope: Scope, credential: str, host: str
    ) -> Steps[Turn]:
        wire, policy = endpoint.wire, self.policy
        if history and history.anchor:
            scope = structs.replace(scope, conversation=scope.conversation or history.anchor)
        caller = scope.caller(credential)
        try:
            kit = self._kits.get(wire, body.get("tools"), scope.timezone)
            mender = kit.mender_for(wire, body)
            if policy.mode != "shadow" and mender.toolset.whole.offers:
                if policy.routing.shortlist:
                    body = yield Block(partial(_shortlisted, wire, body, kit))
                if policy.loop.hints:
                    from toolmend.turn.hints import with_hints

                    body = with_hints(wire, body, mender.policy, caller.now)
            model, names = endpoint.model or str(body.get("model") or ""), kit.names
            body = kit.sendable(wire, body)
            return Turn(
                wire, body, mender, self.store, caller, model=model, clock=time.monotonic, names=names, host=host
            )
        except (AttributeError, LookupError, TypeError, RecursionError) as error:
            raise InputError("the request's tools, tool choice or output format are not in this API's form") from error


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
