"""Names and schemas that a provider answers with an error, taking the whole request down."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from msgspec import Struct

from toolmend.core.values import Json
from toolmend.lint.trouble import Spotted
from toolmend.schema.toolset import Offer
from toolmend.schema.walk import every_schema
from toolmend.wire import WIRES

_UNIONS = frozenset({"anyOf", "oneOf", "allOf"})
_JSON_TYPES = frozenset("string number integer boolean array object null".split())
_BOUNDS = frozenset("minimum maximum exclusiveMinimum exclusiveMaximum multipleOf minLength maxLength".split())


class Provider(Struct, frozen=True):
    names: re.Pattern[str] = WIRES["openai"].legal_name
    keys: str | None = None
    """Of the top-level parameters."""
    most_tools: int | None = None
    not_at_root: frozenset[str] = frozenset()
    needs_items: bool = False
    not_when_strict: frozenset[str] | None = None
    """None where strict mode asks nothing more of a schema. The others also want closed objects."""
    strict_requires_all: bool = False
    takes_capitals: bool = False
    """As in `"type": "STRING"`."""


PROVIDERS = {
    "openai": Provider(
        most_tools=128,
        not_at_root=_UNIONS | {"enum", "not"},
        needs_items=True,
        not_when_strict=frozenset("allOf oneOf not if dependentRequired dependentSchemas".split()),
        strict_requires_all=True,
    ),
    "anthropic": Provider(
        WIRES["anthropic"].legal_name,
        "[A-Za-z0-9_.-]{1,64}",
        not_at_root=_UNIONS,
        not_when_strict=_BOUNDS | {"oneOf", "not"},
    ),
    "gemini": Provider(WIRES["gemini"].legal_name, "[A-Za-z_][A-Za-z0-9_]{0,63}", 512, takes_capitals=True),
    "mistral": Provider(),
    "bedrock": Provider(),
    "deepseek": Provider(most_tools=128, not_when_strict=frozenset(), strict_requires_all=True),
    "mcp": Provider(re.compile("[A-Za-z0-9._-]{1,128}")),
}
USUAL_PROVIDERS = ("openai", "anthropic", "gemini")


def too_many(offers: Sequence[Offer], providers: Sequence[str]) -> Iterator[Spotted]:
    limits = {name: limit for name in providers if (limit := PROVIDERS[name].most_tools) and len(offers) > limit}
    if limits:
        facts = {"providers": ", ".join(limits), "count": len(offers), "limit": min(limits.values())}
        yield Spotted("too_many_tools", facts=facts)


def refusals(offer: Offer, written: Json, providers: Sequence[str]) -> Iterator[Spotted]:
    """Each reason once, with all the providers that have it."""
    schemas = every_schema(offer.tool.parameters)
    reasons = defaultdict(list)
    for name in providers:
        for reason in dict.fromkeys(_reasons(PROVIDERS[name], offer, schemas, written.get("strict") is True)):
            reasons[reason].append(name)
    for (code, place, detail), names in reasons.items():
        yield Spotted(code, offer.name, place, {"providers": ", ".join(names), "detail": detail})


def _reasons(rules: Provider, offer: Offer, schemas: Sequence[Json], strict: bool) -> Iterator[tuple[str, str, str]]:
    # A function only ever reaches a provider through toolmend, which gives it a legal name.
    if offer.tool.function is None and not rules.names.fullmatch(offer.name):
        yield "name_refused", "", offer.legal_name
    root = offer.tool.parameters or {}
    for key in offer.schema.json.get("properties", ()):
        if rules.keys and not re.fullmatch(rules.keys, key):
            yield "key_refused", key, ""
    if (kind := offer.schema.json["type"]) != "object":
        yield "root_refused", "", f"type: {kind}"
    for keyword in sorted(rules.not_at_root.intersection(root)):
        yield "root_refused", "", keyword
    for schema in schemas:
        kinds = schema.get("type") or []
        kinds = [str(kind) for kind in (kinds if isinstance(kinds, list) else [kinds])]
        for kind in kinds:
            if (kind.lower() if rules.takes_capitals else kind) not in _JSON_TYPES:
                yield "dialect_refused", "", f'"type": "{kind}"'
        if isinstance(schema.get("required"), bool):
            yield "dialect_refused", "", f'"required": {str(schema["required"]).lower()}'
        if rules.needs_items and "array" in kinds and "items" not in schema:
            yield "items_missing", "", ""
        if strict and rules.not_when_strict is not None:
            yield from (("strict_refused", "", keyword) for keyword in _beyond_strict(rules, schema, "object" in kinds))


def _beyond_strict(rules: Provider, schema: Json, is_object: bool) -> Iterator[str]:
    yield from sorted((rules.not_when_strict or frozenset()).intersection(schema))
    if is_object and schema.get("additionalProperties") is not False:
        yield "additionalProperties"
    required = schema.get("required")
    listed = required if isinstance(required, list) else []
    if rules.strict_requires_all and not set(schema.get("properties") or ()).issubset(listed):
        yield "required"
