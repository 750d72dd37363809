"""A call as it is being filled in."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from toolmend.core.conversation import Conversation
from toolmend.core.patterns import LazyPattern
from toolmend.core.values import Json, with_values
from toolmend.languages import patterns
from toolmend.routing.actions import ToolPurpose
from toolmend.routing.slots import Slot, slots_of
from toolmend.routing.values import Value
from toolmend.schema.toolset import Offer
from toolmend.text.clauses import Span, clause_at
from toolmend.text.words import lowered, terms_of

_NEAR = 32


def said(name: str) -> str:
    """A pattern from `requests.py` of each language."""
    return patterns(lambda one: getattr(one.requests, name))


AND = LazyPattern(rf"\s*(?:[,，]\s*{said('AND')}?|{said('AND')})\s*")


class Draft:
    def __init__(self, offer: Offer, conversation: Conversation, values: Sequence[Value]) -> None:
        self.offer, self.conversation = offer, conversation
        self.purpose, self.slots = offer.derived(ToolPurpose), offer.derived(slots_of)
        self.text, self.lower = conversation.request, lowered(conversation.request)
        self.values = list(values)
        """With the members of enums, the flags and the names that are found on the way."""
        self.filled: dict[Slot, Any] = {}
        self.open: dict[Slot, tuple[Any, ...]] = {}
        """The parameters that the message speaks of without settling, with the values that it leaves possible."""
        self.uses: dict[Value, list[Slot]] = {}
        self.accounted: list[Span] = []
        """The words that the call carries, or that a question will be about."""
        self.negated: list[Span] = []
        """The clauses whose negation the call carries."""

    @property
    def arguments(self) -> Json:
        arguments: Json = with_values(
            {}, {one.parameter.path: self.filled[one] for one in self.slots if one in self.filled}
        )
        return arguments

    @property
    def vacant(self) -> list[Slot]:
        return [slot for slot in self.slots if slot not in self.filled and slot not in self.open]

    def unused(self, *kinds: str) -> list[Value]:
        return [one for one in self.values if one.kind in kinds and one.stands and one not in self.uses]

    def fill(self, slot: Slot, value: Any, *sources: Value) -> None:
        """A value that the schema refuses is asked for again, never bent to fit."""
        if not slot.parameter.node.accepts(value):
            self.leave_open(slot, slot.item.enum, *sources)
            return
        self.filled[slot] = value
        self._note(sources)
        for source in sources:
            self.uses[source].append(slot)

    def leave_open(self, slot: Slot, options: Sequence[Any], *sources: Value) -> None:
        self.filled.pop(slot, None)
        self.open[slot] = tuple(options)
        self._note(sources)

    def _note(self, sources: Sequence[Value]) -> None:
        for one, other in pairwise(sources):
            if AND.fullmatch(self.lower, one.end, other.start):
                self.accounted.append((one.end, other.start))
        for source in sources:
            if source not in self.values:
                self.values.append(source)
            self.uses.setdefault(source, [])
            self.accounted.append((source.start, source.end))
            if not source.stands:
                self.negated.append(clause_at(self.text, source.start, source.end))

    def before(self, pattern: LazyPattern, value: Value) -> Span | None:
        """Where `pattern`, which must end in `\\Z`, stands just before a value."""
        found = pattern.search(self.lower, max(0, value.start - _NEAR), value.start)
        return found.span() if found else None

    def cues(self, value: Value, slots: Sequence[Slot]) -> list[float]:
        """For each parameter, how much the words beside a value speak of it and of no other."""
        shared, near = self.offer.derived(_sharing), self._nearness(value).items()
        return [sum([weight / shared[term] for term, weight in near if term in slot.terms]) for slot in slots]

    def _nearness(self, value: Value) -> dict[str, float]:
        opens, closes = clause_at(self.text, value.start, value.end)
        for other in self.values:
            if other.start >= value.end:
                closes = min(closes, other.start)
            elif other.end <= value.start:
                opens = max(opens, other.end)
        before = terms_of(self.text[opens : value.start])[:-4:-1]
        # Only a word that touches it can be its noun, as in "the Leeds depot".
        after = terms_of("".join(self.text[value.end : closes].split()[:1]))[:1]
        return dict.fromkeys(after, 0.9) | {term: 0.7**at for at, term in reversed([*enumerate(before)])}


def _sharing(offer: Offer) -> Counter[str]:
    """How many of the tool's parameters have each term."""
    return Counter(term for slot in offer.derived(slots_of) for term in slot.terms)
