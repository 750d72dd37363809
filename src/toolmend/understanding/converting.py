"""An entity as a value of one parameter, if it can be one."""

import re
from decimal import Decimal
from typing import Any

from toolmend.core.values import ABSENT
from toolmend.understanding.fields import Field
from toolmend.understanding.records import Entity
from toolmend.understanding.units import is_at_odds

_KIND_WORDS = {
    "email": {"email", "mail", "recipient", "to", "邮箱"},
    "url": {"url", "uri", "link", "endpoint", "website", "链接"},
    "place": {"city", "location", "destination", "origin", "from", "to", "area", "where"},
}
_WITH_REGION = re.compile(r"[a-z], [A-Z]{2}\b|[Cc]ity(?:,| and) [Ss]tate")
_PATH = re.compile(r"[/\\]|\.[a-z]{2,4}$")
_COMPOSED = re.compile(r"['\"]\w+:[A-Z<{]")
_SHARES = re.compile(r"rate|ratio|percent|%|probabilit|yield|return|discount|tax|level|share|growth|interest|率|比|折")


def is_its_kind(entity: Entity, field: Field) -> bool:
    if entity.kind in _KIND_WORDS:
        return not _KIND_WORDS[entity.kind].isdisjoint([*field.words, field.item.format])
    if "pattern" in field.item.keywords and field.is_text:
        return True
    if entity.kind == "number":
        return "year" in field.words and is_year(entity)
    is_path = field.words[-1] in ("path", "file", "filename", "路径") and _PATH.search(entity.text)
    return entity.kind == "code" and bool(is_path or field.is_id)


def is_year(entity: Entity) -> bool:
    return entity.text.isdigit() and 1500 <= entity.value <= 2100


def converted(entity: Entity, field: Field) -> Any:
    """The entity as a value of the parameter, or of one of its items, or `ABSENT` if it cannot be one."""
    described = field.node.description
    if entity.kind == "list":
        return entity.value if field.takes_list and field.node.accepts(entity.value) else ABSENT
    if entity.kind == "number" and field.is_number:
        return _amount(entity, field)
    if entity.kind == "number":
        is_code = entity.text.isdigit() and (
            field.is_id or "pattern" in field.item.keywords or field.words[-1] in ("phone", "year")
        )
        value = entity.text if is_code else ABSENT
    else:
        is_foreign = entity.kind == "place" and not (is_its_kind(entity, field) and _WITH_REGION.search(described))
        is_composed = entity.kind == "quoted" and _COMPOSED.search(described) and not field.is_id
        value = ABSENT if is_foreign or is_composed else entity.value
    return value if value is not ABSENT and field.is_text and field.item.accepts(value) else ABSENT


def _amount(entity: Entity, field: Field) -> Any:
    """Nothing is converted but a percentage, and that only where the schema shows which way it wants it."""
    value, units = entity.value, field.units
    if entity.unit == "percent":
        described = field.node.description.lower()
        if not _SHARES.search(f"{field.name} {described}"):
            return ABSENT
        is_fraction = field.item.keywords.get("maximum") == 1 or re.search(
            r"decimal|fraction|0(?:\.0)? (?:and|to) 1(?:\.0)?\b|\b0\.\d+ (?:for|is)|小数", described
        )
        if is_fraction:
            value = float(Decimal(str(value)) / 100)
        elif "number" in field.item.types and not re.search("percent|%|百分", f"{field.name} {described}"):
            return ABSENT
    elif "other" in units or "cent" in units or is_at_odds(entity.unit, units):
        return ABSENT
    if field.is_id and field.words[-1] != "number" and entity.unit:
        return ABSENT
    return value if "number" in field.item.types or type(value) is int else ABSENT
