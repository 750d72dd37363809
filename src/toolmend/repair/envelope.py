"""From what a proposal holds to one object of named arguments."""

from typing import Any

from toolmend.core.call import Proposal
from toolmend.core.finding import Finding, Kind
from toolmend.core.policy import Effect
from toolmend.core.values import ABSENT, Json
from toolmend.reading import decoded
from toolmend.repair.spelling import fold
from toolmend.schema.toolset import Offer

_WRAPPERS = frozenset({"arguments", "args", "parameters", "params", "input", "kwargs", "properties"})


def named_arguments(proposal: Proposal, offer: Offer, *, cut: bool) -> tuple[Any, list[Finding]]:
    """The arguments object, or `ABSENT` with the fault that says why there is none."""
    arguments, declared = proposal.arguments, offer.schema.root.properties
    if proposal.positional:
        return _by_position(proposal, list(declared))
    if arguments is ABSENT or arguments is None:
        # For a write, nothing at all could mean "no filter" as easily as "lost on the way".
        if not cut and (offer.effect is Effect.READ or not declared):
            return {}, [Finding("arguments_empty", Kind.FORM, after={})]
        return ABSENT, [Finding("arguments_missing", Kind.FAULT)]
    if type(arguments) is not dict:
        return ABSENT, [Finding("wrong_type", Kind.FAULT, evidence="object", before=arguments)]
    if (key := _wrapper(arguments, offer)) and type(inner := decoded(arguments[key])) is dict:
        spellings = set(map(fold, declared))
        if not inner or not spellings.isdisjoint(map(fold, inner)):
            return inner, [Finding("arguments_wrapped", Kind.FORM, evidence=key, before=arguments, after=inner)]
    return arguments, []


def _wrapper(arguments: Json, offer: Offer) -> str | None:
    """The one key that holds the real arguments, beside which only the tool's own name may stand."""
    root, names = offer.schema.root, (offer.name, offer.legal_name)
    if not 0 < len(arguments) <= 2 or root.branches or not root.properties.keys().isdisjoint(arguments):
        return None
    keys = [key for key, value in arguments.items() if key != "name" or value not in names]
    if len(keys) != 1 or (root.invites_keys and offer.schema.is_valid(arguments)):
        return None
    return keys[0] if keys[0] in _WRAPPERS or keys[0] in names else None


def _by_position(proposal: Proposal, declared: list[str]) -> tuple[Any, list[Finding]]:
    named = proposal.arguments if type(proposal.arguments) is dict else {}
    values = proposal.positional
    if len(values) == 1 and not named and type(values[0]) is dict and values[0] and values[0].keys() <= set(declared):
        return values[0], [Finding("arguments_wrapped", Kind.FORM, evidence="()", after=values[0])]
    names = declared[: len(values)]
    if len(names) < len(values) or not named.keys().isdisjoint(names):
        return ABSENT, [Finding("arguments_unnamed", Kind.FAULT, options=tuple(declared))]
    arguments = dict(zip(names, values, strict=True)) | named
    # The order of a schema's properties is only evidence of a signature, unless one name is all that is left.
    kind = Kind.FORM if len(values) == 1 and len(set(declared) - named.keys()) == 1 else Kind.INFERRED
    return arguments, [Finding("arguments_positional", kind, before=list(values), after=arguments)]
