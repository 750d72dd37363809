"""Responses can keep a history on the server, which then holds what the model sent, not what the application got.

Where the two differ, the difference is kept in the store, and the request that goes on from there makes it up.
"""

from contextlib import suppress

import msgspec

from toolmend.core.approval import Owner
from toolmend.core.errors import ToolmendError
from toolmend.core.values import Json
from toolmend.turn.records import Block, Outcome, Shelf, Steps
from toolmend.turn.setting import Setting
from toolmend.wire import Reply, Result
from toolmend.wire.codec import as_text, decode
from toolmend.wire.reply import without
from toolmend.wire.responses import Responses
from toolmend.wording.turn import SET_ASIDE

_PREVIOUS = "previous_response_id"


class _Difference(msgspec.Struct, frozen=True):
    previous: str | None = None
    """The response that the server has in the place of the one that the application names."""
    items: list[Json] = []
    """What has to be sent before the application's own input."""
    anchor: str = ""
    """What a confirmation among the items is bound to."""


class ServerHistory:
    def __init__(self, wire: Responses, shelf: Shelf, body: Json) -> None:
        self._wire, self._shelf = wire, shelf
        conversation = body.get("conversation")
        self._conversation = conversation.get("id") if isinstance(conversation, dict) else conversation
        self._continues = self._conversation or body.get(_PREVIOUS)
        self._owed: _Difference | None = None
        self.body = body
        """With any difference made up, once `catch_up` has run."""

    @property
    def anchor(self) -> str:
        return self._owed.anchor if self._owed else ""

    @property
    def is_behind(self) -> bool:
        return self._owed is not None

    def catch_up(self) -> Steps[None]:
        if not self._continues or not (data := (yield Block(lambda: self._shelf.load(_owner(self._continues)).data))):
            return
        self._owed = owed = _Difference(*decode(data))
        body = self.body | {"input": [*owed.items, *self._wire.history(self.body)]}
        self.body = (
            body
            if self._conversation
            else without(body, _PREVIOUS) | ({_PREVIOUS: owed.previous} if owed.previous else {})
        )

    def remember(
        self, stored: Reply | None, outcome: Outcome | None, shown_id: str | None, setting: Setting
    ) -> Steps[None]:
        """`stored` is the server's last reply, if it was asked. There is no `outcome` if the turn failed."""
        if not (self._conversation or (outcome and self._may_be_continued())):
            return
        wire, shown = self._wire, outcome.reply if outcome else None
        if stored is None:
            if shown is None:
                return
            invented = [without(item, "id") for item in wire.items(shown)]
            difference = _Difference(self.body.get(_PREVIOUS), [*wire.history(self.body), *invented])
        else:
            released = {call.id for call in shown.message.calls} if shown else set()
            dropped = dict.fromkeys(call.id for call in stored.message.calls if call.id not in released)
            items = wire.catching_up(stored, shown or stored, [Result(one, "", SET_ASIDE.en) for one in dropped])
            if outcome and outcome.question:
                items.append(wire.said("assistant", outcome.question))
            difference = _Difference(
                stored.payload.get("id"), items, setting.anchor if outcome and outcome.approval else ""
            )
        differs = difference.items or (difference.previous != shown_id and not self._conversation)
        if differs or (self._conversation and self._owed):
            data = as_text(msgspec.structs.astuple(difference)) if differs else ""
            yield Block(lambda: self._save(_owner(self._conversation or shown_id), data))

    def _may_be_continued(self) -> bool:
        """An application that sends the model's earlier items back keeps its history itself."""
        items = (item for item in self._wire.history(self.body) if isinstance(item, dict))
        replayed = (item.get("role") == "assistant" or "call_id" in item for item in items)
        return self.body.get("store") is not False and bool(self._continues or not any(replayed))

    def _save(self, owner: Owner, data: str) -> None:
        with suppress(ToolmendError):  # Two requests at once to one conversation: the server refuses that itself.
            self._shelf.save(owner, data, self._shelf.load(owner))


def _owner(key: object) -> Owner:
    # Only the account that owns the id can continue from it, and a credential may be renewed in between.
    return Owner(conversation=f"response:{key}")
