"""What can go wrong with a store."""

from toolmend.core.errors import ToolmendError


class StoreError(ToolmendError):
    """The store cannot be used now. The message holds neither a password nor a stored value."""


class ConversationConflict(ToolmendError):
    """Another writer has saved this conversation since it was loaded."""
