"""Where each message goes. A sound call goes straight on, as does a mended one while the tool list is fresh.
Any other waits for a new list.

Calls reach the server in the order that they came, but for those that wait for the user, and unless the policy has
functions of the operator's. Those may block, so each call is then reviewed in a thread of its own.
"""

import logging
import secrets
import threading
import time
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any
from weakref import WeakSet

from toolmend.core.approval import Approval
from toolmend.core.call import Review, Verdict
from toolmend.core.errors import DefinitionError, ToolmendError
from toolmend.core.event import Trace
from toolmend.core.policy import Policy
from toolmend.core.values import Json
from toolmend.fronts.guards import is_near
from toolmend.fronts.mcp import messages
from toolmend.fronts.mcp.catalogue import Catalogue
from toolmend.fronts.mcp.confirmations import Confirmations
from toolmend.fronts.mcp.lanes import Lane, aside
from toolmend.fronts.mcp.messages import Id, part
from toolmend.fronts.mcp.pipes import GRACE, Host, Server
from toolmend.fronts.mcp.reviewer import CallReviewer, Judgement, running
from toolmend.languages import ENGLISH
from toolmend.languages.marks import NOT_RUN
from toolmend.review.mender import Mender
from toolmend.schema.toolset import Toolset
from toolmend.store import Store

_OWN = messages.OWN.encode()
_log = logging.getLogger("toolmend")


class McpRelay:
    def __init__(
        self, host: Host, server: Server, policy: Policy, identity: str, context: Mapping[str, Any] = {}
    ) -> None:
        self._host, self._server, self._policy = host, server, policy
        self._is_shadow, self._language = policy.mode == "shadow", policy.wording_language or ENGLISH
        self._may_block = Mender((), policy, lenient=True).runs_foreign_code
        self._store, self._session = Store(policy), secrets.token_hex(8)
        self._catalogue = Catalogue(server.send, policy)
        self._reviewer = CallReviewer(policy, context)
        self._confirmations = Confirmations(self, host, self._store, identity, self._language)
        self._reviewing, self._asking = Lane(), Lane()
        self._threads = WeakSet[threading.Thread]()
        self._handshake: Json = {}
        self._handshake_id: Id | None = None
        self._held: dict[Id, str] = {}
        """The calls that we have neither passed on nor answered, and that the host has not cancelled.
        Each has the id that its events carry."""
        self._releasing = threading.Lock()
        self._failure: Exception | None = None

    def run(self) -> int:
        """Until either side ends. Returns the server's exit status."""
        aside(self._serve_host)
        try:
            status = self._server.run(self._from_server)
        finally:
            self._catalogue.close()
            self._store.close()
        if self._failure:
            raise self._failure
        return status

    def holds(self, request: Json) -> bool:
        return request["id"] in self._held

    def trace(self, request: Json) -> Trace:
        return Trace(self._held.get(request["id"], ""), self._session)

    def forward(self, request: Json, line: bytes | None = None) -> None:
        # Under the lock, a cancellation either stops the call or follows it to the server.
        with self._releasing:
            if self._held.pop(request["id"], None):
                schema = self._catalogue.schema_of(request["params"]["name"])
                self._server.send(line or messages.write(request), schema)
            else:
                self._reviewer.history.drop(request["id"])

    def answer(self, request: Json, response: Json) -> None:
        """Answer a call in the server's place."""
        self._reviewer.history.drop(request["id"])
        if trace := self._held.pop(request["id"], None):
            self._host.send(messages.write(messages.traced(response, trace)))

    def refuse(self, request: Json, text: str) -> None:
        self.answer(request, messages.tool_error(request, text))

    def toolset(self, request: Json) -> Toolset:
        """The tools as they are now, since a schema may have changed while the user was deciding."""
        self._catalogue.refresh(request)
        return self._catalogue.mender.toolset if self._catalogue.mender else Toolset(())

    def admits(self, request: Json, approval: Approval) -> bool:
        mender = self._catalogue.mender
        return mender is not None and self._reviewer.admits_approved(mender, request["id"], approval)

    def _serve_host(self) -> None:
        try:
            for line in self._host.lines:
                self._from_host(line)
        except Exception as error:
            self._failure = error
        deadline = time.monotonic() + GRACE
        for thread in *self._threads, self._reviewing.close(), self._asking.close():
            thread.join(deadline - time.monotonic())
        self._server.hang_up()

    def _from_server(self, line: bytes) -> None:
        catalogue, history = self._catalogue, self._reviewer.history
        if _OWN in line and catalogue.takes(line):
            return None
        is_awaited = history.running or catalogue.hosts_listings or self._confirmations.running
        # Results can be large, and most are no concern of ours.
        if is_awaited or self._handshake_id is not None or b"list_changed" in line:
            message = part(messages.read(line))
            if message.get("method") == "notifications/tools/list_changed":
                catalogue.outdate()
            elif "method" not in message and messages.is_id(message.get("id")):
                if message["id"] == self._handshake_id:
                    promised = part(message, "result", "capabilities", "tools").get("listChanged") is True
                    catalogue.announces_changes, self._handshake_id = promised and self._server.is_lossless, None
                if message["id"] in history.running:
                    history.end(message)
                if changed := catalogue.as_advertised(message) or self._confirmations.continued(message):
                    line = messages.write(changed)
        return self._host.send(line)

    def _from_host(self, line: bytes) -> None:
        message = messages.read(line)
        if not isinstance(message, dict):
            return self._not_one_message(line, message)
        method = message.get("method")
        if method == "tools/call":
            return self._called(message, line)
        if method is None and messages.is_own(message.get("id")):
            if asked := self._confirmations.answered(message):
                self._threads.add(aside(self._safely(*asked)))
            return None
        if method == "initialize":
            self._handshake, self._handshake_id = part(message, "params"), message.get("id")
        elif method == "tools/list":
            self._catalogue.host_lists(message)
        elif method == "notifications/cancelled" and self._cancel(part(message, "params").get("requestId")):
            return None
        return self._server.send(line)

    def _not_one_message(self, line: bytes, value: Any) -> None:
        """What we cannot review must not reach a server that might read it as a call."""
        is_batch = isinstance(value, list)
        has_call = is_batch and any(part(item).get("method") == "tools/call" for item in value)
        if self._is_shadow or (is_batch and not has_call):
            self._server.send(line)
        elif is_batch:
            self._host.send(
                messages.error(None, messages.INVALID_REQUEST, "Send each tools/call alone, not in a batch")
            )
        elif not line.isspace():
            self._host.send(messages.error(None, messages.PARSE_ERROR, "A message is one JSON object in UTF-8"))

    def _called(self, request: Json, line: bytes) -> None:
        if not (isinstance(part(request, "params").get("name"), str) and messages.is_id(request.get("id"))):
            refusal = messages.error(request.get("id"), messages.INVALID_PARAMS, "A tools/call needs an id and a name")
            return self._server.send(line) if self._is_shadow else self._host.send(refusal)
        # If a host uses an id again, the earlier call must go on counting, whatever becomes of this one.
        self._reviewer.history.running.pop(request["id"], None)
        self._held[request["id"]] = secrets.token_hex(8)
        if self._confirmations.owns(request):
            self._threads.add(aside(self._safely(request, partial(self._confirmations.resume, request))))
        elif self._may_block:
            self._threads.add(aside(partial(self._review, request, line)))
        elif not self._reviewing.is_idle:
            self._reviewing.submit(partial(self._review, request, line))
        elif self._passes_at_once(first := self._first_look(request), request, line):
            return None
        elif first and self._catalogue.refresh_at_once(request):
            self._review_by_new_list(first, request, line, is_listed=True)
        else:
            self._reviewing.submit(partial(self._review_by_new_list, first, request, line))
        return None

    def _review(self, request: Json, line: bytes) -> None:
        if not self._passes_at_once(first := self._first_look(request), request, line):
            self._review_by_new_list(first, request, line)

    def _first_look(self, request: Json) -> Judgement | None:
        """By the list that we have, unless that may have changed."""
        try:
            mender = self._catalogue.mender
            return self._judged(mender, request) if mender and self._catalogue.is_current else None
        except Exception:  # The review by a new list meets the same error, and deals with it.
            return None

    def _passes_at_once(self, first: Judgement | None, request: Json, line: bytes) -> bool:
        """Pass a call on, if the list that we have is good enough for it."""
        if first is None:
            return False
        name, call = request["params"]["name"], running(first.review)
        # A name that we do not know may be that of a tool which has just been added.
        is_good = call and (_is_as_sent(first.review, name) or self._catalogue.is_fresh(by_promise=call.name != name))
        return bool(is_good or self._is_shadow) and self._carries_out(first, request, line)

    def _review_by_new_list(self, first: Judgement | None, request: Json, line: bytes, is_listed: bool = False) -> None:
        try:
            if not is_listed:
                self._catalogue.refresh(request)
            # The first verdict stands if the list is the same, and no result that has come meanwhile can matter.
            stands = first and first.mender is self._catalogue.mender and not self._reviewer.keeps_history
            while mender := self._catalogue.mender:
                if self._carries_out(first if first and stands else self._judged(mender, request), request, line):
                    return
        except Exception as error:
            _log.error("a call could not be reviewed: %r", error if isinstance(error, ToolmendError) else type(error))
        if self._is_shadow or not self._is_guarded(request["params"]["name"]):
            self.forward(request, line)
        else:
            self.refuse(request, NOT_RUN + self._language.wording.mcp.CANNOT_CHECK)

    def _judged(self, mender: Mender, request: Json) -> Judgement:
        judgement = self._reviewer.review(mender, request)
        for name in self._catalogue.clashing.intersection(call.name for call in judgement.review.calls):
            raise DefinitionError(f"the server lists two different tools named {name!r}")
        return judgement

    def _carries_out(self, judgement: Judgement, request: Json, line: bytes) -> bool:
        """False if the verdict is out of date, as when two refunds were reviewed side by side."""
        mender, review, mark = judgement
        call = running(review)
        if call and not self._reviewer.admits(mender, request["id"], call.name, call.arguments, mark):
            return False
        if "requestState" not in request["params"] and "inputResponses" not in request["params"]:
            self._store.audit.review(review, self._client(request), self.trace(request))
        if self._is_shadow or _is_as_sent(review, request["params"]["name"]):
            self.forward(request, line)
        elif call:
            self.forward(messages.with_call(request, call.name, call.arguments))
        elif len(review.calls) != 1:
            self.refuse(request, NOT_RUN + self._language.wording.mcp.ONE_AT_A_TIME)
        elif (held := review.calls[0]).verdict is Verdict.CONFIRM:
            about = mender.toolset, self._about(request, messages.CAPABILITIES, "capabilities"), self._client(request)
            self._asking.submit(self._safely(request, partial(self._confirmations.ask, request, held, *about)))
        else:
            self._reviewer.remember(request, held)
            asking = self._language.wording.mcp.ASK_FIRST.format(question=held.question) if held.question else ""
            self.refuse(request, (held.correction or "") + asking)
        return True

    def _safely(self, request: Json, step: Callable[[], None]) -> Callable[[], None]:
        """A step of a confirmation, which leaves no call unanswered."""

        def work() -> None:
            try:
                if self.holds(request):
                    step()
            except Exception as error:
                _log.error("a confirmation failed with %s", type(error).__name__)
                self.refuse(request, NOT_RUN + self._language.wording.mcp.CANNOT_CHECK)

        return work

    def _cancel(self, request_id: Any) -> bool:
        """True if the call is still with us, so that the server need never hear of it."""
        with self._releasing:
            if not messages.is_id(request_id) or self._held.pop(request_id, None) is None:
                return False
        self._asking.submit(partial(self._confirmations.cancelled, request_id))
        return True

    def _is_guarded(self, name: str) -> bool:
        """Whether the operator has said something about this tool that an unchecked call would get round."""
        return self._policy.guards(name) or any(is_near(key, name) for key in self._policy.tools)

    def _client(self, request: Json) -> str:
        """MCP does not name the model, so records name the host."""
        return f"mcp:{self._about(request, messages.CLIENT, 'clientInfo').get('name', 'unknown')}"

    def _about(self, request: Json, in_envelope: str, in_handshake: str) -> Json:
        envelope = messages.envelope(request)
        return part(envelope, in_envelope) if envelope else part(self._handshake, in_handshake)


def _is_as_sent(review: Review, name: str) -> bool:
    return (call := running(review)) is not None and call.name == name and not call.repairs
