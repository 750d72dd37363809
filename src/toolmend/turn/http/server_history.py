"""An API such as Responses can keep a history on its server, which then holds what the model sent.

Where the application got something else, the difference is stored, and the request that goes on from there makes it up.
It is made of ids, names and our own sentences. The values are on the server already, in the model's own reply.
"""

import msgspec

from toolmend.core.approval import Owner, Standing
from toolmend.core.conversation import Conversation
from toolmend.core.values import Json, text_of
from toolmend.languages import ENGLISH
from toolmend.turn.effects import Block
from toolmend.turn.http.effects import HttpSteps
from toolmend.turn.http.kept_calls import keep_calls, load_calls, overwrite, worth_keeping
from toolmend.turn.inputs import TurnInputs
from toolmend.turn.outcome import Outcome
from toolmend.turn.storage import ConversationStore
from toolmend.wire import Reply, Result, Wire
from toolmend.wire.codec import decode
from toolmend.wire.reply import string, without
from toolmend.wire.requests import OnServer
from toolmend.wording import approvals as wording


class _Difference(msgspec.Struct, frozen=True):
    previous: str | None = None
    """The response that the server has in the place of the one that the application names."""
    items: list[Json] = []
    """What has to be sent before the application's own input."""
    approval: str = ""
    """The one that the user was asked for, and then what it is bound to."""
    anchor: str = ""


class ServerHistory:
    def __init__(
        self, wire: Wire, store: ConversationStore, body: Json, server: OnServer, *, keeps_calls: bool
    ) -> None:
        """With `keeps_calls`, the calls and results that pass are kept too, for the rules of later requests."""
        self._wire, self._store, self._own, self._keeps_calls = wire, store, wire.history(body), keeps_calls
        self._conversation, self._continues = server.conversation, server.conversation or server.previous
        self._previous, self._keeps_reply = server.previous, server.keeps_reply
        self._is_behind = False
        self._earlier: list[Json] = []
        self.owed = _Difference()
        self.body = body
        """With any difference made up, once `catch_up` has run."""

    @property
    def is_needed(self) -> bool:
        """Whether even a request without tools has to be followed to its reply."""
        return self._is_behind or bool(self._earlier)

    def catch_up(self) -> HttpSteps[None]:
        if not self._continues:
            return
        if self._keeps_calls:
            self._earlier = yield Block(lambda: load_calls(self._store, self._continues))
        if not (data := (yield Block(lambda: self._store.load(_owner(self._continues)).data))):
            return
        self._is_behind, self.owed, own = True, _Difference(*decode(data)), self._own
        # The application's own result takes the place of ours, which is straight after its call.
        results = {self._answered(item): item for item in own if self._answered(item)}
        items = [results.get(self._answered(item), item) for item in self.owed.items]
        moved = set(map(id, items))
        items += [item for item in own if id(item) not in moved]
        self._previous = None if self._conversation else self.owed.previous
        self.body = self._wire.with_previous(self.body, self._previous) | {self._wire.history_key: items}

    def conversation(self) -> Conversation | None:
        """The request's, after the calls and results that were kept, if there are any."""
        if not self._earlier:
            return None
        # A stand-in has none of the arguments of the kept call with its id.
        wire, stand_ins = self._wire, self._wire.shape.functions(self.owed.items)
        own = [item for item in wire.history(self.body) if item not in stand_ins]
        return Conversation(wire.conversation(self.body | {wire.history_key: self._earlier + own}).messages, False)

    def remember(
        self, stored: Reply | None, outcome: Outcome | None, shown_id: str | None, inputs: TurnInputs
    ) -> HttpSteps[None]:
        """`stored` is the server's last reply, if it was asked. There is no `outcome` if the turn failed."""
        if not (self._conversation or (outcome and self._keeps_reply)):
            return
        if self._keeps_calls and (key := self._conversation or shown_id):
            # An application that sends its whole history each time would have it all kept each time.
            passed = worth_keeping(self._own if self._continues else (), outcome, inputs)
            yield Block(lambda: keep_calls(self._store, key, self._continues, passed, inputs.caller.request))
        if stored:
            difference = self._after_model(stored, outcome, inputs)
        elif outcome:
            difference = self._after_answer(outcome.reply, inputs)
        else:
            return
        differs = difference.items or (difference.previous != shown_id and not self._conversation)
        if differs or (self._conversation and self._is_behind):
            data = text_of(msgspec.structs.astuple(difference)) if differs else ""
            yield Block(lambda: overwrite(self._store, _owner(self._conversation or shown_id), data))

    def _after_model(self, stored: Reply, outcome: Outcome | None, inputs: TurnInputs) -> _Difference:
        sent = dict.fromkeys(call.id for call in stored.message.calls)
        released = {call.id for call in outcome.reply.message.calls} if outcome else set()
        told = ENGLISH.wording.turn.ASKED if outcome and outcome.question else ENGLISH.wording.turn.SET_ASIDE
        items = self._wire.stand_ins(outcome.reply, sent) if outcome else []
        items += self._wire.results_for(stored, [Result(one, "", told) for one in sent if one not in released])
        if outcome and outcome.approval and wording.shows(outcome.reply.message.text, outcome.approval.question):
            question = wording.question_without_values(outcome.approval, inputs.language)
            items.append(self._wire.said("assistant", question))
            return _Difference(stored.payload.get("id"), items, outcome.approval.id, inputs.anchor)
        return _Difference(stored.payload.get("id"), items)

    def _after_answer(self, shown: Reply, inputs: TurnInputs) -> _Difference:
        """The server has heard neither the question nor the answer, so released calls are still open there."""
        released = [call.id for call in shown.message.calls]
        closing = {self._answered(item): item for item in self.owed.items if self._answered(item)}
        # For an application that never got this reply, and so sends no results of its own.
        unknown = [Result(one, "", wording.for_model(Standing.UNKNOWN, inputs.language)) for one in released]
        items = [*self._wire.stand_ins(shown, closing), *without(closing, *released).values()]
        items += self._wire.results_for(shown, unknown)
        said = [] if released else [self._wire.said("assistant", shown.message.text)]
        return _Difference(self._previous, items + said)

    def _answered(self, item: object) -> str:
        """The call whose result `item` is, if any."""
        shape = self._wire.shape
        return string(item.get(shape.result_id)) if isinstance(item, dict) and shape.results([item]) else ""


def _owner(key: object) -> Owner:
    # Only the account that owns the id can continue from it, and a credential may be renewed in between.
    return Owner(conversation=f"response:{key}")
