"""A tool's parameters, as what each can take and the words that announce it."""

import re
from collections import Counter
from collections.abc import Iterator

from toolmend.core.values import Path, show_path
from toolmend.schema.node import Node
from toolmend.schema.toolset import Offer
from toolmend.text.identifiers import THINGS, is_identifier
from toolmend.text.words import terms_of, words_of
from toolmend.understanding.units import units_named

_ASIDE = re.compile(
    r"(?:[.;,(]\s*(?:e\.g|for (?:example|instance)|such as|default|if )|[。；]|例如|默认).*", re.IGNORECASE | re.DOTALL
)
_LOW = frozenset("min minimum lower low from start begin since after origin source departure initial gte".split())
_HIGH = frozenset("max maximum upper high to end until before destination target arrival final lte".split())
_LOW_HAN = re.compile("最[小低少]|下限|[开開]始|起|出[发發]")
_HIGH_HAN = re.compile("最[大高多]|上限|[结結]束|截止|目的地|到[达達]")
_IDLE = frozenset(terms_of("user value number specified given used optional required name list type format specific"))


class Field:
    def __init__(self, path: Path, node: Node, *, required: bool) -> None:
        self.path, self.node, self.required = path, node, required
        self.name = show_path(path)
        self.takes_list = "array" in node.types
        self.is_id = is_identifier(self.name)
        self.item = node.single
        self.words = [word for step in path for word in words_of(str(step))]
        self.about = _ASIDE.sub("", node.description[:400])
        self.units = units_named(f"{' '.join(self.words)} {self.about}")
        is_low = not _LOW.isdisjoint(self.words) or bool(_LOW_HAN.search(f"{path[-1]}{self.about}"))
        is_high = not _HIGH.isdisjoint(self.words) or bool(_HIGH_HAN.search(f"{path[-1]}{self.about}"))
        self.side = is_high - is_low
        """-1 for the lower end or the origin of something, 1 for the upper end or the destination."""
        # For a Chinese request, the description is all the name that there is.
        self.cues: dict[str, float] = {term: 1 if term.isascii() else 2 for term in terms_of(self.about)}
        self.cues |= dict.fromkeys(terms_of(" ".join(self.words)), 2)
        self.cues |= {noun: 2 for noun, english in THINGS.items() if english in self.words}
        own = r"[ _-]?".join(map(re.escape, words_of(str(path[-1]))))
        link = r"\s*(?:[=:：]|is\b|为|為|是)" if len(own) < 3 else r"\s*(?:[=:：]|(?:is|of|as|to)\b|为|為|是|)"
        self.label = re.compile(rf"(?<![a-z0-9]){own}['\"`)]?{link}\s*$", re.IGNORECASE)
        """The parameter's own name, just before a value."""

    @property
    def is_number(self) -> bool:
        return not self.item.types.isdisjoint(("integer", "number"))

    @property
    def is_text(self) -> bool:
        return "string" in self.item.types


def fields_of(offer: Offer) -> list[Field]:
    fields = list(_fields(offer.schema.root, (), required=True))
    # A word that several parameters of one type share tells them apart by less.
    uses = Counter((field.is_number, term) for field in fields for term in field.cues)
    # So does one that only repeats what the tool is about.
    topic = frozenset(terms_of(offer.tool.name))
    for field in fields:
        for term, weight in field.cues.items():
            says_little = term in _IDLE or (term in topic and weight < 2)
            field.cues[term] = weight / uses[field.is_number, term] ** 0.5 * (0.4 if says_little else 1)
    return fields


def _fields(parent: Node, path: Path, *, required: bool) -> Iterator[Field]:
    for name, node in parent.properties.items():
        is_required = required and name in parent.required
        if node.properties and not path:
            yield from _fields(node, (name,), required=is_required)
        elif words_of(name):
            yield Field((*path, name), node, required=is_required)
