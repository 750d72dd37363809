"""One conversation, in the provider's own form, between the store and a run.

Until it grows too long, messages are only appended, so that prompt caches and signed reasoning stay valid.
It is stored as a line of JSON, then a line for each stretch of messages that was set aside, which no run decodes.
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
from toolmend.fronts.agent.window import halved
from toolmend.languages import Language
from toolmend.reading.messages import read_messages
from toolmend.store import ConversationConflict, Saved, Store
from toolmend.turn import Block
from toolmend.turn.digits import as_written
from toolmend.turn.records import Steps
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


class Memory:
    def __init__(self, store: Store, owner: Owner, wire: Wire, policy: Policy) -> None:
        self._store, self.owner, self.wire, self._policy = store, owner, wire, policy
        self._saved = Saved()
        self._aside = ""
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
        return [item for line in filter(None, self._aside.split("\n")) for item in decode(line)] + self.history

    def load(self) -> Steps[None]:
        yield from self._do(self._load)
        self.messages = read_messages(self.history)

    def add(self, items: Sequence[Json]) -> None:
        self.messages += map(as_written, read_messages(items))
        self.history += items
        self._added += items

    def awaited(self) -> Steps[Approval | None]:
        if not self.waiting.approval:
            return None
        approval: Approval | None = yield Block(
            lambda: self._store.approvals.pending(self.waiting.approval, self.owner)
        )
        return approval

    def shorten(self) -> bool:
        """Set the older half of the turns aside, unless there is only one."""
        if halves := halved(self.history, self.wire, self.language.wording.agent.SHORTENED):
            self._aside += f"\n{_as_text(halves[0])}"
            self.history, self.messages = halves[1], read_messages(halves[1])
        return bool(halves)

    def save(self, results: Sequence[Json] = (), finished: str = "") -> Steps[None]:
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

    def forget(self) -> Steps[None]:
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
        self._saved = self._store.conversations.load(self.owner)
        if self._saved.data:
            line, _, self._aside = self._saved.data.partition("\n")
            state = decode(line)
            if state["form"] != self.wire.form:
                raise DefinitionError(f"this conversation is in the {state['form']} format, not {self.wire.form}")
            self.history, self.waiting = state["history"], msgspec.convert(state["waiting"], Waiting)
        return bool(self._saved.data)

    def _save(self) -> None:
        state = _as_text(
            {"form": self.wire.form, "history": self.history, "waiting": msgspec.to_builtins(self.waiting)}
        )
        data = f"{state}\n{self._aside.lstrip()}" if self._aside else state
        self._saved = self._store.conversations.save(self.owner, data, self._saved)

    def _do(self, work: Callable[[], Any], *, blocks: bool = False) -> Steps[None]:
        if blocks or self._policy.store:
            yield Block(work)
        else:
            work()


def _as_text(value: Any) -> str:
    return encode(value).decode()
