"""The parameters that can hold a reference, and which fields of earlier results and calls belong in each."""

import re
from collections.abc import Iterator
from typing import Any

from toolmend.core.errors import DefinitionError
from toolmend.core.patterns import LazyPattern
from toolmend.core.values import Path
from toolmend.meaning.identifiers import THINGS, stems
from toolmend.meaning.references.phrases import Phrase
from toolmend.schema.node import Node
from toolmend.schema.parameters import context_keys, declared_path
from toolmend.schema.toolset import Offer, Toolset

_IDS = frozenset("id uuid guid sku no number code key slug ref reference identifier handle".split())
_NAMES = frozenset("name title path file filename url uri email username".split())
_AREAS = frozenset("city town location area region where place 城市 地点 地區 地区".split())
_PLACES = _AREAS | frozenset("destination to address venue country airport station origin from 目的地 地址".split())
_ORIGINS = frozenset("from origin source departure pickup start".split())
_NOT_PLACES = frozenset("date time day currency account language lang unit type amount count email user".split())
_FREE_TEXT = frozenset(
    """text content body message comment note description summary query q search keyword term word phrase sentence
    prompt question answer reply input string str pattern regex command script expression reason subject label tag
    value old new language lang locale thought caption""".split()
)
ANY_THING = frozenset("item result option row entry record choice match thing".split())
_VERBS = frozenset("get list find search query fetch lookup show read create update delete by all for of data".split())
_UNTELLING, _BARE = ANY_THING | _VERBS, _IDS | {"name"}
_SOURCE = LazyPattern(r"[^\s.\[\]]+(?:\[\]|\.[^.\[\]]+)*")
_CHINESE_ID = ("号", "號", "编码", "名称", "名稱")


def is_id(key: str) -> bool:
    words = stems(key)
    return bool(words) and (words[-1] in _IDS or key.endswith(_CHINESE_ID))


def is_name(key: str) -> bool:
    return is_id(key) or not _NAMES.isdisjoint(stems(key)[-1:])


def _is_place(words: tuple[str, ...]) -> bool:
    return not _PLACES.isdisjoint(words) and _NOT_PLACES.isdisjoint(words) and words[-1] not in _IDS


def is_destination(tool: str, parents: tuple[str, ...], key: str) -> bool:
    """Whether an earlier argument can be what "there" means: where the user went, not where they set out."""
    words = stems(key)
    return _is_place(words) and _ORIGINS.isdisjoint(words)


class Slot:
    def __init__(self, offer: Offer, path: Path, source: str = "") -> None:
        self.path, self.source = path, source.replace("[]", "")
        node = offer.schema.at(path)
        self.node = node.single
        name = str(path[-1])
        self._words = stems(name)
        self._about = f"{node.description} {offer.description}".lower()
        self._subjects = frozenset(stems(offer.tool.name)) - _VERBS
        self.is_id = bool(source) or is_id(name)
        self.identifies = self.is_id or is_name(name) or (len(self._words) == 1 and self._words[0] in self._subjects)
        self.is_place = _is_place(self._words)
        is_text = not _FREE_TEXT.isdisjoint(self._words[-1:]) or self._words[:1] == ("new",)
        self.is_free_text = not source and (is_text or (self._words[-1:] == ("code",) and self._is_plain_code()))

    def _is_plain_code(self) -> bool:
        return len(self._words) == 1 or self._words[-2] in ("language", "lang", "country", "source", "python")

    def could_mean(self, phrase: Phrase) -> bool:
        """Whether a phrase can stand for this parameter's value. "The first quarter" is no order."""
        if phrase.kind == "place":
            return self.is_place or (self.identifies and not phrase.bare)
        if not phrase.noun or phrase.noun in ANY_THING:
            return True
        if not phrase.noun.isascii():
            return self.is_id or (self.identifies and (phrase.noun in THINGS or phrase.noun in self._about))
        noun = stems(phrase.noun)[0]
        return (
            noun in self._words or noun in self._subjects or (self.identifies and noun in _stems_of_text(self._about))
        )

    def typed(self, value: Any) -> Any:
        """An id as this parameter takes it, since one tool's 1042 is another's "1042"."""
        types = self.node.types
        if type(value) is int and "string" in types and "integer" not in types:
            return str(value)
        is_whole = type(value) is str and re.fullmatch(r"[1-9][0-9]{0,18}", value)
        return int(value) if is_whole and "integer" in types and "string" not in types else value

    def describes(self, value: str) -> bool:
        """Whether the tool's own documentation offers `value`, as in "an id, or 'last'"."""
        return any(f"{mark}{value.lower()}{mark}" in self._about for mark in "'\"`") or (
            value.isascii() and value == self.node.keywords.get("default")
        )

    def takes(self, tool: str, parents: tuple[str, ...], key: str) -> bool:
        """Whether `key`, below `parents` in a result of `tool`, holds this parameter's values."""
        if self.source:
            field = "".join(f".{step}" for step in (*parents, key) if step)
            named = self.source.removesuffix(field)
            return self.source.endswith(field) and _is_called(tool, named)
        theirs, ours = stems(key), self._words
        listed = [word for word in stems(parents[-1]) if word not in _UNTELLING] if parents else []
        owners = frozenset(listed or stems(tool))
        if len(ours) == 1 and ours[0] in _BARE:
            # A bare `id` says nothing of what it is the id of, so the tools' names have to.
            return theirs[-1:] == ours and not self._subjects.isdisjoint(theirs[:-1] or owners)
        if theirs == ours or (not key and bool(parents) and stems(parents[-1]) in (ours, ours[:-1])):
            return True
        return self.identifies and len(ours) > 1 and theirs in (ours[-1:], ()) and ours[-2] in owners

    def is_like(self, key: str, value: object) -> bool:
        """Whether a place given for `key` is surely the same sort of place: a street address is no city."""
        words = stems(key)
        if words == self._words:
            return True
        towns = not _AREAS.isdisjoint(self._words) and not {*_AREAS, "to", "destination"}.isdisjoint(words)
        finer = {"address", "venue", "station", "airport", "country", "name", "pickup"}
        return towns and finer.isdisjoint(words + self._words) and not re.search(r"\d|^[A-Z]{3}$", str(value))


def _stems_of_text(text: str) -> set[str]:
    return {word.removesuffix("s") for word in re.findall(r"[a-z]+", text[:1000])}


def slots_of(offer: Offer) -> list[Slot]:
    slots = {}
    for name, source in offer.policy.sources.items():
        if not _SOURCE.fullmatch(source):
            raise DefinitionError(f"tool {offer.name}: sources: {source!r} is not a path like 'query_orders[].id'")
        path = declared_path(offer, "sources", name)
        slots[path] = Slot(offer, path, source)
    for path in _open_paths(offer.schema.root, ()):
        slots.setdefault(path, Slot(offer, path))
    pinned = context_keys(offer)
    return [slot for slot in slots.values() if not slot.is_free_text and slot.path not in pinned]


def check_sources(toolset: Toolset) -> None:
    """Raises `DefinitionError` for a source that names none of the tools, since it would never give a candidate."""
    for offer in toolset.offers:
        for source in offer.policy.sources.values():
            steps = source.replace("[]", "").split(".")
            # A plugin's name may come first, with a dot of its own.
            names = [".".join(steps[:end]) for end in range(1, len(steps) + 1)]
            if not any(_is_called(other.name, name) for other in toolset.whole.offers for name in names):
                raise DefinitionError(f"tool {offer.name}: sources: {source!r} does not begin with the name of a tool")


def _is_called(tool: str, name: str) -> bool:
    return tool == name or stems(tool)[-len(stems(name)) :] == stems(name)


def _open_paths(parent: Node, path: Path) -> Iterator[Path]:
    """The parameters that take any text or an id, down to one level of nesting."""
    for name, node in parent.properties.items():
        item = node.single
        if node.properties and not path:
            yield from _open_paths(node, (name,))
        elif item.enum or item.format.startswith(("date", "time")) or not stems(name):
            continue
        elif "string" in item.types or not item.types or ("integer" in item.types and is_id(name)):
            yield (*path, name)
