"""Where each message goes. A sound call goes straight on, as does a mended one while the tool list is fresh.
Any other waits for a new list.

Calls reach the server in the order that they came, but for those that wait for the user.
"""

import logging
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Any

from toolmend.core.call import Review, Verdict
from toolmend.core.errors import ToolmendError
from toolmend.core.policy import Policy
from toolmend.core.values import Json
from toolmend.fronts.guards import is_near
from toolmend.fronts.mcp import messages
from toolmend.fronts.mcp.catalogue import Catalogue
from toolmend.fronts.mcp.confirmations import Confirmations
from toolmend.fronts.mcp.messages import Id, part
from toolmend.fronts.mcp.pipes import Host, Server
from toolmend.fronts.mcp.reviewer import Reviewer, running
from toolmend.languages import ENGLISH
from toolmend.languages.marks import NOT_RUN
from toolmend.schema.toolset import Toolset
from toolmend.store import Store

_OWN = messages.OWN.encode()
_log = logging.getLogger("toolmend")


class Relay:
    def __init__(self, host: Host, server: Server, policy: Policy, identity: str) -> None:
        self._host, self._server, self._policy = host, server, policy
        self._language = policy.wording_language or ENGLISH
        self._store = Store(policy)
        self._catalogue = Catalogue(server.send, policy)
        self._reviewer = Reviewer()
        self._confirmations = Confirmations(
            self._store, identity, self._language, to_host=host.send, answer=self._answer, forward=self._forward
        )
        self._reviewing, self._confirming = ThreadPoolExecutor(1), ThreadPoolExecutor(1)
        self._last_review: Future[None] = self._reviewing.submit(lambda: None)
        self._handshake: Json = {}
        self._handshake_id: Id | None = None
        self._held: set[Id] = set()
        """The calls that we have neither passed on nor answered, and that the host has not cancelled."""
        self._releasing = threading.Lock()
        self._failure: Exception | None = None

    def run(self) -> int:
        """Until either side ends. Returns the server's exit status."""
        threading.Thread(target=self._serve_host, name="toolmend-host", daemon=True).start()
        try:
            status = self._server.run(self._from_server)
        finally:
            self._catalogue.close()
            for workers in self._reviewing, self._confirming:
                workers.shutdown(wait=False, cancel_futures=True)
            self._store.flush()
        if self._failure:
            raise self._failure
        return status

    def _serve_host(self) -> None:
        try:
            for line in self._host.lines:
                self._from_host(line)
        except Exception as error:
            self._failure = error
        self._reviewing.shutdown()
        self._confirming.shutdown()
        self._server.hang_up()

    def _from_server(self, line: bytes) -> None:
        # Results can be large, and nearly all of them are no concern of ours.
        if _OWN in line and self._catalogue.takes(line):
            return None
        if b"list_changed" in line or self._confirmations.running or self._handshake_id is not None:
            message = part(messages.read(line))
            if message.get("method") == "notifications/tools/list_changed":
                self._catalogue.outdate()
            elif "method" not in message and messages.is_id(message.get("id")):
                if message["id"] == self._handshake_id:
                    promised = part(message, "result", "capabilities", "tools").get("listChanged") is True
                    self._catalogue.announces_changes, self._handshake_id = promised and self._server.is_lossless, None
                if continued := self._confirmations.continued(message):
                    line = messages.write(continued)
        return self._host.send(line)

    def _from_host(self, line: bytes) -> None:
        message = messages.read(line)
        if not isinstance(message, dict):
            return self._not_one_message(line, message)
        method = message.get("method")
        if method == "tools/call":
            return self._called(message, line)
        if method is None and messages.is_own(message.get("id")):
            return self._confirm(None, lambda: self._confirmations.answered(message, self._toolset(message)))
        if method == "initialize":
            self._handshake, self._handshake_id = part(message, "params"), message.get("id")
        elif method == "tools/list":
            self._catalogue.outdate()
        elif method == "notifications/cancelled" and self._cancel(part(message, "params").get("requestId")):
            return None
        return self._server.send(line)

    def _not_one_message(self, line: bytes, value: Any) -> None:
        """What we cannot review must not reach a server that might read it as a call."""
        is_batch = isinstance(value, list)
        has_call = is_batch and any(part(item).get("method") == "tools/call" for item in value)
        if self._policy.mode == "shadow" or (is_batch and not has_call):
            self._server.send(line)
        elif is_batch:
            self._host.send(
                messages.error(None, messages.INVALID_REQUEST, "Send each tools/call alone, not in a batch")
            )
        elif not line.isspace():
            self._host.send(messages.error(None, messages.PARSE_ERROR, "A message is one JSON object in UTF-8"))

    def _called(self, request: Json, line: bytes) -> None:
        name, is_shadow = part(request, "params").get("name"), self._policy.mode == "shadow"
        if not (isinstance(name, str) and messages.is_id(request.get("id"))):
            refusal = messages.error(request.get("id"), messages.INVALID_PARAMS, "A tools/call needs an id and a name")
            return self._server.send(line) if is_shadow else self._host.send(refusal)
        self._held.add(request["id"])
        if self._confirmations.owns(request):
            return self._confirm(request, lambda: self._confirmations.resume(request, self._toolset(request)))
        if not self._last_review.done():
            self._last_review = self._reviewing.submit(self._review_in_turn, request, line)
        elif self._passes_at_once(request, line):
            return None
        elif self._catalogue.refresh_at_once(request):
            self._review(request, line, is_listed=True)
        else:
            self._last_review = self._reviewing.submit(self._review, request, line)
        return None

    def _passes_at_once(self, request: Json, line: bytes) -> bool:
        """Pass a call on, if the list that we have is good enough for it."""
        catalogue, name = self._catalogue, request["params"]["name"]
        if not (catalogue.is_current and (mender := catalogue.mender)):
            return False
        try:
            review = self._reviewer.first_look(mender, request)
        except Exception:  # The full review meets the same error, and deals with it.
            return False
        if self._policy.mode == "shadow" or _is_as_sent(review, name):
            self._forward(request, line)
        # A name that we do not know may be that of a tool which has just been added.
        elif (call := running(review)) and catalogue.is_fresh(by_promise=call.name != name):
            self._forward(messages.with_call(request, call.name, call.arguments))
        else:
            return False
        self._record(review, request)
        return True

    def _review_in_turn(self, request: Json, line: bytes) -> None:
        if not self._passes_at_once(request, line):
            self._review(request, line)

    def _review(self, request: Json, line: bytes, *, is_listed: bool = False) -> None:
        name, review = request["params"]["name"], None
        try:
            if not is_listed:
                self._catalogue.refresh(request)
            if mender := self._catalogue.mender:
                review = self._reviewer.review(mender, request)
                self._record(review, request)
        except Exception as error:
            _log.error("a call could not be reviewed: %r", error if isinstance(error, ToolmendError) else type(error))
        if self._policy.mode == "shadow" or (_is_as_sent(review, name) if review else not self._is_guarded(name)):
            return self._forward(request, line)
        if review is None or len(review.calls) != 1:
            wording = self._language.wording.mcp
            reason = wording.ONE_AT_A_TIME if review else wording.CANNOT_CHECK
            return self._answer(request, messages.tool_error(request, NOT_RUN + reason))
        (call,) = review.calls
        if call.verdict is Verdict.RUN:
            return self._forward(messages.with_call(request, call.name, call.arguments))
        if call.verdict is Verdict.CONFIRM and mender:
            about = mender.toolset, self._about(request, messages.CAPABILITIES, "capabilities"), self._client(request)
            return self._confirm(request, lambda: self._confirmations.ask(request, call, *about))
        return self._answer(request, messages.tool_error(request, call.correction or ""))

    def _confirm(self, request: Json | None, step: Callable[[], None]) -> None:
        def guarded() -> None:
            try:
                if request is None or request["id"] in self._held:
                    step()
            except Exception as error:
                _log.error("a confirmation failed with %s", type(error).__name__)
                if request is not None:
                    self._answer(
                        request, messages.tool_error(request, NOT_RUN + self._language.wording.mcp.CANNOT_CHECK)
                    )

        self._confirming.submit(guarded)

    def _cancel(self, request_id: Any) -> bool:
        """True if the call is still with us, so that the server need never hear of it."""
        with self._releasing:
            if not (messages.is_id(request_id) and self._release(request_id)):
                return False
        self._confirm(None, lambda: self._confirmations.cancelled(request_id))
        return True

    def _forward(self, request: Json, line: bytes | None = None) -> None:
        # Under the lock, a cancellation either stops the call or follows it to the server.
        with self._releasing:
            if self._release(request["id"]):
                schema = self._catalogue.schema_of(request["params"]["name"])
                self._server.send(line or messages.write(request), schema)

    def _answer(self, request: Json, line: bytes) -> None:
        if self._release(request["id"]):
            self._host.send(line)

    def _release(self, request_id: Id) -> bool:
        with suppress(KeyError):
            self._held.remove(request_id)
            return True
        return False

    def _toolset(self, request: Json) -> Toolset:
        """The tools as they are now, since a schema may have changed while the user was deciding."""
        self._catalogue.refresh(request)
        return self._catalogue.mender.toolset if self._catalogue.mender else Toolset(())

    def _is_guarded(self, name: str) -> bool:
        """Whether the operator has said something about this tool that an unchecked call would get round."""
        return self._policy.approvals.confirm == "writes" or any(is_near(key, name) for key in self._policy.tools)

    def _record(self, review: Review, request: Json) -> None:
        if "requestState" not in request["params"] and "inputResponses" not in request["params"]:
            self._store.audit.review(review, self._client(request))

    def _client(self, request: Json) -> str:
        """MCP does not name the model, so records name the host."""
        return f"mcp:{self._about(request, messages.CLIENT, 'clientInfo').get('name', 'unknown')}"

    def _about(self, request: Json, in_envelope: str, in_handshake: str) -> Json:
        envelope = messages.envelope(request)
        return part(envelope, in_envelope) if envelope else part(self._handshake, in_handshake)


def _is_as_sent(review: Review, name: str) -> bool:
    return (call := running(review)) is not None and call.name == name and not call.repairs
