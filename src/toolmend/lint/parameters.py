"""Parameters that say less in their schema than a model, or toolmend, needs to know."""

import json
import re
from collections.abc import Iterator

from toolmend.languages import patterns, words
from toolmend.lint.satisfiable import contradiction
from toolmend.lint.trouble import Spotted
from toolmend.repair.spelling import fold
from toolmend.schema.node import ANYTHING, Node
from toolmend.schema.toolset import Offer
from toolmend.text.words import words_of

_LONGEST = 1000
_OBSCURE = re.compile(rf"(?:{'|'.join(words(lambda one: one.lint.OBSCURE))}|[a-z])\d*")

_OR = patterns(lambda one: one.lint.OR)
_QUOTED = r"""'[^'\n]{1,40}'|"[^"\n]{1,40}"|`[^`\n]{1,40}`|[“「][^”」\n]{1,40}[”」]"""
_VALUE = rf"(?:{_QUOTED}|(?:(?!{_OR})[\w-]){{1,30}}+)"
_LIST = re.compile(rf"[\[(]?({_VALUE}(?:(?:{_OR}|, ?| ?[|/] ?|[、，]){_VALUE})+)[\])]?(?:[.;。；\n]|$)")
_ITEM = re.compile(rf"{_OR}|({_VALUE})")
_GLOSSED = re.compile(r"""\((['"][\w-]{1,30}['"])\)""")
_CLOSED = re.compile(patterns(lambda one: one.lint.CLOSED), re.IGNORECASE)
_OPEN = re.compile(patterns(lambda one: one.lint.OPEN) + r"|\.\.\.|…", re.IGNORECASE)
_NO_VALUE = re.compile(patterns(lambda one: one.lint.NO_VALUE) + r"|\d+-\d+|")
_JOINED = re.compile(patterns(lambda one: one.lint.JOINED), re.IGNORECASE)

_DATE = re.compile(patterns(lambda one: one.lint.DATE))
_ISO_DATE = re.compile(rf"yyyy-mm-dd(?![ t]?hh|\W{{0,3}}{patterns(lambda one: one.lint.ALTERNATIVE)})")
_DATE_FORM = re.compile(patterns(lambda one: one.lint.DATE_FORM) + r"|yy|mm\W?dd|\d{4}|\d[/.-]\d")


def parameter_troubles(offer: Offer) -> Iterator[Spotted]:
    for place, key, node in _parameters(offer.schema.root):
        description = node.description[:_LONGEST]
        if reason := contradiction(node):
            yield Spotted("schema_unsatisfiable", offer.name, place, {"keywords": reason})
        spellings: dict[str, str] = {}
        for name in node.properties:
            if name != (first := spellings.setdefault(fold(name), name)) and len(name) > 2:
                yield Spotted("key_collision", offer.name, place, {"one": first, "other": name})
        if not key or node.format or "pattern" in node.keywords or node.enum:
            continue
        leaf = node.single
        is_free_text = leaf.types - {"null"} == {"string"} and not (
            leaf.enum or leaf.format or "pattern" in leaf.keywords
        )
        if is_free_text and (values := _listed_values(description)):
            yield Spotted("enum_in_description", offer.name, place, {"values": json.dumps(values, ensure_ascii=False)})
        elif is_free_text and _is_plain_date(key, description.lower()):
            yield Spotted("date_without_format", offer.name, place)
        elif not (description or node.properties or leaf.enum) and _is_obscure(key, offer):
            yield Spotted("parameter_undescribed", offer.name, place)


def _parameters(root: Node) -> Iterator[tuple[str, str, Node]]:
    """Each node once, with its place, and its key if it is a property."""
    queue, seen = [("", "", root)], {root, ANYTHING}
    for place, key, node in queue:
        yield place, key, node
        below = [(f"{place}.{name}".removeprefix("."), name, one) for name, one in node.properties.items()]
        below += [(f"{place}[]", "", node.items), *((place, "", branch) for branch in node.branches)]
        for entry in below:
            if entry[2] not in seen:
                seen.add(entry[2])
                queue.append(entry)


def _listed_values(description: str) -> list[str]:
    """The values that a description gives as all there are. Examples are not that."""
    if _JOINED.search(description):
        return []
    for opening in _CLOSED.finditer(description):
        listed = _LIST.match(description, opening.end())
        if listed and not _OPEN.search(listed[0]):
            values = [one.strip("'\"`“”「」") for one in _ITEM.findall(listed[1]) if not _NO_VALUE.fullmatch(one)]
            return list(dict.fromkeys(values)) if len(values) > 1 else []
    glossed = [value[1:-1] for value in _GLOSSED.findall(description)]
    return glossed if len(glossed) > 1 and not _OPEN.search(description) else []


def _is_plain_date(key: str, description: str) -> bool:
    """Whether `format` could say what it takes, which it cannot if the description asks for another form."""
    is_date = _DATE.search(" ".join(words_of(key)))
    return bool(is_date and (_ISO_DATE.search(description) or not _DATE_FORM.search(description)))


def _is_obscure(key: str, offer: Offer) -> bool:
    """`path` explains itself, and `mode` does not, unless the tool's description speaks of it."""
    return bool(_OBSCURE.fullmatch(key)) and key not in words_of(offer.description[: 4 * _LONGEST])
