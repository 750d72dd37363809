"""Responses can keep a history on the server, which then holds what the model sent, not what the application got.

Where the two differ, the difference is kept in the store, and the request that goes on from there makes it up.
It is made of ids, names and our own sentences. The values are on the server already, in the model's own reply.
"""

from collections.abc import Container
from contextlib import suppress

import msgspec

from toolmend.core.approval import Approval, Owner, Standing
from toolmend.core.call import Call, Verdict
from toolmend.core.errors import ToolmendError
from toolmend.core.values import Json, text_of
from toolmend.languages import ENGLISH
from toolmend.turn.records import Block, Outcome, Shelf, Steps
from toolmend.turn.setting import Setting
from toolmend.wire import Reply, Result
from toolmend.wire.codec import decode
from toolmend.wire.reply import string, without
from toolmend.wire.responses import Responses, calls_besides, outputs
from toolmend.wording import approvals as wording

_PREVIOUS = "previous_response_id"
_NO_VALUES = {"arguments": "{}", "input": ""}


class _Difference(msgspec.Struct, frozen=True):
    previous: str | None = None
    """The response that the server has in the place of the one that the application names."""
    items: list[Json] = []
    """What has to be sent before the application's own input."""
    approval: str = ""
    """The one that the user was asked for, and then what it is bound to."""
    anchor: str = ""


class ServerHistory:
    def __init__(self, wire: Responses, shelf: Shelf, body: Json) -> None:
        self._wire, self._shelf = wire, shelf
        conversation = body.get("conversation")
        self._conversation = conversation.get("id") if isinstance(conversation, dict) else conversation
        self._continues = self._conversation or body.get(_PREVIOUS)
        self.is_behind = False
        self.owed = _Difference()
        self.body = body
        """With any difference made up, once `catch_up` has run."""

    def catch_up(self) -> Steps[None]:
        if not self._continues or not (data := (yield Block(lambda: self._shelf.load(_owner(self._continues)).data))):
            return
        self.is_behind, self.owed, own = True, _Difference(*decode(data)), self._wire.history(self.body)
        # The application's own result takes the place of ours, which is straight after its call.
        results = {_answered(item): item for item in own if _answered(item)}
        items = [results.get(_answered(item), item) for item in self.owed.items]
        moved = set(map(id, items))
        self.body = without(self.body, _PREVIOUS) | {"input": items + [item for item in own if id(item) not in moved]}
        if self.owed.previous and not self._conversation:
            self.body[_PREVIOUS] = self.owed.previous

    def remember(
        self, stored: Reply | None, outcome: Outcome | None, shown_id: str | None, setting: Setting
    ) -> Steps[None]:
        """`stored` is the server's last reply, if it was asked. There is no `outcome` if the turn failed."""
        if not (self._conversation or (outcome and self.body.get("store") is not False)):
            return
        if stored:
            difference = self._after_model(stored, outcome, setting)
        elif outcome:
            difference = self._after_answer(outcome.reply, setting)
        else:
            return
        differs = difference.items or (difference.previous != shown_id and not self._conversation)
        if differs or (self._conversation and self.is_behind):
            data = text_of(msgspec.structs.astuple(difference)) if differs else ""
            yield Block(lambda: self._save(_owner(self._conversation or shown_id), data))

    def _after_model(self, stored: Reply, outcome: Outcome | None, setting: Setting) -> _Difference:
        sent = dict.fromkeys(call.id for call in stored.message.calls)
        released = {call.id for call in outcome.reply.message.calls} if outcome else set()
        told = ENGLISH.wording.turn.ASKED if outcome and outcome.question else ENGLISH.wording.turn.SET_ASIDE
        items = _stand_ins(outcome.reply, sent) if outcome else []
        items += outputs(stored, [Result(one, "", told) for one in sent if one not in released])
        if outcome and outcome.approval and wording.shows(outcome.reply.message.text, outcome.approval.question):
            items.append(self._wire.said("assistant", _without_values(outcome.approval, setting)))
            return _Difference(stored.payload.get("id"), items, outcome.approval.id, setting.anchor)
        return _Difference(stored.payload.get("id"), items)

    def _after_answer(self, shown: Reply, setting: Setting) -> _Difference:
        """The server has heard neither the question nor the answer, so released calls are still open there."""
        released = [call.id for call in shown.message.calls]
        closing = {_answered(item): item for item in self.owed.items if _answered(item)}
        # For an application that never got this reply, and so sends no results of its own.
        unknown = [Result(one, "", wording.for_model(Standing.UNKNOWN, setting.language)) for one in released]
        items = [*_stand_ins(shown, closing), *without(closing, *released).values(), *outputs(shown, unknown)]
        said = [] if released else [self._wire.said("assistant", shown.message.text)]
        return _Difference(self.body.get(_PREVIOUS), items + said)

    def _save(self, owner: Owner, data: str) -> None:
        with suppress(ToolmendError):  # Two requests at once to one conversation: the server refuses that itself.
            self._shelf.save(owner, data, self._shelf.load(owner))


def _answered(item: object) -> str:
    """The call whose result `item` is, if any."""
    return string(item.get("call_id")) if isinstance(item, dict) and "output" in item else ""


def _stand_ins(shown: Reply, known: Container[str]) -> list[Json]:
    """For results to pair with, where the server has a call only as text or under another id."""
    return [{key: _NO_VALUES.get(key, value) for key, value in raw.items()} for raw in calls_besides(shown, known)]


def _without_values(approval: Approval, setting: Setting) -> str:
    named = [(Call("", call.name, {}, Verdict.CONFIRM), "") for call in approval.calls]
    return wording.question(wording.summary(named, setting.language), approval.id, setting.language)


def _owner(key: object) -> Owner:
    # Only the account that owns the id can continue from it, and a credential may be renewed in between.
    return Owner(conversation=f"response:{key}")
