"""The text that a streamed run shows. The texts of different replies are set apart by a blank line."""

from toolmend.turn.gate import Gate
from toolmend.turn.records import Steps


class Screen:
    def __init__(self, is_on: bool) -> None:
        self.is_on = is_on
        self._gate = Gate(None)
        self._gap = self._next_gap = ""

    def begin(self, gate: Gate | None = None) -> None:
        """A new reply, whose text is shown as far as `gate` lets it through."""
        self._gate, self._gap = gate or Gate(None), self._next_gap

    def feed(self, text: str) -> Steps[None]:
        return self._show(self._gate.feed(text) if text else "")

    def end(self, text: str) -> Steps[None]:
        """Show what remains of the reply's reviewed `text`."""
        if self.is_on:
            yield from self._show(self._gate.rest(text))
            self.begin()

    def _show(self, text: str) -> Steps[None]:
        if text:
            gap, self._gap, self._next_gap = self._gap, "", "\n\n"
            yield gap + text
