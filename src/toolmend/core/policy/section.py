"""The base of every part of a policy."""

from collections.abc import Iterator, Mapping
from enum import EnumType
from functools import cache
from typing import Any, Literal, Self, get_args, get_origin

import msgspec

from toolmend.core.errors import DefinitionError

Table = Mapping[str, Any]


class Section(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Settings that get the same checks and conversions whether they come from Python or from TOML."""

    @classmethod
    def from_table(cls, table: Table) -> Self:
        """Raises `DefinitionError`, which says where the mistake is and what is allowed there."""
        for key in table:
            if key not in cls.__struct_fields__:
                raise DefinitionError(f"unknown field `{key}` (there are: {', '.join(cls.__struct_fields__)})")
        return cls(**table)

    def __post_init__(self) -> None:
        for field in _fields(type(self)):
            value = getattr(self, field.name)
            if value is not field.default:
                msgspec.structs.force_setattr(self, field.name, _checked(field.name, field.type, value))


def _checked(name: str, kind: Any, value: Any) -> Any:
    # msgspec names neither a table's key nor an enum's members in its errors, so tables are converted here.
    if isinstance(value, Mapping) and _is_section(kind):
        try:
            return kind.from_table(value)
        except DefinitionError as error:
            raise DefinitionError(f"[{name}] {error}") from None
    if isinstance(value, Mapping) and get_origin(kind) is Mapping and _is_section(entry := get_args(kind)[1]):
        value = {key: _checked(f"{name}.{key}", entry, table) for key, table in value.items()}
    try:
        return msgspec.convert(value, kind)
    except msgspec.ValidationError as error:
        allowed = ", ".join(_choices(kind))
        hint = f" (there are: {allowed})" if allowed else ""
        raise DefinitionError(f"{name}: {error}{hint}") from None


def _is_section(kind: Any) -> bool:
    return isinstance(kind, type) and issubclass(kind, Section)


def _choices(kind: Any) -> Iterator[str]:
    if isinstance(kind, EnumType) or get_origin(kind) is Literal:
        yield from map(str, get_args(kind) or kind)
    else:
        for part in get_args(kind):
            yield from _choices(part)


_fields = cache(msgspec.structs.fields)
