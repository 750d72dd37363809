"""One conversation, in the provider's own form, between the store and a run.

Messages are only ever appended, so that prompt caches and signed reasoning stay valid.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

import msgspec

from toolmend.core.approval import Owner
from toolmend.core.conversation import Conversation, Message
from toolmend.core.errors import DefinitionError
from toolmend.core.language import Language
from toolmend.core.policy import Policy
from toolmend.core.values import Json
from toolmend.reading.messages import read_messages
from toolmend.store import ConversationConflict, Saved, Store
from toolmend.turn import Block
from toolmend.turn.records import Steps
from toolmend.wire import Wire
from toolmend.wire.codec import as_text, decode

_MERGE_ATTEMPTS = 8


class Waiting(msgspec.Struct, frozen=True):
    """What a paused conversation waits for: the results of `calls` if there are any, else an answer to `approval`."""

    calls: list[tuple[str, str]] = []
    """The id of each, and its name on the wire."""
    approval: str = ""


class Memory:
    def __init__(self, store: Store, owner: Owner, wire: Wire, policy: Policy) -> None:
        self._store, self._owner, self.wire, self._policy = store, owner, wire, policy
        self._saved = Saved()
        self._loaded = 0
        self.history: list[Json] = []
        self.messages: list[Message] = []
        """The history as the checks read it."""
        self.waiting = Waiting()

    @property
    def language(self) -> Language:
        return self._policy.language or Conversation(self.messages).language

    def load(self) -> Steps[None]:
        yield from self._do(self._load)
        self.messages, self._loaded = read_messages(self.history), len(self.history)

    def add(self, items: Sequence[Json]) -> None:
        self.messages += read_messages(items)
        self.history += items

    def finish(self, approval_id: str) -> Steps[None]:
        """The approval keeps what this run has added, in case the process dies before it is saved."""
        added = as_text(self.history[self._loaded :])
        yield Block(lambda: self._store.approvals.finish(approval_id, self._owner, added))

    def save(self, results: Sequence[Json] = ()) -> Steps[None]:
        yield from self._do(lambda: self.save_now(results))

    def save_now(self, results: Sequence[Json] = ()) -> None:
        """`results` are of calls that have acted. They are kept even if another run has taken the conversation."""
        try:
            self._save()
        except ConversationConflict:
            for _ in range(_MERGE_ATTEMPTS if results else 0):
                with suppress(ConversationConflict):
                    self._load()
                    self.history += results
                    self._save()
                    break
            raise

    def _load(self) -> None:
        self._saved = self._store.conversations.load(self._owner)
        if self._saved.data:
            state = decode(self._saved.data)
            if state["form"] != self.wire.form:
                raise DefinitionError(f"this conversation is in the {state['form']} format, not {self.wire.form}")
            self.history, self.waiting = state["history"], msgspec.convert(state["waiting"], Waiting)

    def _save(self) -> None:
        state = {"form": self.wire.form, "history": self.history, "waiting": msgspec.to_builtins(self.waiting)}
        self._saved = self._store.conversations.save(self._owner, as_text(state), self._saved)

    def _do(self, work: Callable[[], Any]) -> Steps[None]:
        if self._policy.store:
            yield Block(work)
        else:
            work()
