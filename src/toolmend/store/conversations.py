"""An Agent's conversations. A save succeeds only on top of the version that its writer loaded.

The process keeps its own copy of the latest ones. With no store that is all there is; with a store that is down,
it is what a conversation goes on from.
"""

import logging
import secrets
import threading
import time
from collections import OrderedDict
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from msgspec import Struct

from toolmend.core.approval import Owner
from toolmend.store.digest import digest
from toolmend.store.errors import ConversationConflict, StoreError
from toolmend.store.forks import reset_in_child

if TYPE_CHECKING:
    from toolmend.store.ledger import Ledger, Transaction

MEMORY_TEXT = 64 * 2**20
"""Characters of conversations that the process keeps. Past that, the ones that were saved longest ago go."""

_ENTRY_COST = 1024
_REST = 10
"""Seconds for which a store that failed slowly is left alone."""
_DOWN: Any = object()
_log = logging.getLogger("toolmend")


class Saved(Struct, frozen=True):
    data: str = ""
    version: str = ""
    stored: str = ""
    """The latest version that reached the store."""


class Conversations:
    def __init__(self, ledger: "Ledger | None") -> None:
        self._ledger = ledger
        self._own: OrderedDict[Owner, Saved] = OrderedDict()
        self._size = 0
        self._resting_until = 0.0
        self._new_lock()
        reset_in_child(self._new_lock)

    def load(self, owner: Owner) -> Saved:
        own = self._own.get(owner, Saved())

        def newer(transaction: "Transaction") -> Saved | None:
            if transaction.conversation_version(digest(owner)) == own.stored:
                return None
            version, body = transaction.conversation(digest(owner))
            return Saved(body.decode(errors="surrogatepass"), version, version)

        if (loaded := self._try(newer, write=False)) in (None, _DOWN):
            return own
        with self._lock:
            self._keep(owner, loaded)
        return loaded  # type: ignore[no-any-return]

    def save(self, owner: Owner, data: str, after: Saved) -> Saved:
        """Raises `ConversationConflict` if another writer has saved since `after`.

        Where `data` begins with what the store has, only the rest is written.
        """
        version = secrets.token_hex(8)

        def write(transaction: "Transaction") -> bool:
            start = len(after.data) if after.version == after.stored and data.startswith(after.data) else 0
            key, body = digest(owner), data[start:].encode(errors="surrogatepass")
            if start and transaction.extend_conversation(key, start, body, version, after.stored):
                return True
            # Retention may have removed it meanwhile. If another writer has been there, this fails too.
            return transaction.save_conversation(key, data.encode(errors="surrogatepass"), version, after.stored)

        written = self._try(write)
        saved = Saved(data, version, after.stored if written is _DOWN else version)
        with self._lock:
            if not written or (written is _DOWN and self._own.get(owner, after).version != after.version):
                raise ConversationConflict("another run has changed this conversation; send the message again")
            self._keep(owner, saved)
        return saved

    def forget(self, owner: Owner) -> None:
        """Raises `StoreError` if the store is down, since the conversation is then still there."""
        if self._ledger:
            with self._ledger.transaction() as transaction:
                transaction.forget_conversation(digest(owner))
        with self._lock:
            self._drop(owner)

    def _try(self, action: Callable[["Transaction"], Any], *, write: bool = True) -> Any:
        if self._ledger is None or time.monotonic() < self._resting_until:
            return _DOWN
        started = time.monotonic()
        try:
            with self._ledger.transaction(write=write) as transaction:
                return action(transaction)
        except StoreError as error:
            # A store that takes seconds to fail must not cost every message those seconds.
            self._resting_until = time.monotonic() + _REST * (time.monotonic() - started > 1)
            _log.error("a conversation goes on from this process's own copy: %s", error)
            return _DOWN

    def _keep(self, owner: Owner, saved: Saved) -> None:
        self._drop(owner)
        while self._own and self._size + len(saved.data) > MEMORY_TEXT:
            self._drop(next(iter(self._own)))
        self._own[owner] = saved
        self._size += _size_of(owner, saved)

    def _drop(self, owner: Owner) -> None:
        if dropped := self._own.pop(owner, None):
            self._size -= _size_of(owner, dropped)

    def _new_lock(self) -> None:
        self._lock = threading.Lock()


def _size_of(owner: Owner, saved: Saved) -> int:
    return len(owner.principal) + len(owner.conversation) + len(saved.data) + _ENTRY_COST
