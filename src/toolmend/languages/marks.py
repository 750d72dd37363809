"""What opens toolmend's own text in a conversation. It is the same in every language, so that it can be found again."""

NOT_RUN = "[toolmend] "
"""Opens every tool result that toolmend writes itself, so that it is never taken for something a tool said."""

NOTE = "[toolmend note] "
"""Opens a note that stands beside a user's message. It is never the user's words."""
