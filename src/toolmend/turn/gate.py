"""Which of a streamed reply's text may be shown before the reply has been reviewed."""

from toolmend.reading.holdback import Holdback
from toolmend.schema.toolset import Toolset


class Gate:
    def __init__(self, toolset: Toolset | None) -> None:
        """With no toolset, text is never a call."""
        self._holdback = None if toolset is None else Holdback(toolset)
        self._blank: list[str] | None = []
        self.passed = 0
        """Characters let through."""

    def feed(self, text: str) -> str:
        """The text that may be shown now. Spaces wait for a word, since providers refuse a blank block of text."""
        if self._holdback is not None:
            text = self._holdback.feed(text)
        if self._blank is not None:
            self._blank.append(text)
            if not text.strip():
                return ""
            text, self._blank = "".join(self._blank), None
        self.passed += len(text)
        return text

    def rest(self, text: str) -> str:
        """What remains to be shown of the reviewed `text`, which starts with all that was let through."""
        return text[self.passed :]
