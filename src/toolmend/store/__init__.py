"""Approvals, saved conversations and the audit: in memory, in SQLite or in PostgreSQL.

SQLAlchemy is imported only once a policy names a store or a call needs an approval.
"""

from functools import cached_property
from typing import TYPE_CHECKING

from toolmend.core.policy import Policy, checked_policy
from toolmend.store.audit import Audit
from toolmend.store.conversations import Conversations, Saved
from toolmend.store.errors import ConversationConflict, StoreError

if TYPE_CHECKING:
    from toolmend.store.approvals import Approvals
    from toolmend.store.ledger import Ledger

__all__ = ["ConversationConflict", "Saved", "Store", "StoreError", "default_url", "file_url"]


class Store:
    """Making one connects to nothing. Threads can share it, and it survives a fork."""

    def __init__(self, policy: Policy) -> None:
        self._policy = policy = checked_policy(policy)
        named = self._ledger if policy.store and not self._ledger.database.in_memory else None
        self.audit = Audit(policy.audit, named)
        self.conversations = Conversations(named)

    @cached_property
    def approvals(self) -> "Approvals":
        from toolmend.store.approvals import Approvals

        return Approvals(self._policy.approvals, self._ledger, self.audit)

    def check(self) -> None:
        """Connect now, and create or migrate the store. Raises `StoreError` if it could not keep an approval."""
        if self._policy.store:
            self._ledger.check()

    def flush(self) -> None:
        """Write the audit records that are still waiting."""
        self.audit.flush()

    def close(self) -> None:
        """Leave everything in the database file, as also happens at exit. The next use connects again."""
        self.flush()
        if self._policy.store:
            self._ledger.database.close()

    @cached_property
    def _ledger(self) -> "Ledger":
        from toolmend.store.ledger import Ledger

        return Ledger(self._policy.store, self._policy.audit.retention_days)


def default_url() -> str:
    """The SQLite file in the user's state folder, which the commands use when the policy names no store."""
    from platformdirs import user_state_path

    return file_url(str(user_state_path("toolmend", appauthor=False) / "toolmend.db"))


def file_url(path: str) -> str:
    from sqlalchemy import URL

    return URL.create("sqlite", database=path).render_as_string()
