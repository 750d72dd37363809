"""Where a model could have taken a value from."""

from collections.abc import Iterator, Set
from typing import TYPE_CHECKING, Literal

from toolmend.core.conversation import Message
from toolmend.core.memo import TextMemo, lazy
from toolmend.core.patterns import LazyPattern
from toolmend.core.values import text_of
from toolmend.languages import ENGLISH, Language, language_of, patterns
from toolmend.schema.toolset import Toolset
from toolmend.seen.mentions import LONGEST
from toolmend.text.numbers import figures_in, readings_in
from toolmend.text.search import find_whole
from toolmend.text.words import bare, fold, lowered

if TYPE_CHECKING:
    from toolmend.seen import Seen

Origin = Literal["user", "context", "tool", "system", "assistant", "descriptions"]
_ORIGINS: tuple[Origin, ...] = ("user", "context", "tool", "system", "assistant", "descriptions")

LONGEST_VALUE = 200
"""Longer text is prose or code, and is not looked for."""

_BUDGET = 64 * 2**20
"""Characters searched for one reply, which keeps the time from growing as values times text."""

_GIVEN = 100_000

_TOKEN = LazyPattern(r"(?a)\w+(?:[@.-]\w+)*")
_INVITATION = LazyPattern(patterns(lambda one: one.placeholders.INVITATION))
_UNREAD = LazyPattern(rf"(?![a-z]|{patterns(lambda one: one.script.WORD)})[^\W\d_]")
_FOLDED = TextMemo(fold, budget=8 * 2**20)
_TOKENS = TextMemo(lambda text: frozenset(_TOKEN.findall(text)))
_FIGURES = TextMemo(figures_in)


class Sources:
    """The conversation, the application's context and the tools' descriptions.

    A call that toolmend sent back is no source for itself, and neither is the correction.
    """

    def __init__(self, seen: "Seen") -> None:
        self._conversation, self._toolset, self._context = seen.conversation, seen.toolset, seen.context
        self._budget = _BUDGET
        self._texts: dict[Origin, str] = {}
        self._latest: dict[tuple[Origin, int], list[str]] = {}

    @lazy
    def are_whole(self) -> bool:
        """Whether a value that is not found here was really never given."""
        return self._conversation.turn_start >= 0 and self._conversation.is_in_full_view

    @lazy
    def are_binding(self) -> bool:
        """Whether values must have a source: all of them are in sight, and the user did not ask for made-up ones."""
        return self.are_whole and not _INVITATION.search(self.request)

    @lazy
    def have_new_results(self) -> bool:
        """Whether tools have answered since the user spoke. The model's steps then no longer mirror the request."""
        return any(message.is_result for message in self._conversation.turn)

    @lazy
    def request(self) -> str:
        """The user's latest message, folded."""
        return _FOLDED[_ends(self._conversation.request, LONGEST)]

    @lazy
    def request_as_written(self) -> str:
        """The same in lower case. Folding would make one figure of those on either side of a full-width comma."""
        return lowered(_ends(self._conversation.request, LONGEST))

    @lazy
    def dialogue(self) -> str:
        """What the user and the model have said lately, folded."""
        return fold("\n".join(self.latest("user", "assistant")))

    @lazy
    def bare_dialogue(self) -> str:
        return bare(self.dialogue)

    @lazy
    def language(self) -> Language | None:
        """That of the user, or None if its words and numerals cannot be read here, so that absence proves nothing."""
        text = fold(" ".join(self.latest("user")))
        language = language_of(text)
        if not text.isascii() and len(_UNREAD.findall(text)) * 10 > len(text):
            return None
        if language is not ENGLISH:
            return language
        # Many languages share its letters. Terse English lacks the usual words, so the tools' own count too.
        return None if self._toolset.derived(_english).isdisjoint(language.word.findall(self.dialogue)) else language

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

    def have_verbatim(self, value: str) -> bool:
        """Whether a message or the context has `value` exactly as it is written."""
        return any(value in part for origin in _ORIGINS for part in self.parts(origin))

    def text(self, origin: Origin) -> str:
        """All that came from there, folded, and the latest first."""
        if origin not in self._texts:
            self._texts[origin] = "\n".join(map(_FOLDED.__getitem__, self.parts(origin)))
        return self._texts[origin]

    def latest(self, *origins: Origin, room: int = LONGEST) -> list[str]:
        """The last `room` characters from each, as they were written, for what has to be read closely."""
        for origin in origins:
            if (origin, room) not in self._latest:
                self._latest[origin, room] = list(_within(self.parts(origin), room))
        return [part for origin in origins for part in self._latest[origin, room]]

    @lazy
    def numbers(self) -> set[float]:
        """Every reading of every number in the latest parts of the conversation and the context."""
        return self.numbers_from(*_ORIGINS[:-1])

    @lazy
    def tokens(self) -> frozenset[str]:
        """The words, codes and addresses, as they were written, in the latest of what the model was given."""
        return frozenset().union(*map(_TOKENS.__getitem__, self.given))

    @lazy
    def given(self) -> list[str]:
        """The latest texts that the model did not write itself."""
        return self.latest("user", "tool", "system", "context", room=_GIVEN)

    def have_number(self, number: float, *origins: Origin) -> bool:
        """Whether it is among `numbers`, or those from `origins`. Results come first, since prose is slow to read."""
        origins = origins or ("tool", "context", "user", "assistant", "system")
        return any(number in some for some in self._numbers_by_text(*origins))

    def numbers_from(self, *origins: Origin) -> set[float]:
        return set().union(*self._numbers_by_text(*origins))

    def _numbers_by_text(self, *origins: Origin) -> Iterator[Set[float]]:
        for origin in origins:
            yield from map(_FIGURES.__getitem__ if origin == "tool" else readings_in, self.latest(origin))

    def parts(self, origin: Origin) -> Iterator[str]:
        """The texts from there as they were written, the latest first."""
        if origin == "context":
            yield from map(_searchable, self._context.values())
        elif origin == "descriptions":
            yield self._toolset.derived(_descriptions)
        else:
            for message in self._messages(origin):
                yield message.text
                for call in message.calls:
                    yield _searchable(call.arguments)

    def _messages(self, role: str) -> list[Message]:
        messages = reversed(self._conversation.messages)
        if role != "assistant":
            return [one for one in messages if one.role == role and not one.is_correction]
        kept: list[Message] = []
        refused: set[str] = set()
        for message in messages:
            if message.is_correction:
                refused.add(message.answers)
            elif refused and message.calls:
                if ran := tuple(call for call in message.calls if call.id not in refused):
                    kept.append(Message(message.role, message.text, ran))
                refused.clear()
            elif message.role == role:
                kept.append(message)
        return kept


def _within(texts: Iterator[str], room: int) -> Iterator[str]:
    for text in texts:
        yield (part := _ends(text, room))
        if (room := room - len(part)) <= 1:
            break


def _ends(text: str, room: int) -> str:
    return text if len(text) <= room else f"{text[: room // 2]}\n{text[-(room // 2) :]}"


def _english(toolset: Toolset) -> set[str]:
    described = {word for word in ENGLISH.word.findall(toolset.derived(_descriptions).lower()) if len(word) > 3}
    return described.union(ENGLISH.parameters.NUMBERED, ENGLISH.grammar.STOP_WORDS - ENGLISH.grammar.SHARED)


def _searchable(value: object) -> str:
    try:
        return text_of(value)
    except (TypeError, ValueError):
        return str(value)


def _descriptions(toolset: Toolset) -> str:
    return "\n".join(f"{offer.name} {offer.description}" for offer in toolset.offers)
