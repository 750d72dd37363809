"""Which of a streamed reply's text may be shown before the reply has been reviewed."""

from collections.abc import Callable

from toolmend.reading.holdback import Holdback
from toolmend.schema.toolset import Toolset
from toolmend.turn.internal_errors import report


class Gate:
    def __init__(self, toolset: Toolset | None) -> None:
        """With no toolset, text is never a call."""
        self._hold: Callable[[str], str] | None = None if toolset is None else Holdback(toolset).feed
        self._blank: list[str] | None = []
        self._shown: list[str] = []
        self.passed = 0
        """Characters let through."""

    def feed(self, text: str) -> str:
        """The text that may be shown now. Spaces wait for a word, since providers refuse a blank block of text."""
        if self._hold is not None:
            try:
                text = self._hold(text)
            except Exception as error:
                report("watching a stream for calls", error)
                self._hold, text = lambda _: "", ""  # The rest waits for the review.
        if self._blank is not None:
            self._blank.append(text)
            if not text.strip():
                return ""
            text, self._blank = "".join(self._blank), None
        self._shown.append(text)
        self.passed += len(text)
        return text

    @property
    def shown(self) -> str:
        return "".join(self._shown)

    def rest(self, text: str) -> str:
        """What remains to be shown of the reviewed `text`. A question in it must not lose its start."""
        shown = self.shown
        if text.startswith(shown):
            return text[len(shown) :]
        # A provider can take back a reply that it has begun, or end with a trimmed copy of it.
        _, found, after = text.partition(shown.strip())
        return after if found else f"\n\n{text}" * bool(text)
