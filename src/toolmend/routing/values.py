"""A value in a request, whatever tool it is for, and a quick test for the requests that have none."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from typing import Any, Literal

from msgspec import Struct

from toolmend.core.memo import TextMemo, lazy
from toolmend.core.patterns import LazyPattern
from toolmend.languages import words
from toolmend.schema.toolset import Offer, Toolset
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

_MORE_THAN_WORDS = LazyPattern(r"[^A-Za-z ,.?!']|\.\S| [A-Z][a-z]|(?<![A-Za-z])'")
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
    return bool(_MORE_THAN_WORDS.search(text)) or may_point(text) or may_hold_time(text)


def may_point(text: str) -> bool:
    """A quick test: if it fails, `text` has no amount, and no pointer that counts as a value."""
    return may_state_number(text) or not _POINTING.isdisjoint(_WORD.findall(text.lower()))


class Prefixes:
    """If one tool shows `INV-204` for an `invoice_id`, then INV-77 is an invoice for every tool."""

    def __init__(self, offers: Sequence[Offer]) -> None:
        self._offers = offers

    def things_of(self, code: str) -> frozenset[str]:
        return frozenset(self._things.get(_prefix(code), ()))

    @lazy
    def _things(self) -> dict[str, set[str]]:
        found: dict[str, set[str]] = defaultdict(set)
        for offer in self._offers:
            schema = offer.tool.parameters
            properties = schema.get("properties") if isinstance(schema, dict) else None
            for key, about in properties.items() if isinstance(properties, dict) else ():
                # Most have no example, and a digit is far quicker to look for than a code.
                if _DIGIT.search(text := str(about)[:1000]):
                    for prefix in filter(None, map(_prefix, CODE.findall(text))):
                        found[prefix].update(stems_of(key)[:-1])
        return dict(found)


def _prefix(code: str) -> str:
    return found[0].upper() if (found := _PREFIX.match(code)) else ""


class ValueReader:
    def __init__(self, toolset: Toolset) -> None:
        # A reference to itself or to the toolset would leave a dropped catalogue to the garbage collector.
        self.values_in = TextMemo(partial(_values_in, Prefixes(toolset.offers)), budget=2**18)


def _values_in(prefixes: Prefixes, text: str) -> tuple[Value, ...]:
    if not may_have_values(text):
        return ()
    from toolmend.routing.value_finder import find_values  # It takes longer to import than all the rest of routing.

    return find_values(text, prefixes)
