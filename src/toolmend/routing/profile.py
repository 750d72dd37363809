"""What a tool says about itself, field by field.

Schemas are read as they were written, since compiling a thousand of them would cost more than the whole index.
"""

from itertools import chain
from typing import Any

from msgspec import Struct

from toolmend.schema.toolset import Offer

_LONGEST = 4000
_NESTED = ("items", "prefixItems", "anyOf", "oneOf", "allOf", "additionalProperties")
_NAMING = ("properties", "$defs", "definitions")
_TELLING = frozenset({"description", "enum", *_NAMING, *_NESTED})
_MOST_SUBSCHEMAS = 2000


class Profile(Struct, frozen=True, gc=False):
    name: str
    description: str
    examples: str
    """One on each line."""
    parameters: str
    """Their names."""
    values: str
    """Enum members and the words of a declared vocabulary."""
    details: str
    """The descriptions of the parameters."""


def written(schema: Any, keyword: str, kind: type[Any]) -> Any:
    """A part of a schema that nobody has checked. Empty if it is missing or of another kind."""
    found = schema.get(keyword) if isinstance(schema, dict) else None
    return found if isinstance(found, kind) else kind()


def profile_of(offer: Offer) -> Profile:
    names: list[str] = []
    policy, details = offer.policy, []
    values = [*chain.from_iterable(policy.vocabulary.values())] if policy.vocabulary else []
    schemas: list[Any] = [offer.tool.parameters]
    for schema in schemas:
        for keyword in schema if isinstance(schema, dict) else ():
            if keyword not in _TELLING:
                continue
            value = schema[keyword]
            if keyword == "description" and isinstance(value, str):
                details.append(value)
            elif keyword == "enum" and isinstance(value, list):
                values += [member for member in value if isinstance(member, str)]
            elif len(schemas) > _MOST_SUBSCHEMAS:
                continue
            elif keyword in _NAMING and isinstance(value, dict):
                names += map(str, value)
                schemas += value.values()
            elif keyword in _NESTED:
                schemas += value if isinstance(value, list) else [value]
    return Profile(
        offer.name,
        offer.description[:_LONGEST],
        "\n".join([" ".join(example.split()) for example in policy.examples]) if policy.examples else "",
        ", ".join(names)[:_LONGEST],
        ", ".join(values)[:_LONGEST],
        ", ".join(details)[:_LONGEST],
    )
