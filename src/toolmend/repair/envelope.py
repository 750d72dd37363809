"""From what a proposal holds to one object of named arguments."""

from typing import Any

from toolmend.core.call import Proposal
from toolmend.core.finding import Finding, Kind
from toolmend.core.patterns import LazyPattern
from toolmend.core.policy import Effect
from toolmend.core.values import ABSENT, Json
from toolmend.reading import decoded
from toolmend.repair.spelling import fold
from toolmend.schema.toolset import Offer

# Only words that say nothing. Under `exclude` or `old`, the same keys would mean something else.
_WRAPPER = LazyPattern(
    r"(?:tool|function)?(?:arg(?:ument)?s?|param(?:eter)?s?|inputs?)|kwargs|properties|data|payload|request|body|json|"
)
# How servers and models write "no arguments".
_NOTHING: tuple[Any, ...] = ([], "null", {"": ""}, {"": {}})


def named_arguments(proposal: Proposal, offer: Offer, *, cut: bool) -> tuple[Any, list[Finding]]:
    """The arguments object, or `ABSENT` with the fault that says why there is none."""
    arguments, declared = proposal.arguments, offer.schema.root.properties
    if proposal.positional:
        return _by_position(proposal, list(declared))
    if type(arguments) is dict and not declared.keys().isdisjoint(arguments):
        return arguments, []
    if arguments is ABSENT or arguments is None or (arguments in _NOTHING and not offer.schema.root.invites_keys):
        # For a write, nothing at all could mean "no filter" as easily as "lost on the way".
        if not cut and (offer.effect is Effect.READ or not declared):
            return {}, [Finding("arguments_empty", Kind.FORM, after={})]
        return ABSENT, [Finding("arguments_missing", Kind.FAULT)]
    inner, wrappers = arguments, []
    while wrapped := _unwrapped(inner, offer):
        key, inner = wrapped
        wrappers.append(key)
    if wrappers and (not inner or _names_a_parameter(inner, offer)):
        return inner, [Finding("arguments_wrapped", Kind.FORM, evidence=wrappers[0], before=arguments, after=inner)]
    if type(arguments) is not dict:
        return ABSENT, [Finding("wrong_type", Kind.FAULT, evidence="object", before=arguments)]
    return arguments, []


def _unwrapped(value: Any, offer: Offer) -> tuple[str, Json] | None:
    """The one key that holds an object, and that object. Beside it may stand only the tool's name or type."""
    root, names = offer.schema.root, (offer.name, offer.legal_name)
    if type(value) is list and len(value) == 1 and type(value[0]) is dict:
        return "[]", value[0]
    if type(value) is not dict or len(value) > 3 or root.branches or _names_a_parameter(value, offer):
        return None
    idle = {"name": names, "type": ("object", "function")}
    keys = [key for key, item in value.items() if item not in idle.get(key, ())]
    if len(keys) != 1 or (root.invites_keys and offer.schema.is_valid(value)):
        return None
    inner = decoded(value[keys[0]]) if keys[0] in names or _WRAPPER.fullmatch(fold(keys[0])) else None
    return (keys[0], inner) if type(inner) is dict else None


def _names_a_parameter(arguments: Json, offer: Offer) -> bool:
    declared = offer.schema.root.properties
    return not set(map(fold, declared)).isdisjoint(map(fold, arguments))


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
