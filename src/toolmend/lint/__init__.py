"""Trouble in tool definitions, found before any model meets it."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from toolmend.checks import built_in
from toolmend.core.errors import DefinitionError
from toolmend.core.policy import Policy, checked_policy
from toolmend.core.tool import Plugin, Tool
from toolmend.core.values import Json
from toolmend.languages import ENGLISH, Language
from toolmend.lint.danger import danger_of
from toolmend.lint.names import confusions
from toolmend.lint.parameters import parameter_troubles
from toolmend.lint.providers import PROVIDERS, USUAL_PROVIDERS, refusals, too_many
from toolmend.lint.trouble import Spotted, Trouble
from toolmend.repair.spelling import closest_first
from toolmend.review.pipeline import Plan
from toolmend.rules.declarations import verify_records
from toolmend.schema.definitions import read_tools
from toolmend.schema.naming import name_tools
from toolmend.schema.toolset import Offer, Toolset
from toolmend.seen.records import record_path

__all__ = ["CODES", "PROVIDERS", "Trouble", "lint"]

CODES = tuple(ENGLISH.wording.lint.TROUBLES)
_ERRORS = frozenset("name_collision schema_invalid schema_unsatisfiable policy_unknown_tool policy_invalid".split())
_REFUSALS = frozenset({"too_many_tools", "items_missing", *(code for code in CODES if code.endswith("_refused"))})


def lint(tools: Any, policy: Policy | None = None, *, providers: Sequence[str] = ()) -> list[Trouble]:
    """
    Args:
        tools: Whatever a `Mender` takes.
        policy: It declares effects, and is itself checked against the tools.
        providers: What these refuse is an error. With none, what OpenAI, Anthropic or Gemini refuses is a warning.
    """
    if unknown := set(providers) - PROVIDERS.keys():
        raise DefinitionError(f"no provider is called {min(unknown)!r}; there are {', '.join(PROVIDERS)}")
    policy = checked_policy(policy)
    verify_records(policy.records)
    errors = _ERRORS | _REFUSALS if providers else _ERRORS
    spotted = _spot(tools, policy, list(dict.fromkeys(providers)) or USUAL_PROVIDERS)
    troubles = dict.fromkeys(_in_words(one, one.code in errors, policy.wording_language or ENGLISH) for one in spotted)
    return sorted(troubles, key=lambda trouble: trouble.tool)


def _spot(tools: Any, policy: Policy, providers: Sequence[str]) -> Iterator[Spotted]:
    found = list(read_tools(tools))
    distinct: dict[str, tuple[Tool, Plugin | None]] = {}
    for entry, (name, _) in zip(found, name_tools(found, policy.naming), strict=True):
        if distinct.setdefault(name, entry) != entry:
            yield Spotted("name_collision", name, facts={"other": name})
    toolset = Toolset.named(list(distinct.values()), policy, None)
    offers, written = toolset.offers, dict(_as_written(tools))
    yield from confusions(offers)
    if not policy.routing.shortlist and not any(offer.tool.function for offer in offers):
        yield from too_many(offers, providers)
    for offer in offers:
        if offer.tool.parameters is not None:
            yield from _spot_in(offer, written.get(offer.name, {}), toolset, providers)
    yield from _strays(offers, policy)


def _spot_in(offer: Offer, written: Json, toolset: Toolset, providers: Sequence[str]) -> Iterator[Spotted]:
    if not offer.tool.description.strip():
        yield Spotted("description_missing", offer.name)
    if not _has_effect(offer, written) and (word := danger_of(offer)):
        yield Spotted("effect_undeclared", offer.name, facts={"word": word})
    code = "schema_invalid"
    try:
        yield from parameter_troubles(offer)
        yield from refusals(offer, written, providers)
        code = "policy_invalid"
        Plan(offer)
        for check in built_in():
            if check.verify:
                check.verify(Toolset([offer], toolset))
    except DefinitionError as error:
        yield Spotted(code, offer.name, facts={"error": str(error).removeprefix(f"tool {offer.name}: ")})


def _has_effect(offer: Offer, written: Json) -> bool:
    hints = written.get("annotations")
    is_hinted = isinstance(hints, Mapping) and hints.get("destructiveHint") is not None
    return is_hinted or offer.needs_confirmation or (offer.policy.effect, offer.policy.confirm) != (None, None)


def _strays(offers: Sequence[Offer], policy: Policy) -> Iterator[Spotted]:
    """A misspelt entry guards nothing, and nothing else says so: one policy may serve several sets of tools."""
    advertised = {name for offer in offers for name in (offer.name, offer.legal_name)}
    known = {key for offer in offers for key in offer.entries}
    strays = [("tools", name) for name in policy.tools if name not in known]
    strays += [("routing.always", name) for name in policy.routing.always if name not in advertised]
    strays += [
        (f"records.{kind}", path)
        for kind, paths in policy.records.items()
        for path in paths
        if all(record_path(path).within(offer) is None for offer in offers)
    ]
    for section, name in strays:
        closest = ", ".join(closest_first(name, sorted(advertised))[:3])
        yield Spotted("policy_unknown_tool", name, facts={"section": section, "closest": closest})


def _as_written(source: Any) -> Iterator[tuple[str, Json]]:
    """Each definition by name, for what a `Tool` does not keep: `strict`, and a hint that it is not destructive."""
    if isinstance(source, (list, tuple)):
        for item in source:
            yield from _as_written(item)
    elif hasattr(source, "model_dump"):
        yield from _as_written(source.model_dump(mode="json", by_alias=True, exclude_none=True))
    elif isinstance(source, Mapping):
        inner = source.get("function")
        definition = {**source, **inner} if isinstance(inner, Mapping) else dict(source)
        if isinstance(name := definition.get("name"), str):
            yield name, definition
        yield from _as_written(source.get("tools"))


def _in_words(spotted: Spotted, is_error: bool, language: Language) -> Trouble:
    templates = language.wording.lint.TROUBLES[spotted.code]
    message, fix = (one.format(tool=spotted.tool, **spotted.facts or {}) for one in templates)
    return Trouble(spotted.code, "error" if is_error else "warning", spotted.tool, spotted.place, message, fix)
