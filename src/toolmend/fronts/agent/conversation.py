"""One conversation, in the provider's own form, between the store and a run.

Until it grows too long, messages are only appended, so that prompt caches and signed reasoning stay valid.
It is stored as lines of JSON, and a save only adds lines:

    {"form", "history", "waiting"}    what the model is shown from here on; a run reads nothing before the last one
    {"added", "waiting"}              more messages
    [...]                             messages that were set aside
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

import msgspec

from toolmend.core.approval import Approval, Owner
from toolmend.core.conversation import Conversation, Message
from toolmend.core.errors import DefinitionError
from toolmend.core.policy import Naming, Policy
from toolmend.core.values import Json
from toolmend.fronts.agent.effects import RunSteps
from toolmend.languages import Language
from toolmend.reading.messages import read_messages
from toolmend.store import ConversationConflict, Saved, Store
from toolmend.turn import Block
from toolmend.turn.digits import as_written
from toolmend.wire import Wire
from toolmend.wire.codec import decode, encode

_ATTEMPTS = 8


class Waiting(msgspec.Struct, frozen=True, omit_defaults=True):
    """What a paused conversation waits for: the results of `calls` if there are any, else an answer to `approval`."""

    calls: list[tuple[str, str]] = []
    """The id of each, and its name on the wire."""
    approval: str = ""
    invoke: bool = True
    only: list[str] | None = None
    naming: Naming | None = None

    @property
    def options(self) -> Any:
        """How the paused request was restricted. That holds for the rest of it."""
        restrictions = {"invoke": self.invoke and None, "only": self.only, "naming": self.naming}
        return {name: value for name, value in restrictions.items() if value is not None}


class SavedConversation:
    def __init__(self, store: Store, owner: Owner, wire: Wire, policy: Policy) -> None:
        self._store, self.owner, self.wire, self._policy = store, owner, wire, policy
        self._stored = Saved()
        self._unsaved: list[Json | list[Json]] = []
        """Lines for the next save."""
        self._covered = 0
        """How many messages of `history` the stored and unsaved lines hold."""
        self._added: list[Json] = []
        self.history: list[Json] = []
        """What the model is shown."""
        self.messages: list[Message] = []
        """The history as the checks read it."""
        self.waiting = Waiting()

    @property
    def language(self) -> Language:
        return Conversation(self.messages).language_under(self._policy)

    @property
    def whole(self) -> list[Json]:
        aside = (line for line in self._stored.data.split("\n") if line.startswith("["))
        return [item for line in aside for item in decode(line)] + self.history

    def load(self) -> RunSteps[None]:
        yield from self._do(self._load)
        self.messages = read_messages(self.history)

    def add(self, items: Sequence[Json]) -> None:
        self.messages += map(as_written, read_messages(items))
        self.history += items
        self._added += items

    def awaited(self) -> RunSteps[Approval | None]:
        if not self.waiting.approval:
            return None
        approval: Approval | None = yield Block(
            lambda: self._store.approvals.pending(self.waiting.approval, self.owner)
        )
        return approval

    def shorten(self) -> bool:
        """Set the older half of the turns aside, unless there is only one. Half at once spares prompt caches."""
        roles = [next((message.role for message in read_messages([item])), "") for item in self.history]
        if len(starts := [at for at, role in enumerate(roles) if role == "user"]) < 2:
            return False
        cut, wire = starts[len(starts) // 2], self.wire
        older = list(zip(self.history[:cut], roles, strict=False))
        first = wire.with_note(self.history[cut], self.language.wording.agent.SHORTENED)
        kept = wire.after_cut([*(item for item, role in older if role == "system"), first, *self.history[cut + 1 :]])
        aside = [item for item, role in older if role != "system"]
        self._unsaved += aside, {"form": wire.form, "history": [*kept], "waiting": {}}
        self.history, self.messages, self._covered = kept, read_messages(kept), len(kept)
        return True

    def save(self, results: Sequence[Json] = (), finished: str = "") -> RunSteps[None]:
        return self._do(lambda: self.save_now(results, finished), blocks=bool(finished))

    def save_now(self, results: Sequence[Json] = (), finished: str = "") -> None:
        """
        Args:
            results: Of calls that have acted. They are kept even if another run has taken the conversation.
            finished: An approval whose calls have ended. It keeps what this run added, in case the process dies now.
        """
        if finished:
            self._store.approvals.finish(finished, self.owner, _as_text(self._added))
        try:
            self._save()
        except ConversationConflict:
            for _ in range(_ATTEMPTS if results else 0):
                with suppress(ConversationConflict):
                    if self._load():
                        self.history += results
                        self._save()
                    elif finished:  # The conversation was deleted, and stays so.
                        self._store.approvals.forget(self.owner)
                    break
            raise

    def forget(self) -> RunSteps[None]:
        conversations = self._store.conversations
        for _ in range(_ATTEMPTS):
            yield Block(lambda: conversations.forget(self.owner))
            # The empty version keeps a run that is still going from saving it all back.
            with suppress(ConversationConflict):
                yield Block(lambda: conversations.save(self.owner, "", Saved()))
                yield Block(lambda: self._store.approvals.forget(self.owner))
                return
        raise ConversationConflict("other runs keep changing this conversation")

    def _load(self) -> bool:
        self._stored, self._unsaved = self._store.conversations.load(self.owner), []
        if not (data := self._stored.data):
            return False
        lines = data[data.rfind('\n{"form"') + 1 :].split("\n")
        states = [decode(line) for line in lines if line.startswith("{")]
        if (form := states[0]["form"]) != self.wire.form:
            raise DefinitionError(f"this conversation is in the {form} format, not {self.wire.form}")
        self.history = states[0]["history"] + [item for state in states[1:] for item in state["added"]]
        self.waiting, self._covered = msgspec.convert(states[-1]["waiting"], Waiting), len(self.history)
        return True

    def _save(self) -> None:
        earlier, added = self._stored.data, self.history[self._covered :]
        latest: Json = {"added": added} if earlier or self._unsaved else {"form": self.wire.form, "history": added}
        lines = map(_as_text, [*self._unsaved, latest | {"waiting": msgspec.to_builtins(self.waiting)}])
        data = "\n".join(filter(None, [earlier, *lines]))
        self._stored = self._store.conversations.save(self.owner, data, self._stored)
        self._unsaved, self._covered = [], len(self.history)

    def _do(self, work: Callable[[], Any], *, blocks: bool = False) -> RunSteps[None]:
        if blocks or self._policy.store:
            yield Block(work)
        else:
            work()


def _as_text(value: Any) -> str:
    return encode(value).decode()
