"""The text of a streamed run that may be shown. The texts of different replies are set apart by a blank line."""

from toolmend.turn.gate import Gate


class Display:
    def __init__(self) -> None:
        self._gate = Gate(None)
        self._gap = self._next_gap = ""

    def begin(self, gate: Gate | None = None) -> None:
        """A new reply, whose text is shown as far as `gate` lets it through."""
        self._gate, self._gap = gate or Gate(None), self._next_gap

    def feed(self, text: str) -> str:
        return self._shown(self._gate.feed(text)) if text else ""

    def end(self, text: str) -> str:
        """What remains to be shown of the reply's reviewed `text`."""
        rest = self._shown(self._gate.rest(text))
        self.begin()
        return rest

    def _shown(self, text: str) -> str:
        if text:
            text, self._gap, self._next_gap = self._gap + text, "", "\n\n"
        return text
