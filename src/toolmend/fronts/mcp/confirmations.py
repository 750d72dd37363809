"""Confirmation by elicitation. Either way, the stored call runs, and only if its approval can be claimed.

Up to revision 2025-11-25 we send the host a request, and hold the call until the answer.
From 2026-07-28 we answer `input_required`, and the host repeats the call with the answer and our `requestState`.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, Protocol, TypeVar

from toolmend.core.approval import Approval, Owner, Standing
from toolmend.core.call import Call
from toolmend.core.event import Trace
from toolmend.core.values import Json
from toolmend.fronts.mcp import messages
from toolmend.fronts.mcp.messages import Id, part
from toolmend.fronts.mcp.pipes import Host
from toolmend.languages import Language
from toolmend.languages.marks import NOT_RUN
from toolmend.schema.toolset import Toolset
from toolmend.store import Store
from toolmend.store.digest import digest
from toolmend.wording import approvals as wording

Value = TypeVar("Value")

_KEY = "toolmend"
_OPEN = 1024


class HeldCalls(Protocol):
    """The relay, as far as a confirmation needs it."""

    def holds(self, request: Json) -> bool: ...
    def trace(self, request: Json) -> Trace: ...
    def forward(self, request: Json) -> None: ...
    def answer(self, request: Json, response: Json) -> None: ...
    def refuse(self, request: Json, text: str) -> None: ...
    def toolset(self, request: Json) -> Toolset: ...
    def admits(self, request: Json, approval: Approval) -> bool: ...


class Confirmations:
    """`owns`, `answered` and `continued` return at once. The other methods wait for the store."""

    def __init__(self, relay: HeldCalls, host: Host, store: Store, identity: str, language: Language) -> None:
        self._relay, self._host, self._store, self._identity, self._language = relay, host, store, identity, language
        self._prefix = f"toolmend-{digest(identity)[:8]}-"
        self._asked: dict[str, tuple[Json, str]] = {}
        self._paused: dict[str, tuple[Owner, Approval, Any]] = {}
        self.running: dict[Id, tuple[Owner, Approval]] = {}
        """Approved calls that the server may answer with a question of its own."""

    def ask(self, request: Json, call: Call, toolset: Toolset, capabilities: Json, model: str) -> None:
        modes = capabilities.get("elicitation")
        if not isinstance(modes, dict) or (modes and "form" not in modes):
            return self._relay.refuse(request, NOT_RUN + self._language.wording.mcp.CANNOT_ASK)
        approvals = self._store.approvals.traced(self._relay.trace(request))
        approval = approvals.ask([call], toolset, self._owner(request), self._language, model)
        if approval is None:
            return self._decline(request, Standing.UNAVAILABLE)
        if messages.envelope(request):
            asking = {"inputRequests": {_KEY: self._elicitation(approval)}, "requestState": self._prefix + approval.id}
            result = {"resultType": "input_required"} | asking
            return self._relay.answer(request, {"id": request["id"], "result": result})
        question_id = messages.own_id()
        if oldest := _put(self._asked, question_id, (request, approval.id)):
            self._decline(oldest[0], Standing.EXPIRED)
        return self._host.send(messages.write({"id": question_id} | self._elicitation(approval)))

    def answered(self, response: Json) -> tuple[Json, Callable[[], None]] | None:
        """The call that a response of the host's is about, and what remains to be done."""
        if not (asked := self._asked.pop(response["id"], None)):
            return None
        return asked[0], partial(self._settle, *asked, part(response, "result"))

    def cancelled(self, request_id: Id) -> None:
        for question_id, (request, approval_id) in list(self._asked.items()):
            if request["id"] == request_id and self._asked.pop(question_id, None):
                self._store.approvals.withdraw(approval_id, self._owner(request))
                notice = {"method": "notifications/cancelled", "params": {"requestId": question_id}}
                self._host.send(messages.write(notice))

    def owns(self, request: Json) -> bool:
        """Whether the host is repeating a call with a state that we gave it."""
        return isinstance(state := request["params"].get("requestState"), str) and state.startswith(self._prefix)

    def resume(self, request: Json) -> None:
        state = request["params"]["requestState"]
        if (paused := self._paused.pop(state, None)) is None:
            answer = part(request, "params", "inputResponses", _KEY)
            return self._settle(request, state.removeprefix(self._prefix), answer)
        owner, approval, servers_state = paused
        if owner != self._owner(request):
            return self._decline(request, Standing.ALTERED)
        if not self._relay.admits(request, approval):
            return self._decline(request, Standing.BARRED)
        return self._run(request, owner, approval, servers_state, "requestState")

    def continued(self, response: Json) -> Json | None:
        """If the server interrupts an approved call with a question, that response with a state of ours for one use."""
        running, result = self.running.pop(response["id"], None), part(response, "result")
        if running is None or result.get("resultType") != "input_required":
            return None
        state = self._prefix + messages.own_id()
        _put(self._paused, state, (*running, result.get("requestState")))
        return response | {"result": result | {"requestState": state}}

    def _settle(self, request: Json, approval_id: str, answer: Json) -> None:
        relay, owner = self._relay, self._owner(request)
        approvals = self._store.approvals.traced(relay.trace(request))
        if answer.get("action") != "accept" or part(answer, "content").get("confirm") is not True:
            return self._decline(request, approvals.withdraw(approval_id, owner))
        claim = approvals.claim(
            approval_id,
            relay.toolset(request),
            owner,
            release=True,
            has_left=lambda: not relay.holds(request),
            is_allowed=partial(relay.admits, request),
        )
        if claim.approval is None:
            return self._decline(request, claim.standing)
        return self._run(request, owner, claim.approval, None, "requestState", "inputResponses")

    def _run(self, request: Json, owner: Owner, approval: Approval, servers_state: Any, *ours: str) -> None:
        (call,) = approval.calls
        approved = messages.with_call(request, call.name, call.arguments, *ours)
        if servers_state is not None:
            approved["params"]["requestState"] = servers_state
        if messages.envelope(request):
            _put(self.running, request["id"], (owner, approval))
        self._relay.forward(approved)

    def _decline(self, request: Json, standing: Standing) -> None:
        self._relay.refuse(request, wording.for_model(standing, self._language))

    def _owner(self, request: Json) -> Owner:
        """The call as sent stands in for the conversation, so an answer is good for no other."""
        return Owner(self._identity, digest([request["params"]["name"], request["params"].get("arguments")]))

    def _elicitation(self, approval: Approval) -> Json:
        # A form without a field is one that some hosts accept by themselves.
        field = {"type": "boolean", "title": self._language.wording.mcp.GO_AHEAD}
        form = {"type": "object", "properties": {"confirm": field}, "required": ["confirm"]}
        return {
            "method": "elicitation/create",
            "params": {"mode": "form", "message": approval.summary, "requestedSchema": form},
        }


def _put(table: dict[Any, Value], key: Any, value: Value) -> Value | None:
    """Add an entry, and return the oldest if it had to go."""
    table[key] = value
    return table.pop(next(iter(table))) if len(table) > _OPEN else None
