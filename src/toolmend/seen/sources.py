"""Where a model could have taken a value from."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Literal

from toolmend.core.conversation import Message
from toolmend.core.memo import TextMemo, lazy
from toolmend.core.values import text_of
from toolmend.schema.toolset import Toolset
from toolmend.seen.mentions import LONGEST
from toolmend.text.numbers import readings_in
from toolmend.text.search import find_whole
from toolmend.text.words import fold

if TYPE_CHECKING:
    from toolmend.seen import Seen

Origin = Literal["user", "context", "tool", "system", "assistant", "descriptions"]
_ORIGINS: tuple[Origin, ...] = ("user", "context", "tool", "system", "assistant", "descriptions")

_BUDGET = 64 * 2**20
"""Characters searched for one reply, which keeps the time from growing as values times text."""

_FOLDED = TextMemo(fold, budget=8 * 2**20)
_READINGS = TextMemo(readings_in)


class Sources:
    """The conversation, the application's context and the tools' descriptions. Take it from `seen.derived(Sources)`.

    A call that toolmend sent back is no source for itself, and neither is the correction.
    """

    def __init__(self, seen: "Seen") -> None:
        self._conversation, self._toolset, self._context = seen.conversation, seen.toolset, seen.context
        self._budget = _BUDGET
        self._texts: dict[Origin, str] = {}

    @lazy
    def are_whole(self) -> bool:
        """Whether a value that is not found here was really never given."""
        return self._conversation.turn_start >= 0 and self._conversation.is_in_full_view

    def origin(self, value: str, *, whole: bool = True) -> Origin | None:
        """The most trusted place that has `value`, in any case, and if `whole` not just inside a word or number.

        Once the budget is spent, every value is taken to be the model's from earlier on.
        """
        part = fold(value)
        for origin in _ORIGINS:
            if self._budget <= 0:
                return "assistant"
            text = self.text(origin)
            at = find_whole(part, text) if whole else text.find(part)
            self._budget -= len(text) if at < 0 else at
            if at >= 0:
                return origin
        return None

    def hold(self, value: str) -> bool:
        return self.origin(value) is not None

    def contain(self, part: str) -> bool:
        return self.origin(part, whole=False) is not None

    def text(self, origin: Origin) -> str:
        """All that came from there, folded, and the latest first."""
        if origin not in self._texts:
            self._texts[origin] = "\n".join(map(_FOLDED.__getitem__, self._parts(origin)))
        return self._texts[origin]

    def latest(self, *origins: Origin) -> list[str]:
        """The last few thousand characters from each, as they were written, for what has to be read closely."""
        parts = []
        for origin in origins:
            room = LONGEST
            for part in self._parts(origin):
                parts.append(part if len(part) <= room else f"{part[: room // 2]}\n{part[-(room // 2) :]}")
                if (room := room - len(parts[-1])) <= 1:
                    break
        return parts

    @lazy
    def numbers(self) -> set[float]:
        """Every reading of every number in the latest parts of the conversation and the context."""
        return set().union(*map(_READINGS.__getitem__, self.latest(*_ORIGINS[:-1])))

    def _parts(self, origin: Origin) -> Iterator[str]:
        if origin == "context":
            yield from map(_searchable, self._context.values())
        elif origin == "descriptions":
            yield self._toolset.derived(_descriptions)
        else:
            for message in self._messages:
                if message.role == origin:
                    yield message.text
                    yield from (_searchable(call.arguments) for call in message.calls)

    @lazy
    def _messages(self) -> list[Message]:
        kept: list[Message] = []
        refused: set[str] = set()
        for message in reversed(self._conversation.messages):
            if message.is_correction:
                refused.add(message.answers)
            elif refused and message.calls:
                if ran := tuple(call for call in message.calls if call.id not in refused):
                    kept.append(Message(message.role, message.text, ran))
                refused.clear()
            else:
                kept.append(message)
        return kept


def _searchable(value: object) -> str:
    try:
        return text_of(value)
    except (TypeError, ValueError):
        return str(value)


def _descriptions(toolset: Toolset) -> str:
    return "\n".join(f"{offer.name} {offer.description}" for offer in toolset.offers)
