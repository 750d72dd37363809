"""Parameters that say less in their schema than a model, or toolmend, needs to know."""

import json
import re
from collections.abc import Iterator

from toolmend.lint.satisfiable import contradiction
from toolmend.lint.trouble import Spotted
from toolmend.repair.spelling import fold
from toolmend.schema.node import ANYTHING, Node
from toolmend.schema.toolset import Offer
from toolmend.text.words import words_of

_LONGEST = 1000
_OBSCURE = re.compile(r"(?:arg|args|param|params|data|value|val|type|mode|flag|kind|option|options|obj|[a-z])\d*")

_VALUE = r"""(?:'[^'\n]{1,40}'|"[^"\n]{1,40}"|`[^`\n]{1,40}`|[“「][^”」\n]{1,40}[”」]|(?:(?!或)[\w-]){1,30}+)"""
_LIST = re.compile(rf"[\[(]?({_VALUE}(?:(?:,? or |,? and |, ?| ?[|/] ?|[、，或]){_VALUE})+)[\])]?(?:[.;。；\n]|$)")
_CLOSED = re.compile(
    r"\b(?:(?<!not be )(?<!not )one of(?: the following)?"
    r"|(?:allowed|valid|possible|accepted|supported|available) (?:values|options)"
    r"|(?:options|choices)(?=:| are)|choose from|(?:(?:must|can|should) be|either)(?= ['\"`]))(?: are| is)?:? ?"
    r"|(?:可选(?:值|(?=[:：]))|取值(?:范围)?|只能是|必须是(?=[“「'\"])|枚举值?)[为有是]?[:：]? ?",
    re.IGNORECASE,
)
_GLOSSED = re.compile(r"""\((['"][\w-]{1,30}['"])\)""")
_OPEN = re.compile(r"\b(?:e\.g|eg|etc|example|examples|such as|like|including|include)\b|\.\.\.|…|如|等", re.IGNORECASE)
_ITEM = re.compile(rf" (?:or|and) |({_VALUE})")
_NO_MEMBER = re.compile(r"|\d+-\d+|默认.*").fullmatch
_JOINED = re.compile(r"(?:comma|space|pipe)\W{1,2}(?:separated|delimited)|separated by|分隔", re.IGNORECASE)

_DATE_WORDS = frozenset("date datetime birthday birthdate dob deadline".split())
_ISO_DATE = re.compile(r"yyyy-mm-dd(?![ T]?hh|\W{1,3}or\b|\W{0,2}或)", re.IGNORECASE)
_STATES_A_FORM = re.compile(
    r"yy|mm\W?dd|\d{4}|\d[/.-]\d|iso|rfc|unix|epoch|format|natural|relative|格式|年月日", re.IGNORECASE
)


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
        elif (
            is_free_text and _is_date(key) and (_ISO_DATE.search(description) or not _STATES_A_FORM.search(description))
        ):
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
            values = [value.strip("'\"`“”「」") for value in _ITEM.findall(listed[1]) if not _NO_MEMBER(value)]
            return list(dict.fromkeys(values)) if len(values) > 1 else []
    glossed = [value[1:-1] for value in _GLOSSED.findall(description)]
    return glossed if len(glossed) > 1 and not _OPEN.search(description) else []


def _is_date(key: str) -> bool:
    words = words_of(key)
    return bool(words) and (
        words[-1] in _DATE_WORDS or words in (["date", "from"], ["date", "to"]) or key.endswith("日期")
    )


def _is_obscure(key: str, offer: Offer) -> bool:
    """`path` explains itself, and `mode` does not, unless the tool's description speaks of it."""
    return bool(_OBSCURE.fullmatch(key)) and key not in words_of(offer.description[: 4 * _LONGEST])
