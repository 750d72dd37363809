"""The parameters that can hold a reference, and which fields of earlier results and calls belong in each."""

import re
from functools import lru_cache
from typing import Any

from toolmend.core.errors import DefinitionError
from toolmend.core.patterns import LazyPattern
from toolmend.core.values import Path
from toolmend.schema.parameters import VERSIONS, Parameter, context_keys, declared_path, parameter_at, parameters_of
from toolmend.schema.toolset import Offer, Toolset
from toolmend.text.identifiers import Vocabulary, is_identifier
from toolmend.text.pointers import Pointer
from toolmend.text.words import stems_of, terms_of

GENERAL = Vocabulary(lambda one: one.references.ANY_THING + one.references.GENERAL_VERBS)
BARE = Vocabulary(lambda one: one.references.BARE)
_NAMES = Vocabulary(lambda one: one.references.NAMES)
_FREE_TEXT = Vocabulary(lambda one: one.references.FREE_TEXT)
_AREAS = Vocabulary(lambda one: one.references.AREAS)
_SPOTS = Vocabulary(lambda one: one.references.SPOTS)
_ORIGINS = Vocabulary(lambda one: one.references.ORIGINS)
_NOT_PLACES = Vocabulary(lambda one: one.references.NOT_PLACES)
_SOURCE = LazyPattern(r"[^\s.\[\]]+(?:\[\]|\.[^.\[\]]+)*")


def is_name(key: str) -> bool:
    """Whether a field says which thing is meant, by its id or otherwise."""
    return is_identifier(key) or _NAMES.meets(stems_of(key)[-1:])


def is_area(key: str) -> bool:
    """Whether a field can be what "there" means: a town that the user is going to, not a street or where they left."""
    words = stems_of(key)
    return _is_place(key) and _AREAS.meets(words) and not (_ORIGINS.meets(words) or _SPOTS.meets(words))


def _is_place(key: str) -> bool:
    words = stems_of(key)
    is_placed = _AREAS.meets(words) or _SPOTS.meets(words) or (len(words) == 1 and words[0] in _ORIGINS)
    return is_placed and not (_NOT_PLACES.meets(words) or is_identifier(key))


class ReferenceParameter:
    """What a parameter's name and description say about the references that it can hold."""

    def __init__(self, parameter: Parameter) -> None:
        offer, name, source = parameter.offer, parameter.key, parameter.source
        self.path: Path = parameter.path
        self.node, self._source = parameter.item, source.replace("[]", "")
        self._words = words = stems_of(name)
        self._about = f"{parameter.description} {offer.description}"[:1000].lower()
        self._subjects = {word for word in stems_of(offer.tool.name) if word not in GENERAL}
        self.is_id = bool(source) or is_identifier(name)
        self.identifies = self.is_id or is_name(name) or (len(words) == 1 and words[0] in self._subjects)
        self.is_place = _is_place(name)
        self.is_free_text = not source and (_FREE_TEXT.meets(words[-1:]) or VERSIONS.meets(words[:1]))
        self.takes = lru_cache(maxsize=512)(self._takes)

    def could_mean(self, pointer: Pointer) -> bool:
        """Whether some words can stand for this parameter's value. "The first quarter" is no order."""
        if pointer.kind == "place":
            return self.is_place or (self.identifies and not pointer.bare)
        noun = pointer.noun
        is_own = noun in self._words or noun in self._subjects or (self.identifies and noun in terms_of(self._about))
        return not noun or is_own

    def describes(self, value: str) -> bool:
        """Whether the tool's own documentation offers `value`, as in "an id, or 'last'"."""
        is_quoted = any(f"{mark}{value.lower()}{mark}" in self._about for mark in "'\"`")
        return is_quoted or value == self.node.keywords.get("default")

    def typed(self, value: Any) -> Any:
        """An id as this parameter takes it, since one tool's 1042 is another's "1042"."""
        types = self.node.types
        if type(value) is int and "string" in types and "integer" not in types:
            return str(value)
        is_whole = type(value) is str and re.fullmatch(r"[1-9][0-9]{0,18}", value)
        return int(value) if is_whole and "integer" in types and "string" not in types else value

    def _takes(self, tool: str, parents: tuple[str, ...], key: str) -> bool:
        """Whether `key`, below `parents` in a result of `tool`, holds this parameter's values."""
        if self._source:
            field = "".join(f".{step}" for step in (*parents, key) if step)
            return self._source.endswith(field) and _is_called(tool, self._source.removesuffix(field))
        theirs, ours, list_name = stems_of(key), self._words, stems_of(parents[-1]) if parents else ()
        owners = [word for word in list_name if word not in GENERAL] or stems_of(tool)
        if len(ours) == 1 and ours[0] in BARE:
            # A bare `id` says nothing of what it is the id of, so the tools' names have to.
            return theirs[-1:] == ours and not self._subjects.isdisjoint(theirs[:-1] or owners)
        if theirs == ours or (not key and bool(list_name) and list_name in (ours, ours[:-1])):
            return True
        return self.identifies and len(ours) > 1 and theirs in (ours[-1:], ()) and ours[-2] in owners


def reference_parameters(offer: Offer) -> list[ReferenceParameter]:
    """Those that take any text or an id, and those with a declared source."""
    for source in offer.policy.sources.values():
        if not _SOURCE.fullmatch(source):
            raise DefinitionError(f"tool {offer.name}: sources: {source!r} is not a path like 'query_orders[].id'")
    declared = (parameter_at(offer, declared_path(offer, "sources", name)) for name in offer.policy.sources)
    found = (
        one.derived(ReferenceParameter) for one in dict.fromkeys([*declared, *filter(_is_open, parameters_of(offer))])
    )
    pinned = context_keys(offer)
    return [one for one in found if not one.is_free_text and one.path not in pinned]


def verify_sources(toolset: Toolset) -> None:
    """Raises `DefinitionError` for a source that names none of the tools, since it would never give a candidate."""
    for offer in toolset.offers:
        for source in offer.policy.sources.values():
            steps = source.replace("[]", "").split(".")
            # A plugin's name may come first, with a dot of its own.
            names = [".".join(steps[:end]) for end in range(1, len(steps) + 1)]
            if not any(_is_called(other.name, name) for other in toolset.whole.offers for name in names):
                raise DefinitionError(f"tool {offer.name}: sources: {source!r} does not begin with the name of a tool")


def _is_called(tool: str, name: str) -> bool:
    return tool == name or stems_of(tool)[-len(stems_of(name)) :] == stems_of(name)


def _is_open(parameter: Parameter) -> bool:
    item = parameter.item
    is_text = "string" in item.types or not item.types or ("integer" in item.types and is_identifier(parameter.key))
    return is_text and bool(parameter.stems) and not (item.enum or item.format.startswith(("date", "time")))
