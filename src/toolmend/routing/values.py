"""A value in a request, whatever tool it is for, and a quick test for the requests that have none."""

from collections import defaultdict
from typing import Any, Literal

from msgspec import Struct, structs

from toolmend.core.memo import TextMemo, lazy
from toolmend.core.patterns import LazyPattern
from toolmend.languages import words
from toolmend.routing.profile import written
from toolmend.schema.toolset import Toolset
from toolmend.text.identifiers import CODE
from toolmend.text.numbers import may_state_number
from toolmend.text.time_words import may_hold_time
from toolmend.text.units import Unit
from toolmend.text.words import stems_of

ValueType = (
    Literal["time", "number", "quoted", "list", "code", "fragment", "email", "url", "name", "place", "reference"]
    | Literal["word", "switch"]
)
"""The last two depend on the tool: a member of an enum, and the subject of a boolean."""

_PLAIN_WORD = LazyPattern(r"(?![A-Z][a-z])[A-Za-z]+(?:'[a-z]+)?[,.?!]?")
_WORD = LazyPattern("[a-z]+")
_DIGIT = LazyPattern(r"\d")
_PREFIX = LazyPattern(r"[A-Za-z]+(?=[-_]?\d)")
_POINTING = words(lambda one: one.requests.POINTING)


class Value(Struct, frozen=True, eq=False, gc=False):
    kind: ValueType
    text: str
    start: int
    value: Any
    """For a time its `NamedTime`, and for a reference its `Pointer`."""
    unit: Unit | None = None
    stands: bool = True
    """False if it is ruled out or taken back."""
    things: frozenset[str] = frozenset()
    """For a code, the stems for what it identifies, if the tools have an example that begins like it."""

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def is_article(self) -> bool:
        """Whether it may be no more than "a", as 一个 is."""
        return self.value == 1 and bool(self.unit and self.unit.dimension == "count") and not self.text[0].isdigit()


def may_have_values(text: str) -> bool:
    """It fails only for plain words in ASCII, none of which counts, points or tells the time."""
    return not text.isascii() or any(map(_MAY_BE_VALUE.__getitem__, (text[:1].lower() + text[1:]).split()))


def may_point(text: str) -> bool:
    """A quick test: if it fails, `text` has no amount, and no pointer that counts as a value."""
    return may_state_number(text) or not _POINTING.isdisjoint(_WORD.findall(text.lower()))


def _may_be_value(word: str) -> bool:
    return not _PLAIN_WORD.fullmatch(word) or may_point(word) or may_hold_time(word)


_MAY_BE_VALUE = TextMemo(_may_be_value)


class ValueReader:
    """If one tool shows `INV-204` for an `invoice_id`, then INV-77 is an invoice for every tool."""

    def __init__(self, toolset: Toolset) -> None:
        self._offers = toolset.offers

    def values_in(self, text: str) -> list[Value]:
        if not may_have_values(text):
            return []
        from toolmend.routing.value_finder import VALUES  # It takes longer to import than all the rest of routing.

        return [self._with_things(one) if one.kind == "code" else one for one in VALUES[text]]

    def _with_things(self, code: Value) -> Value:
        things = CODE.fullmatch(code.text) and self._things.get(_prefix(code.text))
        return structs.replace(code, things=frozenset(things)) if things else code

    @lazy
    def _things(self) -> dict[str, set[str]]:
        found: dict[str, set[str]] = defaultdict(set)
        for offer in self._offers:
            for key, about in written(offer.tool.parameters, "properties", dict).items():
                # Most have no example, and a digit is far quicker to look for than a code.
                if _DIGIT.search(text := str(about)[:1000]):
                    for prefix in filter(None, map(_prefix, CODE.findall(text))):
                        found[prefix].update(stems_of(key)[:-1])
        return found


def _prefix(code: str) -> str:
    return found[0].upper() if (found := _PREFIX.match(code)) else ""
