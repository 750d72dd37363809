"""The parameters of a tool: what each is for, read once from its name, its schema and the policy."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from itertools import islice
from typing import Any, NamedTuple

from toolmend.core.errors import DefinitionError
from toolmend.core.finding import Fact, Finding, Kind
from toolmend.core.memo import Deriving, lazy
from toolmend.core.patterns import LazyPattern
from toolmend.core.values import ABSENT, Json, Path
from toolmend.languages import patterns, words
from toolmend.schema.layouts import Edge, Layout, layout_of
from toolmend.schema.node import Node
from toolmend.schema.toolset import Offer
from toolmend.text.identifiers import NUMBERED, NUMBERINGS, Vocabulary, is_identifier
from toolmend.text.units import Unit, units_named
from toolmend.text.words import stems_of, terms_of, words_of

_AMOUNTS = Vocabulary(lambda one: one.parameters.AMOUNTS)
_SIZES = Vocabulary(lambda one: one.parameters.SIZES)
_KNOWLEDGE = Vocabulary(lambda one: one.parameters.KNOWLEDGE)
_PUBLIC = Vocabulary(lambda one: one.parameters.PUBLIC)
OWN = Vocabulary(lambda one: one.parameters.OWN)
_OWN_OPENINGS = Vocabulary(lambda one: one.parameters.OWN_OPENINGS)
_PAGING = Vocabulary(lambda one: one.parameters.PAGING)
VERSIONS = Vocabulary(lambda one: one.parameters.VERSIONS)
_CALENDAR = Vocabulary(lambda one: one.parameters.CALENDAR)
_BOUNDS = Vocabulary(lambda one: one.parameters.MINIMUM + one.parameters.MAXIMUM)
_STARTS = Vocabulary(lambda one: one.parameters.STARTS)
_ENDS = Vocabulary(lambda one: one.parameters.ENDS)
_CREATING = Vocabulary(lambda one: one.parameters.CREATING)
_COINING = Vocabulary(lambda one: one.parameters.COINING)
_COINED = Vocabulary(lambda one: one.parameters.COINED)
_ASSIGNED = Vocabulary(lambda one: one.parameters.ASSIGNED)
_BUYING = Vocabulary(lambda one: one.parameters.BUYING)
_ATTACHING = Vocabulary(lambda one: one.parameters.ATTACHING)
_FRESH = words(lambda one: one.parameters.FRESH)
_NUMBER = Vocabulary(lambda one: one.parameters.NUMBER)

_COUNTS = LazyPattern(patterns(lambda one: one.parameters.COUNTS))
_NEW = LazyPattern(patterns(lambda one: one.parameters.NEW))
_EXAMPLES = LazyPattern(patterns(lambda one: one.parameters.EXAMPLE) + r"(.{1,300}?)(?:\.\s|[。\n]|$)")
_DEFAULT = LazyPattern(patterns(lambda one: one.parameters.DEFAULT))

_LONGEST_DESCRIPTION, _OPENING = 4000, 40
_DEEPEST = 3
"""A recursive schema has no end, so parameters below this are neither listed nor kept."""
_PER_PARAMETER, _PER_CALL = 300, 1000
"""A call with more values than these carries data, and its first rows speak for the rest."""


class ValueKind(Enum):
    IDENTIFIER = auto()
    """Names one existing thing, so it can only be copied: an order, an account, an email address."""
    AMOUNT = auto()
    """How much money, or how many goods or people."""
    FACT = auto()
    """Usually the user's to give: a city, a name, a radius."""
    KNOWLEDGE = auto()
    """What a model knows by heart: coordinates, a currency's code, a time zone."""
    OWN = auto()
    """The model's to write or choose: a query, code, a page size, the id of something new."""
    TIME = auto()
    CHOICE = auto()
    """A boolean or a member of an enum."""


class Parameter(Deriving):
    """A parameter, or a key of an object inside one. The items of a list share the list's."""

    def __init__(self, offer: Offer, node: Node, key: str = "", parent: "Parameter | None" = None) -> None:
        self.offer, self.key, self.parent = offer, key, parent
        self.path: tuple[str, ...] = (*parent.path, key) if parent else ()
        """Without the indexes of lists."""
        self.node = node
        self.item = node.single
        """The node of one value: that of an item if this is a list."""
        self.required: bool = parent is None or (parent.required and key in parent.item.required)
        self.default: Any = node.keywords.get("default", ABSENT)
        self._children: dict[str, Parameter] = {}

    def child(self, key: str) -> "Parameter":
        if (child := self._children.get(key)) is None:
            child = Parameter(self.offer, self.item.child(key), key, self)
            # Undeclared keys come from the model, so there is no end to them either.
            if key in self.item.properties and len(self.path) < _DEEPEST:
                self._children[key] = child
        return child

    @lazy
    def words(self) -> list[str]:
        """Those of its name."""
        return words_of(self.key[:100])

    @lazy
    def stems(self) -> tuple[str, ...]:
        """Those of its name, without numbers."""
        return tuple(stem for stem in stems_of(self.key) if not stem.isdigit())

    @lazy
    def description(self) -> str:
        """In lower case, with that of its items."""
        about_items = self.item.description if self.item is not self.node else ""
        return f"{self.node.description} {about_items}"[:_LONGEST_DESCRIPTION].strip().lower()

    @lazy
    def examples(self) -> str:
        """What the schema gives only to show the form of a value."""
        listed = self.node.keywords.get("examples") or self.node.keywords.get("example") or ""
        return " ".join([*_EXAMPLES.findall(self.description), str(listed).lower()])

    @lazy
    def stated(self) -> str:
        """The rest of the description. A value found here is one that the tool's author offers."""
        return _EXAMPLES.sub(" ", self.description)

    @lazy
    def usual(self) -> str:
        """What the schema or the description says of the default."""
        return " ".join(_DEFAULT.findall(self.stated)) if self.default is ABSENT else str(self.default).lower()

    @lazy
    def is_number(self) -> bool:
        return not self.item.types.isdisjoint(("integer", "number"))

    @lazy
    def source(self) -> str:
        """Where the policy says that its values come from, as in `query_orders[].id`."""
        return self.offer.policy.sources.get(".".join(self.path), "")

    @lazy
    def layout(self) -> Layout | None:
        """What it prescribes for a date. None if nothing suggests one."""
        return layout_of(self.key, self.item, self.node.description)

    @lazy
    def units(self) -> frozenset[Unit]:
        """Those in its name, or else in its description."""
        return units_named(" ".join(self.words)) or units_named(self.stated[:400])

    @lazy
    def unit(self) -> Unit | None:
        """The one in which it is measured, if only one is named."""
        return next(iter(self.units)) if len(self.units) == 1 else None

    def measures(self, dimension: str) -> bool:
        return any(unit.dimension == dimension for unit in self.units)

    @property
    def is_bound(self) -> bool:
        """Whether it is a minimum or a maximum."""
        return _BOUNDS.meets(self.stems)

    @lazy
    def role(self) -> Edge:
        """`START` is also a minimum or an origin, and `END` a maximum or a destination."""
        if self.layout and self.layout.is_declared:
            return self.layout.edge
        opening = [word for word in stems_of(self.description[:_OPENING])[:2] if len(word) > 2]
        for stems in (self.stems, opening):
            if (starts := _STARTS.meets(stems)) != _ENDS.meets(stems):
                return Edge.START if starts else Edge.END
        return Edge.POINT

    @lazy
    def kind(self) -> ValueKind:
        stems = self.stems or ("",)
        first, last = stems[0], stems[-1]
        if self.item.enum or self.item.is_boolean:
            return ValueKind.CHOICE
        if self.source:
            return ValueKind.IDENTIFIER
        if (self.layout and self.layout.is_declared) or self.key in _CALENDAR:
            return ValueKind.TIME
        if first in _OWN_OPENINGS:
            return ValueKind.OWN
        if self._identifies():
            is_known = first in _KNOWLEDGE or first in _PUBLIC
            return ValueKind.OWN if self._is_new() else ValueKind.KNOWLEDGE if is_known else ValueKind.IDENTIFIER
        if first in _PAGING:
            return ValueKind.OWN
        if last in _AMOUNTS or (first in _AMOUNTS and last in _SIZES):
            return ValueKind.FACT if self.is_bound else ValueKind.AMOUNT
        if _KNOWLEDGE.meets(stems):
            return ValueKind.KNOWLEDGE
        return ValueKind.OWN if last in OWN or first in VERSIONS else ValueKind.FACT

    def _identifies(self) -> bool:
        if self.item.format in ("email", "uuid"):
            return True
        if len(self.stems) != 1 or self.stems[0] not in NUMBERINGS:
            # As a number, `adult_num` says how many unless it is known to say which.
            may_count = self.is_number and "".join(self.stems[-1:]) in _NUMBER and not NUMBERED.meets(self.stems)
            return is_identifier(self.key) and not may_count
        # A bare `number` may say which or how many: `get_issue(number)`, but `buy_ticket(number)`.
        if self.stems[0] not in _NUMBER or _COUNTS.search(self.description):
            return False
        verb, *nouns = stems_of(self.offer.tool.name) or ("",)
        is_counted = verb in _CREATING or verb in _BUYING
        return NUMBERED.meets(terms_of(self.description[:_OPENING])) or (
            NUMBERED.meets(nouns) and not is_counted and not self.offer.tool.name.endswith("s")
        )

    def _is_new(self) -> bool:
        """Whether this identifies what the call creates: `create_page(page_id)`, but not `add_page_note(page_id)`."""
        *owner, last = self.stems or ("",)
        tool = stems_of(self.offer.tool.name)
        if last not in _ASSIGNED and not (last in _COINED and _COINING.meets(tool)):
            return False
        if "_".join(owner) in _FRESH:
            return True
        nouns = [stem for stem in tool if stem not in _CREATING and not stem.isdigit()]
        is_its_own = not _ATTACHING.meets(nouns) and (not owner or "".join(nouns[-1:]).startswith(owner[-1]))
        return _creates(self.offer.tool.name) and (is_its_own or bool(_NEW.search(self.description)))


def _creates(tool: str) -> bool:
    """The word "draft" is the verb of `draft_claim` and `desk-draft_claim`, but not of `amend_draft_claim`."""
    verbs = [stem for part in re.split(r"[-.]|__", tool) for stem in stems_of(part)[:1]]
    return _CREATING.meets(verbs) or _COINING.meets(stems_of(tool))


class Argument(NamedTuple):
    """One value in a call: a string, number, boolean, null or empty list."""

    path: Path
    parameter: Parameter
    value: Any

    def doubt(self, code: str, **details: Any) -> Finding:
        return Finding(code, Kind.DOUBT, self.path, before=self.value, **details)

    def contradiction(self, code: str, fact: Fact, meant: Any) -> Finding:
        """The user's words in `fact` point to the value `meant`."""
        return Finding(code, Kind.CONTRADICTION, self.path, fact.words, self.value, options=(meant,), facts=(fact,))


def root_of(offer: Offer) -> Parameter:
    """The object that holds all the parameters."""
    return offer.derived(_root)


def parameters_of(offer: Offer) -> tuple[Parameter, ...]:
    """Every declared parameter that takes values and not keys, those inside objects and lists of objects included."""
    return offer.derived(_parameters)


def parameter_at(offer: Offer, path: Path) -> Parameter:
    parameter = root_of(offer)
    for step in path:
        parameter = parameter.child(step) if isinstance(step, str) else parameter
    return parameter


def arguments_of(offer: Offer, arguments: Json) -> list[Argument]:
    """The values of a call in order, each with its parameter."""
    root = root_of(offer)
    found: list[Argument] = []
    for key, value in arguments.items():
        if len(found) < _PER_CALL:
            _collect((key,), root.child(key), value, found, min(len(found) + _PER_PARAMETER, _PER_CALL))
    return found


def _root(offer: Offer) -> Parameter:
    return Parameter(offer, offer.schema.root)


def _parameters(offer: Offer) -> tuple[Parameter, ...]:
    return tuple(islice(_below(root_of(offer)), _PER_CALL))


def _below(parent: Parameter) -> Iterator[Parameter]:
    for child in map(parent.child, parent.item.properties):
        if not child.item.properties:
            yield child
        elif len(child.path) < _DEEPEST:
            yield from _below(child)


def _collect(path: Path, parameter: Parameter, value: Any, found: list[Argument], most: int) -> None:
    """Adds to `found` until it has `most`."""
    if type(value) is not dict and not (type(value) is list and value):
        found.append(Argument(path, parameter, value))
        return
    for step, item in value.items() if type(value) is dict else enumerate(value):
        if len(found) >= most:
            break
        _collect((*path, step), parameter.child(step) if isinstance(step, str) else parameter, item, found, most)


def declared_path(offer: Offer, setting: str, name: str) -> Path:
    """The place of `name`, which may be dotted as in `filter.status`. A misspelt name would guard nothing."""
    node = offer.schema.root
    path = (name,) if name in node.properties else tuple(name.split("."))
    for step in path:
        known = [*node.properties, *(key for branch in node.branches for key in branch.properties)]
        if step not in known and (known or not node.invites_keys):
            has = ", ".join(known) or "none"
            raise DefinitionError(f"tool {offer.name}: {setting}: {name!r} is not a parameter (there are: {has})")
        node = node.child(step)
    return path


def context_keys(offer: Offer) -> dict[Path, str]:
    """The places that the application's context fills, each with its key there."""
    return {declared_path(offer, "context", name): key for name, key in offer.policy.context.items()}
