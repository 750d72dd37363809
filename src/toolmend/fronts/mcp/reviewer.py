"""Verdicts on MCP calls. No conversation is in sight, so the checks that need one abstain."""

import time
from typing import Any

from toolmend.core.call import Call, Review, SentCall, Verdict
from toolmend.core.conversation import Conversation, Message
from toolmend.core.values import Json
from toolmend.fronts.clock import machine_now
from toolmend.review.mender import Mender
from toolmend.store.digest import digest

_CALLS, _CORRECTIONS, _SECONDS = 256, 4, 600
_UNSEEN = Conversation(complete=False)


class Reviewer:
    """It remembers recent corrections, so that a model which stands by a call gets it through.

    A correction counts only for the very same call. A host sends calls in parallel and for several chats,
    so another call with the same doubt may come from a model that has been told nothing.
    """

    def __init__(self) -> None:
        self._told: dict[str, tuple[float, list[str]]] = {}
        self._latest: tuple[Mender, Json, Review] | None = None

    def first_look(self, mender: Mender, request: Json) -> Review:
        review = _review(mender, _sent(request), _UNSEEN)
        self._latest = (mender, request, review) if running(review) else None
        return review

    def review(self, mender: Mender, request: Json) -> Review:
        # A new listing mostly shows the same tools, and no correction bears on a call that may run without one.
        if (latest := self._latest) and latest[0] is mender and latest[1] is request:
            return latest[2]
        sent = _sent(request)
        key = digest([sent.name, sent.arguments])
        since, told = self._told.get(key, (0.0, []))
        if time.monotonic() - since > _SECONDS:
            told = []
        pairs = ((Message("assistant", calls=(sent,)), Message("tool", text, answers=sent.id)) for text in told)
        review = _review(mender, sent, Conversation([message for pair in pairs for message in pair], complete=False))
        if corrections := [call.correction for call in review.calls if call.correction]:
            self._told.pop(key, None)
            self._told[key] = time.monotonic(), [*told, *corrections][-_CORRECTIONS:]
            if len(self._told) > _CALLS:
                del self._told[next(iter(self._told))]
        return review


def running(review: Review) -> Call | None:
    return review.calls[0] if len(review.calls) == 1 and review.calls[0].verdict is Verdict.RUN else None


def _sent(request: Json) -> SentCall:
    # MCP lets a call leave its arguments out, and never cuts one short.
    arguments: Any = request["params"].get("arguments")
    return SentCall("call", request["params"]["name"], {} if arguments is None else arguments)


def _review(mender: Mender, sent: SentCall, conversation: Conversation) -> Review:
    return mender.review(Message("assistant", calls=(sent,)), conversation, now=machine_now())
