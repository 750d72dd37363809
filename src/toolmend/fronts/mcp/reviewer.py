"""Verdicts on MCP calls. No user's words are in sight, so the checks that need them abstain."""

import threading
import time
from collections.abc import Mapping
from typing import Any, NamedTuple

from toolmend.core.approval import Approval
from toolmend.core.call import Call, Review, SentCall, Verdict
from toolmend.core.conversation import Conversation, Message
from toolmend.core.policy import Effect, Policy
from toolmend.core.values import Json
from toolmend.fronts.clock import machine_now
from toolmend.fronts.mcp.history import CallHistory
from toolmend.fronts.mcp.messages import Id
from toolmend.review.mender import Mender
from toolmend.store.digest import digest

_CALLS, _CORRECTIONS, _SECONDS = 256, 4, 600


class Judgement(NamedTuple):
    mender: Mender
    review: Review
    mark: int
    """Of the history that it rests on."""


class CallReviewer:
    """It remembers recent corrections, so that a model which stands by a call gets it through.

    A correction counts only for the very same call. A host sends calls in parallel and for several chats,
    so another call with the same doubt may come from a model that has been told nothing.
    """

    def __init__(self, policy: Policy, context: Mapping[str, Any]) -> None:
        self.history = CallHistory()
        self.keeps_history = bool(policy.tools or policy.records or policy.checks)
        self._context = context
        self._told: dict[str, tuple[float, list[Call]]] = {}
        self._telling = threading.Lock()

    def review(self, mender: Mender, request: Json) -> Judgement:
        sent, (messages, mark) = _sent(request), self.history.view()
        told = self._told_of(sent) if self._told else []
        questions = [Message("assistant", call.question) for call in told if call.question]
        if messages or questions:
            # The user may have spoken since any earlier call, so a repeat is no sign of a loop.
            messages += *questions, Message("user")
        for call in told:
            messages += Message("assistant", calls=(sent,)), Message("tool", call.correction or "", answers=sent.id)
        reply, conversation = Message("assistant", calls=(sent,)), Conversation(messages, complete=False)
        return Judgement(mender, mender.review(reply, conversation, now=machine_now(), context=self._context), mark)

    def remember(self, request: Json, call: Call) -> None:
        """The model has been given the correction of `call`."""
        sent = _sent(request)
        with self._telling:
            told = [*self._told_of(sent), call][-_CORRECTIONS:]
            self._told.pop(key := _key(sent), None)
            self._told[key] = time.monotonic(), told
            if len(self._told) > _CALLS:
                del self._told[next(iter(self._told))]

    def admits(self, mender: Mender, request_id: Id, name: str, arguments: Json, mark: int) -> bool:
        """Count a call as running, unless its verdict is out of date."""
        if not self.keeps_history:
            return True
        offer = mender.toolset.by_name.get(name)
        return self.history.begin(request_id, name, arguments, not offer or offer.effect is not Effect.READ, mark)

    def admits_approved(self, mender: Mender, request_id: Id, approval: Approval) -> bool:
        """Check a call again at the user's yes, and count it as running if it passes."""
        (call,) = approval.calls
        while True:
            messages, mark = self.history.view()
            if not mender.still_allows([call], Conversation(messages, complete=False), machine_now(), self._context):
                return False
            if self.admits(mender, request_id, call.name, call.arguments, mark):
                return True

    def _told_of(self, sent: SentCall) -> list[Call]:
        since, told = self._told.get(_key(sent), (0.0, []))
        return told if time.monotonic() - since < _SECONDS else []


def running(review: Review) -> Call | None:
    return review.calls[0] if len(review.calls) == 1 and review.calls[0].verdict is Verdict.RUN else None


def _sent(request: Json) -> SentCall:
    # MCP lets a call leave its arguments out, and never cuts one short.
    arguments: Any = request["params"].get("arguments")
    return SentCall("call", request["params"]["name"], {} if arguments is None else arguments)


def _key(sent: SentCall) -> str:
    return digest([sent.name, sent.arguments])
