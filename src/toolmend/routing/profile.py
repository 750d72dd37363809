"""What a tool says about itself, field by field."""

from typing import Any, NamedTuple

from toolmend.schema.toolset import Offer

_LONGEST = 4000
_NESTED = ("items", "prefixItems", "anyOf", "oneOf", "allOf", "additionalProperties")
_MOST_SUBSCHEMAS = 2000


class Profile(NamedTuple):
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


def profile_of(offer: Offer) -> Profile:
    """Reads the schema as written: compiling a thousand of them would cost more than the whole index."""
    names: list[str] = []
    values = [word for words in offer.policy.vocabulary.values() for word in words]
    details = []
    schemas: list[Any] = [offer.tool.parameters]
    for schema in schemas:
        if not isinstance(schema, dict):
            continue
        for keyword, value in schema.items():
            if keyword == "description" and isinstance(value, str):
                details.append(value)
            elif keyword == "enum" and isinstance(value, list):
                values += [member for member in value if isinstance(member, str)]
            elif len(schemas) > _MOST_SUBSCHEMAS:
                continue
            elif keyword in ("properties", "$defs", "definitions") and isinstance(value, dict):
                names += map(str, value)
                schemas += value.values()
            elif keyword in _NESTED:
                schemas += value if isinstance(value, list) else [value]
    examples = "\n".join(" ".join(example.split()) for example in offer.policy.examples)
    listed = (", ".join(part)[:_LONGEST] for part in (names, values, details))
    return Profile(offer.name, offer.description[:_LONGEST], examples, *listed)
