"""The base of every part of a policy."""

from functools import cache
from typing import Any

import msgspec

from toolmend.core.errors import DefinitionError


class Section(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Settings that get the same checks and conversions whether they come from Python or from TOML."""

    def __post_init__(self) -> None:
        for field in _fields(type(self)):
            value = getattr(self, field.name)
            if value is not field.default:
                msgspec.structs.force_setattr(self, field.name, _checked(field, value))


def _checked(field: msgspec.structs.FieldInfo, value: Any) -> Any:
    try:
        return msgspec.convert(value, field.type)
    except msgspec.ValidationError as error:
        raise DefinitionError(f"{field.name}: {error}") from None


_fields = cache(msgspec.structs.fields)
